//go:build js

package glpaint

import (
	"fmt"
	"image"
	"math"
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"

	"stagelight/viewer/scene"
)

const (
	atlasWidth  = 2048
	atlasHeight = 1024
	maxHeight   = 256 // of a sprite
)

// A sprite is a place in the atlas, and its offset from the start of its text.
type sprite struct {
	x0, y0, x1, y1 float32
	dx, dy         float32
	drawn          bool
}

type runKey struct {
	text string
	cell int
}

// An atlas holds text that the browser has drawn in white. The browser's fonts
// cost no download and cover every script. When the atlas is full it starts afresh.
type atlas struct {
	image   *ebiten.Image
	context js.Value
	glyphs  map[int]*[128]sprite // by cell width
	runs    map[runKey]*sprite

	x, y, shelf int // the next free place, and the height of its shelf
}

func newAtlas() *atlas {
	canvas := js.Global().Get("OffscreenCanvas").New(atlasWidth, maxHeight)
	context := canvas.Call("getContext", "2d", map[string]any{"willReadFrequently": true})
	context.Set("fillStyle", "#fff")
	return &atlas{
		image:   ebiten.NewImageWithOptions(image.Rect(0, 0, atlasWidth, atlasHeight), &ebiten.NewImageOptions{Unmanaged: true}),
		context: context,
		glyphs:  map[int]*[128]sprite{},
		runs:    map[runKey]*sprite{},
	}
}

func (a *atlas) glyphsOf(cell int) *[128]sprite {
	glyphs := a.glyphs[cell]
	if glyphs == nil {
		glyphs = new([128]sprite)
		a.glyphs[cell] = glyphs
	}
	return glyphs
}

func (a *atlas) run(text string, cell int, flush func()) *sprite {
	s := a.runs[runKey{text, cell}]
	if s == nil {
		s = new(a.draw(text, cell, flush))
		a.runs[runKey{text, cell}] = s
	}
	return s
}

// draw rasterises text. It calls flush before it overwrites earlier sprites.
func (a *atlas) draw(text string, cell int, flush func()) sprite {
	const margin = 2
	size := float64(cell) / scene.Advance
	width := min(max(scene.Cells(text), 1)*cell+2*margin, atlasWidth)
	height := min(int(size*1.6), maxHeight)
	a.context.Call("clearRect", 0, 0, width, height)
	a.context.Set("font", fmt.Sprintf("%.2fpx %s", size, scene.FontFamily))
	a.context.Call("fillText", text, margin, height/2+int(math.Round(size*0.35)), width-margin)
	pixels := make([]byte, width*height*4)
	js.CopyBytesToGo(pixels, a.context.Call("getImageData", 0, 0, width, height).Get("data"))

	var inked image.Rectangle
	for i := 0; i < len(pixels); i += 4 {
		if alpha := uint(pixels[i+3]); alpha > 0 {
			for j := i; j < i+3; j++ {
				pixels[j] = byte(uint(pixels[j]) * alpha / 255)
			}
			x, y := i/4%width, i/4/width
			inked = inked.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	place := a.reserve(width, height, flush)
	a.image.SubImage(place).(*ebiten.Image).WritePixels(pixels)
	at := inked.Add(place.Min)
	return sprite{
		float32(at.Min.X), float32(at.Min.Y), float32(at.Max.X), float32(at.Max.Y),
		float32(inked.Min.X - margin), float32(inked.Min.Y - height/2), true,
	}
}

func (a *atlas) reserve(width, height int, flush func()) image.Rectangle {
	if a.x+width > atlasWidth {
		a.x, a.y, a.shelf = 0, a.y+a.shelf, 0
	}
	if a.y+height > atlasHeight {
		flush()
		a.x, a.y, a.shelf = 0, 0, 0
		clear(a.runs)
		for _, glyphs := range a.glyphs {
			clear(glyphs[:])
		}
	}
	a.x, a.shelf = a.x+width, max(a.shelf, height)
	return image.Rect(a.x-width, a.y, a.x, a.y+height)
}
