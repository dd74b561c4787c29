package viewer_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"testing"
	"time"

	"stagelight/model"
	"stagelight/model/timeline"
	"stagelight/parse"
	"stagelight/viewer"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
	"stagelight/viewer/views"
	"stagelight/www/samples"
)

type matrix [3][3]float64

func (m matrix) times(v [3]float64, then func(float64) float64) (out [3]float64) {
	for i, row := range m {
		out[i] = then(row[0]*v[0] + row[1]*v[1] + row[2]*v[2])
	}
	return out
}

// visions are the full deficiencies of Machado, Oliveira and Fernandes (2009), in linear RGB.
var visions = map[string]matrix{
	"all cones":    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	"protanopia":   {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}},
	"deuteranopia": {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}},
	"tritanopia":   {{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}},
}

// seen returns a colour in Oklab.
func seen(c scene.Color, vision matrix) [3]float64 {
	var rgb [3]float64
	for i, channel := range [...]uint8{c.R, c.G, c.B} {
		rgb[i] = math.Pow((float64(channel)/255+0.055)/1.055, 2.4)
	}
	rgb = vision.times(rgb, func(v float64) float64 { return min(max(v, 0), 1) })
	cones := matrix{{0.4122, 0.5363, 0.0514}, {0.2119, 0.6807, 0.1074}, {0.0883, 0.2817, 0.6300}}.times(rgb, math.Cbrt)
	return matrix{{0.2105, 0.7936, -0.0041}, {1.9780, -2.4286, 0.4506}, {0.0259, 0.7828, -0.8087}}.times(cones, func(v float64) float64 { return v })
}

func wantApart(t *testing.T, what string, colours ...scene.Color) {
	t.Helper()
	const least = 0.05 // about 0.02 is just noticeable
	for name, vision := range visions {
		for i, a := range colours {
			for j, b := range colours[:i] {
				x, y := seen(a, vision), seen(b, vision)
				if distance := math.Hypot(math.Hypot(x[0]-y[0], x[1]-y[1]), x[2]-y[2]); distance < least {
					t.Errorf("%s: with %s, colours %d and %d (%s, %s) are %.3f apart", what, name, j, i, b.CSS(), a.CSS(), distance)
				}
			}
		}
	}
}

func TestTheThemesSuitColourBlindEyes(t *testing.T) {
	for name, c := range map[string]*theme.Theme{"light": theme.Light, "dark": theme.Dark} {
		wantApart(t, name+" fates", c.Good, c.Bad, c.Neutral)
		wantApart(t, name+" categories", c.Category(0), c.Category(1), c.Category(2), c.Category(3), c.Category(4), c.Category(5))
		for n := range 20 {
			wantApart(t, fmt.Sprint(name, " stage ", n), c.Series(n), c.Series(n+1))
		}
	}
}

func TestTheLegendsOfTimelinesSuitColourBlindEyes(t *testing.T) {
	found := 0
	for _, sample := range samples.All {
		var file bytes.Buffer
		var stored model.Memory
		open := func() (io.ReadCloser, error) { return io.NopCloser(&file), sample.Write(&file) }
		if _, err := parse.Load([]parse.File{{Name: sample.File, Open: open}}, parse.Options{}, &stored); err != nil {
			t.Fatal(err)
		}
		for _, dark := range []bool{false, true} {
			screen := &viewer.Screen{Settings: viewer.Settings{LabelWidth: 150, Dark: dark}, Width: 1600, Height: 400, Scale: 1}
			document := views.NewDocument(screen)
			for _, record := range stored.Records {
				if record.Kind == timeline.Records {
					document.Apply(record, &stored)
				}
			}
			if document.Viewer() == nil {
				continue
			}
			document.Viewer().Draw(time.Time{})
			for _, layer := range screen.Scene.Layers {
				var swatches []scene.Color
				for _, box := range layer.Boxes {
					if box.X1-box.X0 == 10 && box.Y1-box.Y0 == 10 {
						swatches = append(swatches, box.Color)
					}
				}
				found += len(swatches)
				wantApart(t, fmt.Sprint(sample.File, ", dark ", dark), swatches...)
			}
		}
	}
	if found < 40 {
		t.Errorf("only %d swatches were found", found)
	}
}
