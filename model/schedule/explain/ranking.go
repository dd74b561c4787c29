package explain

import (
	"cmp"
	"slices"
	"strings"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/schedule"
)

// A candidate is the document's model under one method.
type candidate struct {
	design    schedule.Design
	obstacle  string // why it has no figures
	end, peak float64
	bubble    float64
	over      bool // the cap
}

// methods returns those that the document's model can be run under, given the right sizes.
func (d *Document) methods() (methods []schedule.Method) {
	for m := range schedule.Written + 1 {
		if m != schedule.Written || d.design.Method == m {
			methods = append(methods, m)
		}
	}
	return methods
}

func (d *Document) try(m schedule.Method) candidate {
	c, s := candidate{design: d.design.Recut(m)}, d.own
	if err := c.design.Check(); err != nil {
		c.obstacle = strings.TrimPrefix(err.Error(), "method ")
		return c
	}
	if m != d.design.Method {
		s = newSheet("", c.design)
	}
	switch s.Failure {
	case "":
		_, c.peak = s.peak()
		c.end, c.bubble, c.over = s.End, s.Bubble(s.usage), s.overCap(c.peak)
	case schedule.Invalid:
		c.obstacle = "it is not valid"
	case schedule.ComputeDeadlock:
		c.obstacle = "it deadlocks"
	default:
		c.obstacle = "its transfers deadlock"
	}
	return c
}

func (d *Document) rank(progress model.Progress) (model.Answer, error) {
	if d.ranking == nil {
		var ranking []candidate
		for i, m := range d.methods() {
			if err := progress(float64(i) / float64(len(d.methods()))); err != nil {
				return model.Answer{}, err
			}
			ranking = append(ranking, d.try(m))
		}
		// End times that differ only by rounding are a tie, which memory decides.
		slices.SortStableFunc(ranking, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(float32(a.end), float32(b.end)), cmp.Compare(a.peak, b.peak))
		})
		d.ranking = ranking
	}
	return model.Answer{Panels: []panel.Panel{d.rankingPanel()}}, nil
}

func (d *Document) rankingPanel() panel.Panel {
	if d.ranking == nil {
		return panel.Panel{Title: "Ranking", Query: "ranking"}
	}
	columns := []string{"Schedule", "#Chunks", "#End", "#Bubble", "#Peak memory"}
	fits, over := panel.Table("By end time, then memory", columns...), panel.Table("Over the memory cap", columns...)
	others := panel.Table("Ruled out")
	var switches []panel.Field
	for _, c := range d.ranking {
		m, table := c.design.Method, &fits
		if c.over {
			table = &over
		}
		var row *panel.Row
		if c.obstacle != "" {
			row = others.Add(m.String())
			row.Note = c.obstacle
		} else {
			table.Sortable = true
			row = table.Add(m.String(), panel.Int(c.design.Chunks), amount(c.end), fraction(c.bubble), amount(c.peak))
			row.Keys = []float64{float64(m), float64(c.design.Chunks), c.end, c.bubble, c.peak}
		}
		if m == d.design.Method {
			row.Bar = 1
		} else if c.design.Check() == nil {
			row.Ask = newDraft(c.design).ask()
			switches = append(switches, panel.Switch(m.Key(), m.String(), d.beneath[m]))
		}
	}
	text := "The same model, devices and micro-batches under each schedule: twice the chunks means blocks of half the time. Click one to switch to it."
	if d.design.Transfers == schedule.Blocking {
		text += " Sends and receives stand where SAPP-PPB puts them in 1F1B and interleaved orders, and where PyTorch would in the others."
	}
	if !d.design.Values[schedule.ParameterMemory].IsZero() {
		text += " Each device keeps its parameter memory, and under DualPipe adds that of the opposite one."
	}
	p := panel.Panel{Title: "Ranking", Blocks: []panel.Block{panel.Text("", text)}}
	if fits.Rows == nil && over.Rows != nil {
		p.Blocks = append(p.Blocks, panel.Text("", "None fits under the cap."))
	}
	for _, table := range [...]panel.Block{fits, over, others} {
		if table.Rows != nil {
			p.Blocks = append(p.Blocks, table)
		}
	}
	if switches != nil {
		p.Blocks = append(p.Blocks, panel.Live("Draw beneath, on the same time axis", "beneath", switches...))
	}
	return p
}

func (d *Document) chooseBeneath(values map[string]string, sink model.Sink) (model.Answer, error) {
	for m := range schedule.Written {
		d.beneath[m] = values[m.Key()] == "1"
	}
	d.gatherOthers()
	d.publish(sink)
	return model.Answer{Revised: true}, nil
}

// gatherOthers simulates what is drawn beneath the document's own run, for as long as there is room.
func (d *Document) gatherOthers() {
	d.others, d.crowded = nil, false
	blocks := len(d.own.Blocks)
	add := func(name string, design schedule.Design) {
		if blocks += design.MostBlocks(); blocks > schedule.MaxBlocks {
			d.crowded = true
		} else {
			d.others = append(d.others, newSheet(name, design))
		}
	}
	if d.partner != nil {
		add(d.partner.name, d.partner.Design)
	}
	for m := range schedule.Written {
		if d.beneath[m] && m != d.design.Method {
			if design := d.design.Recut(m); design.Check() == nil {
				add(design.Title(), design)
			}
		}
	}
}
