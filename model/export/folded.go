package export

func writeFolded(j *job) error { return errNoTimes }
