// Package flatpaint flattens a scene for a 2D canvas, which paints it where there
// is no WebGL 2. A call from Go into the browser costs more than a rectangle, so
// the scene crosses once, as numbers, and www/js/flat.js makes the calls.
package flatpaint

import (
	"encoding/binary"
	"math"
	"strings"

	"stagelight/viewer/scene"
)

// Append adds a scene to dst as little-endian float32. Each layer is its clip and
// four counts, and then its boxes, texts, lines and triangles, each ending in its
// RGB and its opacity. The texts themselves are returned in order, a NUL after each.
func Append(dst []byte, s *scene.Scene) (numbers []byte, texts string) {
	var all strings.Builder
	add := func(values ...float32) {
		for _, v := range values {
			dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(v))
		}
	}
	color := func(c scene.Color) { add(float32(int(c.R)<<16|int(c.G)<<8|int(c.B)), float32(c.A)/255) }
	for _, l := range s.Layers {
		add(l.Clip.X0, l.Clip.Y0, l.Clip.X1, l.Clip.Y1, float32(len(l.Boxes)), float32(len(l.Texts)), float32(len(l.Lines)), float32(len(l.Triangles)))
		for _, b := range l.Boxes {
			add(b.X0, b.Y0, b.X1, b.Y1)
			color(b.Color)
		}
		for _, t := range l.Texts {
			add(t.X, t.Y, float32(t.Cell)/scene.Advance, float32(t.Cell*scene.Cells(t.Text)))
			color(t.Color)
			all.WriteString(strings.ReplaceAll(t.Text, "\x00", " "))
			all.WriteByte(0)
		}
		for _, line := range l.Lines {
			add(line.X0, line.Y0, line.X1, line.Y1, line.Width)
			color(line.Color)
		}
		for _, t := range l.Triangles {
			add(t.X[0], t.Y[0], t.X[1], t.Y[1], t.X[2], t.Y[2])
			color(t.Color)
		}
	}
	return dst, all.String()
}
