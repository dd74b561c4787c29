package explain

import (
	"errors"
	"fmt"
	"strconv"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pim"
	"stagelight/model/pim/timing"
)

// neighbours is how many instructions are listed on each side of the selected one.
const neighbours = 4

func (d *Document) details(place *panel.Place) (model.Answer, error) {
	if place == nil {
		return model.Answer{}, errors.New("nothing is selected")
	}
	track := d.run.Track(int32(place.Row))
	if track == nil || len(track.Core.Code) == 0 {
		return model.Answer{}, fmt.Errorf("core %d has no code", place.Row)
	}
	core := track.Core
	at := pim.Ref{Core: core.ID, PC: int32(min(max(place.Item, 0), len(core.Code)-1))}
	op, where := core.Code[at.PC].Op, d.place(at)

	facts := panel.Facts("", "Core", strconv.Itoa(int(core.ID)), "Instruction", fmt.Sprintf("%d (of %s, from 0)", at.PC, panel.Int(len(core.Code))), "Effect", op.Effect())
	if !op.HasReferenceCost() {
		facts.Add("Cost", "pimsim-nn has none for this op, so its time is a guess")
	}
	blocks := []panel.Block{facts}
	if i, isStep := track.Find(at.PC); isStep {
		blocks = append(blocks, d.describeStep(track, i)...)
	} else if i == len(track.Steps) && d.blocked(track) {
		blocks = append(blocks, panel.Text("", "It is never reached."))
	} else {
		blocks = append(blocks, panel.Text("", "It takes one slot of the pipeline, at "+panel.Number(where.Start)+" ns."))
	}
	for _, f := range d.run.Findings {
		if f.At == at {
			blocks = append(blocks, panel.Text("Finding", f.Text))
		}
	}
	operands, code := panel.Facts("Operands"), panel.Table("Code", "#Index", "Instruction")
	for _, field := range core.Fields(at.PC) {
		operands.Add(field.Name, field.Value)
	}
	if len(operands.Rows) > 0 {
		blocks = append(blocks, operands)
	}
	for pc := max(at.PC-neighbours, 0); pc <= at.PC+neighbours && int(pc) < len(core.Code); pc++ {
		row := code.Add(strconv.Itoa(int(pc)), panel.Shorten(core.Text(pc), 200))
		if row.Place = d.place(pim.Ref{Core: core.ID, PC: pc}); pc == at.PC {
			row.Bar = 1
		}
	}
	return model.Answer{Place: where, Panels: []panel.Panel{{Title: panel.Shorten(core.Text(at.PC), 100), Blocks: append(blocks, code)}}}, nil
}

// describe names an instruction of any core.
func (d *Document) describe(at pim.Ref) string {
	if track := d.run.Track(at.Core); track != nil && at.PC >= 0 {
		return at.String() + " (" + track.Core.Name(at.PC) + ")"
	}
	return "nothing that ever comes"
}

func (d *Document) describeStep(track *timing.Track, i int) []panel.Block {
	step, waited := &track.Steps[i], 0.0
	waits := panel.Table("Why it waited", "For", "#Time", "Until")
	add := func(w timing.Wait) {
		waits.Add(w.Cause.String(), panel.Duration(w.End-w.Start), d.describe(w.By)).Place = d.place(w.By)
	}
	if hold, held := track.Hold(i); held && hold.End > hold.Start {
		add(hold)
	}
	for _, w := range track.WaitsOf(i) {
		add(w)
		waited += w.End - w.Start
	}
	times := panel.Facts("Modelled times", "Issued", panel.Number(step.Issue)+" ns")
	if step.Blocked {
		times.Add("Ends", "never")
	} else {
		times.Add("Committed", panel.Number(step.Commit)+" ns")
		times.Add("Worked", panel.Duration(step.End-step.Issue-waited)+" ("+timing.Work(step.Op).String()+")")
		times.Add("Waited", panel.Duration(waited))
	}
	blocks := []panel.Block{times}
	if step.Peer != pim.NoRef {
		peer := panel.Table("Peer")
		peer.Add("Go to " + d.describe(step.Peer)).Place = d.place(step.Peer)
		blocks = append(blocks, peer)
	}
	if len(waits.Rows) > 0 {
		blocks = append(blocks, waits)
	}
	return blocks
}
