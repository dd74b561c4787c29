//go:build js

package main

import (
	"errors"
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"

	"stagelight/viewer/glpaint"
)

// game drives the page from Ebitengine's loop. It paints straight onto the final
// screen, which saves copying every pixel from an offscreen image.
type game struct {
	*page
	canvas  js.Value
	painter *glpaint.Painter
}

func newGame(p *page) (*game, error) {
	// Ebitengine has added its canvas by now. A canvas keeps its first context, and
	// this one does without the multisampling that Ebitengine's would have.
	canvas := js.Global().Get("document").Call("querySelector", "body > canvas")
	canvas.Call("removeAttribute", "tabindex")
	options := map[string]any{"antialias": false, "alpha": false, "depth": false, "stencil": false}
	context := js.Null()
	if p.host.Get("mayUseWebGL").Bool() {
		context = canvas.Call("getContext", "webgl2", options)
	}
	if !context.Truthy() {
		return nil, errors.New("this browser offers no WebGL 2")
	}
	// Ebitengine asks this before it lets a buffer grow, in case the context is lost. The
	// true answer blocks until all earlier frames are painted, and a lost context is not used again.
	context.Set("isBuffer", js.Global().Get("Boolean"))
	painter, err := glpaint.New()
	return &game{p, canvas, painter}, err
}

// run returns only if painting fails.
func (g *game) run() error {
	ebiten.SetScreenClearedEveryFrame(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	return ebiten.RunGameWithOptions(g, &ebiten.RunGameOptions{InitUnfocused: true})
}

func (g *game) Layout(int, int) (int, int) { return 1, 1 }

func (g *game) Update() error { return nil }

// Draw touches the offscreen image, without which Ebitengine skips the final screen.
func (g *game) Draw(offscreen *ebiten.Image) { offscreen.Clear() }

func (g *game) DrawFinalScreen(screen ebiten.FinalScreen, _ *ebiten.Image, _ ebiten.GeoM) {
	if !g.canvas.Get("isConnected").Bool() { // the 2D canvas has taken over
		return
	}
	// Ebitengine sizes the canvas by the pixel ratio that it saw first, which is
	// wrong once the window is zoomed or on another screen.
	if s := g.canvasSize; s[0] > 0 && (g.canvas.Get("width").Int() != s[0] || g.canvas.Get("height").Int() != s[1]) {
		g.canvas.Set("width", s[0])
		g.canvas.Set("height", s[1])
		g.redraw()
		return
	}
	g.frame(func() { g.painter.Paint(screen, &g.screen.Scene) })
}
