package explain_test

import (
	"strings"
	"testing"

	"stagelight/model"
	"stagelight/model/pim"
	"stagelight/model/pim/explain"
	"stagelight/model/pim/timing"
)

func ask(name string, values map[string]string) (model.Answer, error) {
	program := &pim.Program{Cores: []pim.Core{{ID: 3, Code: []pim.Instr{{Op: pim.Sldi}, {Op: pim.Lldi, D: 64}}}}}
	d := explain.New(program, pim.Preset(), timing.Options{}, model.Discard)
	return d.Answer(model.Query{Name: name, Values: values}, model.Discard, nil)
}

func TestOnlyProgramsAreCompared(t *testing.T) {
	own, _ := ask("profile", nil)
	answer, err := ask("compare", map[string]string{"profile": own.Text})
	if err != nil || answer.Panels[0].Blocks[1].Rows[0].Cells[4] != "+0" {
		t.Errorf("a program against itself: %+v, %v", answer, err)
	}
	for _, other := range []string{`{"End":12,"Names":{}}`, `[{"Name":"ns"}]`, `4`, ``} {
		if _, err := ask("compare", map[string]string{"profile": other}); err == nil || !strings.Contains(err.Error(), "no PIM program") {
			t.Errorf("%s: %v", other, err)
		}
	}
}

func TestJumpsStayWithinTheCode(t *testing.T) {
	if answer, err := ask("op", map[string]string{"id": "3:1"}); err != nil || answer.Place.Item != 1 {
		t.Errorf("%+v, %v", answer, err)
	}
	for id, want := range map[string]string{"3:2": "from 0 to 1", "3:-1": "from 0 to 1", "4:0": "core 4 has no code"} {
		if _, err := ask("op", map[string]string{"id": id}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", id, err)
		}
	}
}
