package main

import (
	"strings"
	"testing"

	"stagelight/model/panel"
)

func TestWidgetsArePrintedAsText(t *testing.T) {
	hidden := panel.Field{Label: "Secret", Input: panel.InputHidden, Value: "x"}
	lines := []panel.Line{{Number: 1, Margin: "3", Heat: 0.1}, {Number: 2, Margin: "40", Heat: 1}, {Number: 2, Margin: "7"}, {Number: 9, Margin: "1"}}
	var out strings.Builder
	err := printPanels(&out, "title", []panel.Panel{{Title: "Summary", Blocks: []panel.Block{
		panel.Live("", "edit", panel.Slide("n", "Stages", 2.5, panel.Slider{}), panel.Switch("on", "Lag", true), hidden),
		panel.Plot("Plot", "X", "Y", panel.Point{X: 1, Y: 2000}, panel.Point{X: 2, Y: 0.5, Mark: "best"}),
		panel.Source("Cycles", panel.ListedFile{Name: "a.txt", Text: "  one<T>\r\n\ttwo\x1b\r\n", Lines: lines}),
	}}})
	const want = `title Stages 2.5 Lag on Plot X Y 1 2,000 2 0.5 best a.txt Line Cycles Source 2 40 two\x1b 1 3 one<T>`
	if got := strings.Join(strings.Fields(out.String()), " "); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}
