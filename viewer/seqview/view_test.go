package seqview_test

import (
	"testing"

	"stagelight/model/panel"
	"stagelight/model/pim"
	"stagelight/model/pim/sequence"
	"stagelight/viewer"
	"stagelight/viewer/seqview"
)

func TestAnArrowNamesItsFaultOnce(t *testing.T) {
	for want, peer := range map[string]pim.Instr{"64 B": {Op: pim.Recv, D: 64}, "64 B, sizes differ": {Op: pim.Recv, D: 8}, "64 B, blocked": {}} {
		program := &pim.Program{Cores: []pim.Core{{Code: []pim.Instr{{Op: pim.Send, A: 1, D: 64}}}, {ID: 1, Code: []pim.Instr{peer}}}}
		d, err := sequence.Build(program, program.Used())
		if err != nil {
			t.Fatal(err)
		}
		f := &viewer.Frame{}
		f.Camera.X.Scale, f.Camera.Y.Scale = 100, 20
		if got := seqview.New(d).Tooltip(f, panel.Place{}, 100, 20).Title; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
