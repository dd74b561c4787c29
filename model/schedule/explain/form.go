package explain

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/schedule"
)

// This file is the form of a design. Links replay its last values against the file's own
// design, so they must say everything: a hidden field carries the sizes that the form was made
// for, and each cost as it was last given. Lists are cut from that or padded whenever the
// sizes change, so typing 16 stages by way of 1 loses nothing.

const keptKey = "kept"

// mostSliders is the number of chunks in all up to which each has a slider for its time.
const mostSliders = 64

var costFields = []struct {
	schedule.Parameter
	label, group, note string
}{
	{schedule.ForwardTime, "Forward time", "Times: a number, or a list such as 2, 2, 2; 1, 2, 3", ""},
	{schedule.BackwardRatio, "Backward ratio", "", "× forward"},
	{schedule.RecomputeTime, "Recompute time", "", "true: as forward"},
	{schedule.BackwardTime, "Backward time", "", "replaces both above"},
	{schedule.InputTime, "Input gradient (I)", "", "else B less W"},
	{schedule.WeightTime, "Weight gradient (W)", "", "else half of B"},
	{schedule.OverlapTime, "Overlapped F and B", "", "else their sum"},
	{schedule.CommTime, "Transfer time", "Transfers", ""},
	{schedule.ActivationMemory, "Activations", "Memory: a list, or a number × forward time", ""},
	{schedule.ParameterMemory, "Parameters", "", ""},
	{schedule.ConstantMemory, "Constant", "", "on each device"},
	{schedule.MemoryCap, "Cap", "", "on each device"},
}

// A draft is a design, and its costs as they were given.
type draft struct {
	schedule.Design
	typed [schedule.NumParameters]schedule.Value
}

// shown returns a cost as its field holds it.
func (f *draft) shown(p schedule.Parameter) schedule.Value {
	v := f.typed[p].Resized(f.Ranks, f.Chunks)
	if p == schedule.ForwardTime {
		return v.Shortest()
	}
	return v
}

// roundAbove returns the least of 1, 2, 5, 10… times a power of ten that is at least v.
func roundAbove(v float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(v))))
	for _, step := range [...]float64{1, 2, 5} {
		if step*power >= v {
			return step * power
		}
	}
	return 10 * power
}

func timeKey(chunk, rank int) string {
	return "time." + strconv.Itoa(chunk) + "." + strconv.Itoa(rank)
}

func (f *draft) sizeFields() []panel.Field {
	method := panel.Field{Key: "method", Label: "Schedule", Input: panel.InputChoice, Value: f.Method.String()}
	for m := range schedule.Written + 1 {
		if m != schedule.Written || f.Order != nil {
			method.Choices = append(method.Choices, m.String())
		}
	}
	fields := []panel.Field{method}
	count := func(key, label string, value, least, most int) {
		fields = append(fields, panel.Slide(key, label, float64(value), panel.Slider{Min: float64(least), Max: float64(max(most, value)), Step: 1}))
	}
	if f.Method == schedule.Written {
		return fields
	}
	if count("stages", "Stages", f.Ranks, 1, 32); f.Method.Chunks() == 0 {
		count("chunks", "Chunks per stage", f.Chunks, 1, 8)
	}
	count("micro_num", "Micro-batches", f.Micros, 1, max(64, 16*f.Ranks))
	if slider := fields[len(fields)-1].Slider; f.Method == schedule.DualPipe {
		*fields[1].Slider = panel.Slider{Min: 2, Max: fields[1].Slider.Max, Step: 2}
		slider.Min, slider.Step = float64(2*f.Ranks), 2
	} else if f.Method == schedule.DualPipeV {
		slider.Min = float64(2 * f.Ranks)
	} else if f.Method.InSAPP() {
		slider.Min = float64(f.Ranks)
	}
	return fields
}

func (f *draft) fields() []panel.Field {
	fields, group := f.sizeFields(), ""
	times, longest := f.shown(schedule.ForwardTime).Spread(f.Ranks, f.Chunks).Rows, 0.0
	for _, row := range times {
		longest = max(longest, slices.Max(row))
	}
	scale := roundAbove(cmp.Or(longest, 1))
	for _, c := range costFields {
		group = cmp.Or(c.group, group)
		field := panel.Field{Key: c.Key(), Label: c.label, Input: panel.InputText, Value: f.shown(c.Parameter).String(), Note: c.note}
		if c.Parameter == schedule.CommTime {
			reading := panel.Field{Key: "transfers", Label: "Transfers", Input: panel.InputChoice, Value: f.Transfers.String(), Group: group}
			for r := range schedule.NumReadings {
				reading.Choices = append(reading.Choices, r.String())
			}
			time := f.Values[c.Parameter].Float()
			fields, field = append(fields, reading), panel.Slide(c.Key(), c.label, time, panel.Slider{Max: max(scale, time), Step: scale / 100})
		}
		if field.Group = group; f.Uses(c.Parameter) || c.Parameter != schedule.CommTime && field.Value != "" {
			fields = append(fields, field)
		}
	}
	for chunk := 0; chunk < f.Chunks && f.Ranks*f.Chunks <= mostSliders; chunk++ {
		for rank, time := range times[chunk] {
			field := panel.Slide(timeKey(chunk, rank), capital(rankNoun(&f.Design))+" "+strconv.Itoa(rank), time, panel.Slider{Max: 4 * scale, Step: scale / 20})
			if field.Group = "Forward times"; f.Chunks > 1 {
				field.Group += " of chunk " + strconv.Itoa(chunk)
			}
			fields = append(fields, field)
		}
	}
	kept := []string{fmt.Sprint(f.Ranks, f.Chunks, f.Micros)}
	for _, v := range f.typed {
		kept = append(kept, v.String())
	}
	return append(fields, panel.Field{Key: keptKey, Input: panel.InputHidden, Value: strings.Join(kept, "|"), Group: fields[len(fields)-1].Group})
}

// ask returns the query that switches to the design.
func (f *draft) ask() *panel.Ask {
	ask := &panel.Ask{Query: "design", Values: map[string]string{}}
	for _, field := range f.fields() {
		ask.Values[field.Key] = field.Value
	}
	return ask
}

// designPanel has the same rows above its form whatever the outcome, so that no slider moves under the hand.
func (d *Document) designPanel() panel.Panel {
	s := d.own
	peak, bubble := "–", [3]string{"–", "–", "–"}
	if !d.Stuck() {
		b, none := s.bubbles(), new(0.0)
		peak, bubble = s.peakText(), [3]string{
			fraction(b.Real) + " of useful work",
			"= " + fraction(b.Ideal) + " ideal + " + fraction(b.Imbalance) + " imbalance",
			"+ " + fraction(*cmp.Or(b.Comm, none)) + " communication + " + fraction(*cmp.Or(b.Recompute, none)) + " recompute",
		}
	}
	facts := panel.Facts("", "End time", s.outcome(), "Peak memory", peak, "Bubble", bubble[0], "", bubble[1], "", bubble[2])
	form := panel.Live("", "design", (&draft{d.design, d.typed}).fields()...)
	return panel.Panel{Title: "Design", Open: !d.Stuck(), Blocks: []panel.Block{facts, form}}
}

// edit simulates the design that the form describes. One bad value changes nothing.
func (d *Document) edit(values map[string]string, sink model.Sink) (model.Answer, error) {
	before := draft{d.design, d.typed}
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
	d.design, d.typed = next.Design, next.typed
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
	if before.Ranks*before.Chunks > mostSliders {
		return nil
	}
	times := &f.typed[schedule.ForwardTime]
	for chunk, row := range before.shown(schedule.ForwardTime).Spread(before.Ranks, before.Chunks).Rows {
		for rank, was := range row {
			text, given := values[timeKey(chunk, rank)]
			time, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			if given && err != nil {
				return fmt.Errorf("the forward time of %s %d must be a number", rankNoun(&f.Design), rank)
			}
			if given && time != was {
				*times = times.Resized(before.Ranks, before.Chunks).Spread(before.Ranks, before.Chunks)
				times.Rows[chunk][rank] = time
			}
		}
	}
	return nil
}
