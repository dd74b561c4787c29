//go:build js

// Command page is the part of the viewer that runs on the page's own thread. It
// holds each document's index and camera, and paints the current one.
package main

import (
	"syscall/js"

	"stagelight/viewer"
	"stagelight/wasm/bridge"
)

type page struct {
	host      js.Value
	screen    viewer.Screen
	documents map[int]*document
	current   *document // nil on the empty page
	stale     bool      // the screen's scene is out of date
}

func main() {
	p := &page{host: bridge.Host(), documents: map[int]*document{}, screen: viewer.Screen{Scale: 1}}
	exports := map[string]func([]js.Value) any{}
	for name, call := range p.calls() {
		exports[name] = func(args []js.Value) any {
			return bridge.Answer(func() (any, error) { return call(args) })
		}
	}
	if err := run(p, func() { bridge.Export(exports) }); err != nil {
		p.host.Call("failed", err.Error())
	}
}

// viewer returns the viewer on screen, or nil.
func (p *page) viewer() *viewer.Viewer {
	if p.current == nil {
		return nil
	}
	return p.current.Viewer()
}
