package explain

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/schedule"
)

// edit simulates the design that the form describes. One bad value changes nothing.
func (d *Document) edit(values map[string]string, sink model.Sink) (model.Answer, error) {
	before := *d.design
	if err := before.restore(values[keptKey]); err != nil {
		return model.Answer{}, err
	}
	next := before
	err := next.readSizes(values)
	if err == nil {
		err = next.readCosts(values, &before)
	}
	if err == nil {
		err = next.Check()
	}
	if err != nil {
		return model.Answer{}, labelled(err)
	}
	next.chunk, _ = strconv.Atoi(values[chunkKey]) // 0 where the form had no such choice
	d.design = &next
	d.simulate(sink)
	return model.Answer{Revised: true}, nil
}

// labelled puts the name of a field beside that of its key.
func labelled(err error) error {
	fault, isFault := errors.AsType[*schedule.KeyError](err)
	if !isFault {
		return err
	}
	label := map[string]string{"method": "Schedule", "micro_num": "Micro-batches", "transfers": "Transfers"}[fault.Key]
	for _, c := range costFields {
		if c.Key() == fault.Key {
			label = c.label
		}
	}
	return fmt.Errorf("%s: %w", label, err)
}

// restore goes back to what the form was made from, if it says.
func (f *draft) restore(kept string) error {
	if kept == "" {
		return nil
	}
	parts := strings.Split(kept, "|")
	_, err := fmt.Sscan(parts[0], &f.Ranks, &f.Chunks, &f.Micros)
	for p := 0; err == nil && p < len(f.typed) && len(parts) == len(f.typed)+1; p++ {
		f.typed[p], err = schedule.ParseValue(parts[p+1])
	}
	if err != nil || min(f.Ranks, f.Chunks) < 1 || f.Ranks > schedule.MaxRanks || f.Chunks > schedule.MaxChunks {
		return errors.New("the saved design is damaged")
	}
	return nil
}

func (f *draft) readSizes(values map[string]string) (err error) {
	method := f.Method
	if name, given := values["method"]; given {
		if method, err = schedule.ParseMethod(name); err != nil {
			return err
		} else if method == schedule.Written && f.Order == nil {
			return errors.New("this design has no written order")
		}
	}
	if name, given := values["transfers"]; given {
		if f.Transfers, err = schedule.ParseReading(name); err != nil {
			return err
		}
	}
	if method.Chunks() == 0 {
		f.Chunks = max(f.Chunks, 2) // unless the form has that field
	}
	for _, size := range []struct {
		key, label string
		value      *int
		most       int
	}{
		{"stages", "Stages", &f.Ranks, schedule.MaxRanks}, {"chunks", "Chunks per stage", &f.Chunks, schedule.MaxChunks},
		{"micro_num", "Micro-batches", &f.Micros, schedule.MaxBlocks},
	} {
		if text, given := values[size.key]; given {
			if *size.value, err = strconv.Atoi(strings.TrimSpace(text)); err != nil || *size.value < 1 || *size.value > size.most {
				return fmt.Errorf("%s must be a whole number from 1 to %s", size.label, panel.Int(size.most))
			}
		}
	}
	f.UseMethod(method)
	return f.CheckLimits()
}

func (f *draft) readCosts(values map[string]string, before *draft) error {
	for p := range schedule.NumParameters {
		if text, given := values[p.Key()]; given {
			v, err := schedule.ParseValue(text)
			if err != nil {
				return &schedule.KeyError{Key: p.Key(), Reason: err.Error()}
			}
			if !v.Fits(f.Ranks, f.Chunks) && !v.Fits(before.Ranks, before.Chunks) {
				return f.CheckValue(p, v)
			}
			if v.String() != before.shown(p).String() {
				f.typed[p] = v
			}
		}
		if p == schedule.ForwardTime {
			if err := f.readSliders(values, before); err != nil {
				return err
			}
		}
		f.Values[p] = f.typed[p].Resized(f.Ranks, f.Chunks)
	}
	return nil
}

// readSliders takes the forward times whose own fields have moved.
func (f *draft) readSliders(values map[string]string, before *draft) error {
	if before.Ranks > mostSliders {
		return nil
	}
	times := &f.typed[schedule.ForwardTime]
	for chunk, row := range before.shown(schedule.ForwardTime).Spread(before.Ranks, before.Chunks).Rows {
		for rank, was := range row {
			text, given := values[timeKey(chunk, rank)]
			if !given {
				continue
			}
			time, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			if err != nil {
				return fmt.Errorf("the forward time of %s %d must be a number", rankNoun(&f.Design), rank)
			}
			if time != was {
				*times = times.Resized(before.Ranks, before.Chunks).Spread(before.Ranks, before.Chunks)
				times.Rows[chunk][rank] = time
			}
		}
	}
	return nil
}
