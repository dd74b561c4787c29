package schedule

// Recut returns the same model, ranks and micro-batches under another method. Where that
// needs another number of chunks, the model is cut anew: neighbouring stages are joined or
// split, and their times and activations with them. Each rank keeps its parameter memory.
func (d *Design) Recut(m Method) Design {
	other := *d
	if m == d.Method {
		return other
	}
	other.Chunks = max(d.Chunks, 2)
	other.UseMethod(m)
	if other.CheckLimits() != nil {
		return other
	}
	from, to := d.homes(), other.homes()
	resample := func(at func(Home) float64) Value {
		v := Value{}.Spread(other.Ranks, other.Chunks)
		// On a scale of len(from)*len(to), old stage i covers len(to) units and new stage j len(from).
		for j, h := range to {
			start, end := j*len(from), (j+1)*len(from)
			for i := start / len(to); i*len(to) < end; i++ {
				share := min(end, (i+1)*len(to)) - max(start, i*len(to))
				v.Rows[h.Chunk][h.Rank] += at(from[i]) * (float64(share) / float64(len(to)))
			}
		}
		return v
	}
	for p := range ParameterMemory {
		switch v := d.Values[p]; {
		case v.IsList() && p == BackwardRatio:
			times := resample(func(h Home) float64 { return v.at(h) * d.Values[ForwardTime].at(h) })
			other.Values[p] = Value{Grid, newGrid(other.Ranks, other.Chunks, func(h Home) float64 {
				if forward := other.Values[ForwardTime].at(h); forward > 0 {
					return times.at(h) / forward
				}
				return 0
			})}
		case v.IsList():
			other.Values[p] = resample(v.at)
		case v.Shape == Number && !p.IsFactor():
			other.Values[p] = Scalar(v.Float() * float64(len(from)) / float64(len(to)))
		}
	}
	if !d.Values[ParameterMemory].IsZero() {
		once := *d
		if d.Method == DualPipe {
			once.Method = GPipe
		}
		held := once.parameterMemory()
		other.Values[ParameterMemory] = Value{}.Spread(other.Ranks, other.Chunks)
		copy(other.Values[ParameterMemory].Rows[0], held)
	}
	return other
}
