//go:build js

// Command page is the part of the viewer that runs on the page's own thread. It
// holds each document's index and camera, and paints the current one.
package main

import (
	"syscall/js"
	"time"

	"stagelight/viewer"
	"stagelight/viewer/flatpaint"
	"stagelight/viewer/views"
	"stagelight/wasm/bridge"
)

type page struct {
	host       js.Value
	screen     viewer.Screen
	documents  map[int]*views.Document
	current    *views.Document // nil on the empty page
	canvasSize [2]int          // of which the screen is the top left part
	flat       []byte
}

func main() {
	p := &page{host: bridge.Host(), documents: map[int]*views.Document{}, screen: viewer.Screen{Scale: 1}}
	exports := map[string]func([]js.Value) any{"apply": bridge.Task(p.apply)}
	for name, call := range p.calls() {
		exports[name] = func(args []js.Value) any {
			return bridge.Answer(func() (any, error) { return call(args) })
		}
	}
	g, err := newGame(p)
	if bridge.Export(exports); err == nil {
		err = g.run()
	}
	p.host.Call("loseWebGL", err.Error())
	select {}
}

// viewer returns the viewer on screen, or nil.
func (p *page) viewer() *viewer.Viewer {
	if p.current == nil {
		return nil
	}
	return p.current.Viewer()
}

// redraw asks for a frame.
func (p *page) redraw() { p.host.Call("requestFrame") }

// frame builds the scene, has it painted, and tells the host. A view that panics
// is reported, and takes no other document with it.
func (p *page) frame(paint func()) {
	start, moving := time.Now(), false
	answer := bridge.Answer(func() (any, error) {
		if v := p.viewer(); v != nil {
			moving = v.Draw(start)
			paint()
		}
		return nil, nil
	})
	if moving {
		p.redraw()
	}
	p.host.Call("drawn", !moving, time.Since(start).Seconds()*1000, answer)
}

// flatFrame is a frame on the 2D canvas.
func (p *page) flatFrame([]js.Value) (any, error) {
	p.frame(func() {
		var texts string
		p.flat, texts = flatpaint.Append(p.flat[:0], &p.screen.Scene)
		p.host.Call("paintFlat", p.screen.Width, p.screen.Height, bridge.ToJS(p.flat), texts)
	})
	return nil, nil
}
