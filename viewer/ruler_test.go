package viewer

import (
	"slices"
	"testing"

	"stagelight/viewer/camera"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
)

func TestRulerCountsInFractionsDownToTheResolution(t *testing.T) {
	for _, c := range []struct {
		resolution, start, scale float64
		want                     []string
	}{
		{0, 0, 200, []string{"0", "1"}},
		{1e-6, 0, 200, []string{"0", "0.2", "0.4"}},
		{1e-6, 1234, 20_000, []string{"1,234", "1,234.005", "1,234.01"}},
		{0.1, -0.2, 1000, []string{"-0.2", "-0.1", "0"}},
	} {
		f := Frame{Scene: &scene.Scene{}, Theme: theme.Light, Ruler: scene.Rect{X1: 390, Y1: 20}, Plot: scene.Rect{Y0: 20, X1: 390, Y1: 99}}
		f.Scene.Reset(390, 99, 1)
		f.Camera.X = camera.NewAxis(c.start, c.scale)
		f.DrawRuler(Bounds{End: 2000, Resolution: c.resolution})
		var got []string
		for _, text := range f.Scene.Layers[0].Texts {
			got = append(got, text.Text)
		}
		if !slices.Equal(got[:min(len(got), len(c.want))], c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
