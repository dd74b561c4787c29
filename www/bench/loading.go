package main

import "path/filepath"

// load returns the median cost of opening files, each time in a fresh browser.
// A viewer that is absent costs nothing.
func (b *bench) load(v *viewer, paths ...string) (load, error) {
	var firstRows, ready, peak, kept []float64
	for i := 0; v != nil && i < min(b.runs, v.mostRuns); i++ {
		if err := v.with(func(_ *session, l load) error {
			firstRows, ready, peak, kept = append(firstRows, l.FirstRows), append(ready, l.Ready), append(peak, l.peak), append(kept, l.kept)
			return nil
		}, paths...); err != nil {
			return load{}, err
		}
	}
	return load{median(firstRows), median(ready), median(peak), median(kept)}, nil
}

func (b *bench) loading() error {
	traces, err := b.largeTraces()
	if err != nil {
		return err
	}
	small, err := b.generated(2)
	if err != nil {
		return err
	}
	b.row("\tStagelight\tKonata\tratio")
	for _, path := range traces {
		if err := b.compareLoads(path, true, "gz", "zst"); err != nil {
			return err
		}
	}
	return b.compareLoads(small, true)
}

// compareLoads sets a file and its compressed copies against Konata on the plain file.
func (b *bench) compareLoads(path string, withKonata bool, extensions ...string) error {
	var theirs load
	var err error
	if withKonata {
		theirs, err = b.load(b.konata, path)
	}
	if err != nil {
		return err
	}
	ours, err := b.load(stagelight, path)
	if err != nil {
		return err
	}
	name := filepath.Base(path)
	b.compare(name+": loaded and drawn", "ms", ours.Ready, theirs.Ready)
	b.compare(name+": first rows", "ms", ours.FirstRows, theirs.FirstRows)
	b.compare(name+": peak memory", "MB", ours.peak, theirs.peak)
	b.compare(name+": memory afterwards", "MB", ours.kept, theirs.kept)
	for _, extension := range extensions {
		packed, err := b.packed(path, extension)
		if err != nil {
			return err
		}
		if ours, err = b.load(stagelight, packed); err != nil {
			return err
		}
		b.compare(filepath.Base(packed)+": loaded and drawn", "ms", ours.Ready, theirs.Ready)
	}
	return nil
}
