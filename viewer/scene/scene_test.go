package scene_test

import (
	"testing"

	"stagelight/viewer/scene"
)

func layer(scale float64) *scene.Layer {
	var s scene.Scene
	s.Reset(1000, 1000, scale)
	return s.Layer(scene.Rect{X1: 100, Y1: 100})
}

func TestShapesAreSnappedAndClipped(t *testing.T) {
	l := layer(2)
	l.Fill(scene.Rect{X0: 10.2, Y0: -1e15, X1: 10.21, Y1: 1e15}, scene.Color{})
	l.Fill(scene.Rect{X0: 100, X1: 120, Y1: 5}, scene.Color{})
	if want := (scene.Box{X0: 20, X1: 21, Y1: 200}); len(l.Boxes) != 1 || l.Boxes[0] != want {
		t.Errorf("boxes %v, want %v", l.Boxes, want)
	}
	l.Line(-1e9, 50, 1e9, 50, 1, scene.Color{})
	l.Line(-10, 0, 0, -10, 1, scene.Color{})
	if len(l.Lines) != 1 || l.Lines[0].X0 < -0.01 || l.Lines[0].X1 > 200.01 {
		t.Errorf("lines %v", l.Lines)
	}
}

func TestTextIsShortenedByCells(t *testing.T) {
	for text, want := range map[string]string{"abcdef": "abcdef", "abcdefg": "abcde…", "命令発行": "命令…", "e\u0301abcde": "e\u0301abcde"} {
		l := layer(1)
		font := l.Font(12)
		if l.Text(0, 6*font.Width, 10, scene.Left, font, scene.Color{}, text); l.Texts[0].Text != want {
			t.Errorf("%q in six cells is %q, want %q", text, l.Texts[0].Text, want)
		}
	}
}
