//go:build js

package main

import (
	"errors"
	"syscall/js"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"stagelight/viewer/glpaint"
)

// game drives the page from Ebitengine's loop. It paints straight onto the final
// screen, which saves copying every pixel from an offscreen image.
type game struct {
	*page
	canvas  js.Value
	painter *glpaint.Painter
	moving  bool
	built   time.Duration // how long the scene took
}

// run calls started once frames can be asked for, and returns only if painting fails.
func run(p *page, started func()) error {
	// Ebitengine has added its canvas by now. A canvas keeps its first context, and
	// this one does without the multisampling that Ebitengine's would have.
	canvas := js.Global().Get("document").Call("querySelector", "body > canvas")
	options := map[string]any{"antialias": false, "alpha": false, "depth": false, "stencil": false}
	if !canvas.Call("getContext", "webgl2", options).Truthy() {
		return errors.New("this browser offers no WebGL 2")
	}
	canvas.Call("removeAttribute", "tabindex")
	painter, err := glpaint.New()
	if err != nil {
		return err
	}
	ebiten.SetScreenClearedEveryFrame(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	started()
	return ebiten.RunGameWithOptions(&game{page: p, canvas: canvas, painter: painter}, &ebiten.RunGameOptions{InitUnfocused: true})
}

// redraw asks for a frame.
func (p *page) redraw() {
	p.stale = true
	p.host.Call("requestFrame")
}

func (g *game) Layout(int, int) (int, int) { return 1, 1 }

func (g *game) Update() error {
	// Ebitengine sizes the canvas by the pixel ratio that it saw first, which is
	// wrong once the window is zoomed or on another screen.
	if s := &g.screen; s.Width > 0 && (g.canvas.Get("width").Int() != s.Width || g.canvas.Get("height").Int() != s.Height) {
		g.canvas.Set("width", s.Width)
		g.canvas.Set("height", s.Height)
		defer g.redraw()
	}
	if v := g.viewer(); v != nil && g.stale {
		now := time.Now()
		g.moving = v.Draw(now)
		g.built = time.Since(now)
	}
	if g.stale = false; g.moving && g.viewer() != nil {
		g.redraw()
	}
	return nil
}

// Draw touches the offscreen image, without which Ebitengine skips the final screen.
func (g *game) Draw(offscreen *ebiten.Image) { offscreen.Clear() }

func (g *game) DrawFinalScreen(screen ebiten.FinalScreen, _ *ebiten.Image, _ ebiten.GeoM) {
	start := time.Now()
	if g.viewer() != nil {
		g.painter.Paint(screen, &g.screen.Scene)
	}
	g.host.Call("drawn", !g.stale, (g.built+time.Since(start)).Seconds()*1000)
}
