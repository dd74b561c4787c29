package explain

import (
	"fmt"
	"slices"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/schedule"
)

// The modes say where blocks are drawn.
const (
	timelineMode = "timeline" // when they run
	jointMode    = "joint"    // end to end
	compactMode  = "compact"  // end to end, with each transfer inside the block that it serves
)

var modes = []string{timelineMode, jointMode, compactMode}

// A drawing is how runs are shown.
type drawing struct {
	mode                                               string
	equal, phases, transfers, arrows, critical, memory bool
}

type toggle struct {
	key, label string
	on         *bool
}

func (w *drawing) toggles() []toggle {
	return []toggle{
		{"equal_width", "Equal width", &w.equal}, {"phases", "Outline phases", &w.phases},
		{"triangles", "Sends and receives", &w.transfers}, {"arrows", "Arrows", &w.arrows},
		{"critical_path", "Critical path", &w.critical}, {"memory", "Memory", &w.memory},
	}
}

// showsTime reports whether positions are simulated times.
func (w *drawing) showsTime() bool { return w.mode == timelineMode && !w.equal }

// drawing returns the user's choice, or else what suits the run: for one that fails, the order matters and times do not.
func (d *Document) drawing() drawing {
	if d.chosen != nil {
		return *d.chosen
	}
	w := drawing{mode: timelineMode, transfers: true, arrows: true, critical: true, memory: true}
	if d.Stuck() && d.others == nil {
		if w.mode, w.equal, w.phases = jointMode, true, d.own.Failure != schedule.Invalid; d.own.Reading == schedule.Free {
			w.mode = compactMode
		}
	}
	return w
}

func (d *Document) drawingPanel() panel.Panel {
	w := d.drawing()
	fields := []panel.Field{{Key: "mode", Label: "Mode", Input: panel.InputChoice, Value: w.mode, Choices: modes}}
	for _, t := range w.toggles() {
		fields = append(fields, panel.Switch(t.key, t.label, *t.on))
	}
	return panel.Panel{Title: "Drawing", Blocks: []panel.Block{
		panel.Live("", "drawing", fields...),
		panel.Text("", "Timeline puts each block where it runs. Joint leaves out the idle time, and compact also gives transfers no room."),
	}}
}

func (d *Document) editDrawing(values map[string]string, sink model.Sink) (model.Answer, error) {
	w := d.drawing()
	if mode, given := values["mode"]; given {
		if w.mode = mode; !slices.Contains(modes, mode) {
			return model.Answer{}, fmt.Errorf("there is no mode %.40q", mode)
		}
	}
	for _, t := range w.toggles() {
		if value, given := values[t.key]; given {
			*t.on = value == "1"
		}
	}
	d.chosen = &w
	d.publish(sink)
	return model.Answer{Revised: true}, nil
}

// equalCosts returns a design in which every compute block takes 1, and a transfer long enough to be seen.
func equalCosts(design schedule.Design) schedule.Design {
	for _, p := range []schedule.Parameter{schedule.ForwardTime, schedule.BackwardTime, schedule.InputTime, schedule.WeightTime, schedule.OverlapTime} {
		design.Values[p] = schedule.Scalar(1)
	}
	design.Values[schedule.CommTime] = schedule.Scalar(min(max(design.Values[schedule.CommTime].Float(), 0.4), 1))
	return design
}

// layOut places the blocks, and returns how far the picture must reach.
func (s *sheet) layOut(w drawing) (end float64) {
	r := s.Run
	if w.equal {
		r = schedule.Simulate(equalCosts(s.Design))
	}
	if s.lefts, s.rights = r.Starts, r.Ends; w.mode == timelineMode && s.Failure == "" {
		return r.End
	}
	s.lefts, s.rights = slices.Clone(r.Starts), slices.Clone(r.Ends)
	for rank := range s.Ranks() {
		id, x := s.First[rank], 0.0
		if w.mode == timelineMode {
			id, x = s.Cursors[rank], r.End // what never runs follows the deadlock
		}
		for id < s.First[rank+1] {
			width := r.Duration(id)
			if kind := s.Blocks[id].Kind; !kind.Computes() && w.mode == compactMode {
				width = 0
			} else if kind.Transfers() || w.equal && !kind.Computes() {
				width = r.Design.Values[schedule.CommTime].Float()
			}
			for _, next := s.Cell(id); id < next; id++ {
				s.lefts[id], s.rights[id] = x, x+width
			}
			x += width
		}
		end = max(end, x)
	}
	if w.mode == compactMode {
		s.tuckTransfers()
	}
	return s.trimmed(end)
}

func (s *sheet) tuckTransfers() {
	for i, b := range s.Blocks {
		if !b.Kind.Transfers() {
			continue
		}
		if host := s.Host(schedule.ID(i)); host != schedule.None && b.Kind.Sends() {
			s.lefts[i], s.rights[i] = s.rights[host], s.rights[host]
		} else if host != schedule.None {
			s.lefts[i], s.rights[i] = s.lefts[host], s.lefts[host]
		}
	}
}

// trimmed ends the picture of a long schedule soon after its deadlock, which would otherwise be a speck.
func (s *sheet) trimmed(end float64) float64 {
	const long = 200 // blocks on a rank
	if s.cycle == nil || len(s.Blocks) <= long*s.Ranks() {
		return end
	}
	reach := 0.0
	for rank, cursor := range s.Cursors {
		reach = max(reach, s.rights[min(cursor, s.First[rank+1]-1)])
	}
	for _, w := range slices.Concat(s.cycle, s.victims) {
		reach = max(reach, s.rights[w.Awaited])
	}
	return min(end, 1.25*reach)
}
