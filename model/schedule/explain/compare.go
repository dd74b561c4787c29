package explain

import (
	"fmt"

	"github.com/go-json-experiment/json"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/schedule"
	"stagelight/model/wire"
)

// A profile is a design on its way to another document, which lives in another worker.
type profile struct {
	Design schedule.Design `json:"schedule"`
	Order  []byte          `json:"order"` // if it is written
	name   string
}

func (d *Document) profile() (model.Answer, error) {
	var w wire.Writer
	if order := d.design.Order; d.design.Method == schedule.Written {
		wire.Each(&w, order.First, func(id schedule.ID) { w.Len(int(id)) })
		wire.Each(&w, order.Blocks, func(b schedule.Block) {
			w.Len(int(b.Micro))
			w.Len(int(b.Stage))
			w.Len(int(b.Kind))
			w.Bool(b.Joined)
		})
	}
	text, err := model.JSON(profile{Design: d.design.Design, Order: w})
	return model.Answer{Text: string(text)}, err
}

func readProfile(name, text string) (*profile, error) {
	p := &profile{name: name}
	if err := json.Unmarshal([]byte(text), p); err != nil || p.Design.Ranks == 0 {
		return nil, fmt.Errorf("%s is not a pipeline schedule, so it cannot be compared with one", name)
	}
	if p.Design.Method == schedule.Written {
		r := new(wire.Reader(p.Order))
		first := wire.List(r, func() schedule.ID { return schedule.ID(r.Len()) })
		written, err := schedule.NewWritten(wire.List(r, func() schedule.Block {
			return schedule.Block{Micro: int32(r.Len()), Stage: uint16(r.Len()), Kind: schedule.Kind(r.Len()), Joined: r.Bool()}
		}), first)
		if err != nil {
			return nil, err
		}
		p.Design.Order, p.Design.Faults, p.Order = written.Order, written.Faults, nil
	}
	return p, p.Design.Check()
}

func (d *Document) setPartner(p *profile, sink model.Sink) {
	d.partner = p
	d.gatherOthers()
	d.publish(sink)
}

// compare draws another document's schedule beneath this one's.
func (d *Document) compare(name, text string, sink model.Sink) (model.Answer, error) {
	p, err := readProfile(name, text)
	if err != nil {
		return model.Answer{}, err
	}
	if len(d.own.Blocks)+p.Design.MostBlocks() > schedule.MaxBlocks {
		return model.Answer{}, fmt.Errorf("the two schedules together are past the limit of %s blocks", panel.Int(schedule.MaxBlocks))
	}
	d.setPartner(p, sink)
	a, b := d.own, d.others[0]
	table := panel.Table("B is drawn beneath A", "", "#A", "#B", "#A less B")
	add := func(name string, format func(float64) string, of func(*sheet) float64) {
		row := table.Add(name, a.outcome(), b.outcome(), "–")
		for i, s := range [...]*sheet{a, b} {
			if s.Failure == "" {
				row.Cells[1+i] = format(of(s))
			}
		}
		if a.Failure == "" && b.Failure == "" {
			row.Cells[3] = format(of(a) - of(b))
		}
	}
	add("End time", amount, func(s *sheet) float64 { return s.End })
	add("Bubble", fraction, func(s *sheet) float64 { return s.Bubble(s.usage) })
	add("Useful work", amount, func(s *sheet) float64 { return schedule.Useful(s.usage) })
	add("Peak memory", amount, func(s *sheet) float64 { _, level := s.peak(); return level })
	facts := panel.Facts("", "A", a.Design.Title()+", "+a.sizes(), "B", b.Design.Title()+", "+b.sizes())
	return model.Answer{Panels: []panel.Panel{{Title: "Compare", Blocks: []panel.Block{facts, table}}}}, nil
}
