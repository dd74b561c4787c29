package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"stagelight/model/panel"
	"stagelight/model/schedule"
)

// This file is the form of a design. Links replay its last values against the file's own
// design, so they must say everything: a hidden field carries the sizes that the form was made
// for, and each cost as it was last given. Lists are cut from that or padded whenever the
// sizes change, so typing 16 stages by way of 1 loses nothing.

const (
	keptKey  = "kept"
	chunkKey = "sliders_of"
)

// mostSliders is the number of ranks up to which each has a slider for its time.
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
	typed [schedule.NumParameters]schedule.Value // whatever the sizes have become since
	chunk int                                    // whose times have sliders
}

func newDraft(design schedule.Design) *draft { return &draft{Design: design, typed: design.Values} }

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
	if f.Ranks <= mostSliders {
		fields = append(fields, f.timeSliders(times, scale)...)
	}
	kept := []string{fmt.Sprint(f.Ranks, f.Chunks, f.Micros)}
	for _, v := range f.typed {
		kept = append(kept, v.String())
	}
	return append(fields, panel.Field{Key: keptKey, Input: panel.InputHidden, Value: strings.Join(kept, "|"), Group: fields[len(fields)-1].Group})
}

// timeSliders returns a slider for each rank's forward time in one chunk, and the choice of that.
func (f *draft) timeSliders(times [][]float64, scale float64) (fields []panel.Field) {
	group, chunk := "Forward time of each "+rankNoun(&f.Design), min(max(f.chunk, 0), f.Chunks-1)
	if f.Chunks > 1 {
		choice := panel.Field{Key: chunkKey, Label: "Chunk", Input: panel.InputChoice, Value: strconv.Itoa(chunk), Group: group}
		for n := range f.Chunks {
			choice.Choices = append(choice.Choices, strconv.Itoa(n))
		}
		fields = append(fields, choice)
	}
	for rank, time := range times[chunk] {
		field := panel.Slide(timeKey(chunk, rank), capital(rankNoun(&f.Design))+" "+strconv.Itoa(rank), time, panel.Slider{Max: 4 * scale, Step: scale / 20})
		field.Group = group
		fields = append(fields, field)
	}
	return fields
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
	form := panel.Live("", "design", d.design.fields()...)
	return panel.Panel{Title: "Design", Open: !d.Stuck(), Blocks: []panel.Block{facts, form}}
}
