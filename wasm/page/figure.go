//go:build js

package main

import (
	"stagelight/model/export"
	"stagelight/viewer"
	"stagelight/viewer/flatpaint"
	"stagelight/viewer/svgpaint"
	"stagelight/wasm/bridge"
)

type figureWanted struct {
	Title    string `json:"title"`
	OnScreen bool   `json:"onScreen"`
	Range    string `json:"range"` // unless it is what is on screen
	Pixels   bool   `json:"pixels"`
}

type figureMade struct {
	SVG     string `json:"svg,omitempty"`
	LeftOut int    `json:"leftOut"`
}

// figure returns an SVG, or has the host paint a canvas with two pixels to each of the screen's.
func (p *page) figure(v *viewer.Viewer, wanted figureWanted) (any, error) {
	scale := 1.0
	if wanted.Pixels {
		scale = 2
	}
	var figure viewer.Figure
	if wanted.OnScreen {
		figure = v.Figure(scale)
	} else if r, err := export.ParseRange(wanted.Range); err != nil {
		return nil, err
	} else if figure, err = v.FigureOf(r.Start, r.End, viewer.FigureWidth, scale); err != nil {
		return nil, err
	}
	if !wanted.Pixels {
		return figureMade{string(svgpaint.Append(nil, figure.Scene, wanted.Title)), figure.LeftOut}, nil
	}
	numbers, texts := flatpaint.Append(nil, figure.Scene)
	p.host.Call("paintFigure", figure.Width, figure.Height, bridge.ToJS(numbers), texts)
	return figureMade{LeftOut: figure.LeftOut}, nil
}
