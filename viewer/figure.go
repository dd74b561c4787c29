package viewer

import (
	"errors"
	"math"
	"time"

	"stagelight/viewer/camera"
	"stagelight/viewer/scene"
)

// The sizes of a figure in CSS pixels. It is as high as its rows need, but they shrink before it grows tall.
const (
	FigureWidth   = 1400
	tallFigure    = 1600
	tallestFigure = 8000
	thinnestTrack = 2
)

// A Figure is a picture for a paper: the ruler, the labels and the plot, on white.
type Figure struct {
	*scene.Scene
	// LeftOut is the number of rows at the bottom for which even the tallest figure has no room.
	LeftOut int
}

// A ranged view knows the rows that matter to a range of time.
type ranged interface {
	RowsIn(from, to float64) (first, end int)
}

// Figure draws what is on screen, with scale pixels to a CSS pixel.
func (v *Viewer) Figure(scale float64) Figure {
	v.refit()
	plot := v.frame().Plot
	height := plot.Height() + v.onSheet(plot.X1, plot.Y1, scale).frame().Plot.Y0
	return Figure{Scene: v.onSheet(plot.X1, height, scale).figure(v.target, plot.X1, height)}
}

// FigureOf draws a range of time, in the document's own numbers, with all the rows that it has. The
// range may reach past the document.
func (v *Viewer) FigureOf(start, end, width, scale float64) (Figure, error) {
	b := v.view.Bounds()
	if v.isPicture() {
		return Figure{Scene: v.wholePicture(width, scale)}, nil
	}
	from, to := start-float64(b.Epoch), end-float64(b.Epoch)
	if b.Unit == "" || math.IsInf(from, 0) {
		from = b.Start
	}
	if b.Unit == "" || math.IsInf(to, 0) {
		to = b.End
	}
	if to <= from || from > b.End || to < b.Start {
		return Figure{}, errors.New("nothing happens in that range")
	}
	first, rows := 0.0, max(b.Rows, 1)
	if r, ok := v.view.(ranged); ok {
		firstRow, endRow := r.RowsIn(from, to)
		first, rows = float64(firstRow), float64(max(endRow-firstRow, 1))
	}
	plot := v.onSheet(width, tallFigure, scale).frame().Plot
	perUnit, perRow := (width-plot.X0)/(to-from), min(b.RowHeight, tallFigure/rows)
	switch {
	case b.Unit == "":
		const widest = 4
		zoom := min(widest*width/((to-from)*b.UnitWidth), 1)
		perUnit, perRow = zoom*b.UnitWidth, zoom*b.RowHeight
		width = plot.X0 + (to-from)*perUnit
	case b.Tracks:
		perRow = max(perRow, min(ReadableRow+3, tallestFigure/rows), thinnestTrack)
	case rows*(ReadableRow+3) <= tallestFigure/2:
		perRow = max(perRow, ReadableRow+3)
	default: // labels could not be read anyway
		perRow = tallFigure / 2 / rows
	}
	height := min(rows*perRow, tallestFigure)
	sheet := v.onSheet(width, plot.Y0+height, scale)
	c := camera.Camera{X: camera.NewAxis(from, perUnit), Y: camera.NewAxis(first, perRow)}
	return Figure{sheet.figure(c, width, plot.Y0+height), int(math.Round(rows - height/perRow))}, nil
}

// wholePicture draws a picture at 100% unless it is huge, on a sheet that is wide enough for its legend.
func (v *Viewer) wholePicture(width, scale float64) *scene.Scene {
	b := v.view.Bounds()
	across, down := (b.End-b.Start)*b.UnitWidth, b.Rows*b.RowHeight
	zoom := min(tallestFigure/max(across, down), 1)
	width = max(across*zoom+2*pictureMargin, width/2)
	sheet := v.onSheet(width, v.view.(Picture).BandHeight(width)+down*zoom+2*pictureMargin, scale)
	sheet.screen.Height = max(sheet.screen.Height, int(2*v.view.(Picture).BandHeight(width)*scale))
	return sheet.figure(sheet.limits().Centred(zoom), width, math.Inf(1))
}

// onSheet returns a copy of the viewer on a light screen of its own.
func (v *Viewer) onSheet(width, height, scale float64) *Viewer {
	screen := &Screen{Settings: v.screen.Settings, Width: int(width * scale), Height: int(math.Ceil(height * scale)), Scale: scale}
	screen.Dark, screen.Compact, screen.LabelWidth = false, false, 0
	if share := v.view.Bounds().LabelShare; share > 0 {
		screen.LabelWidth = v.frame().Plot.X0 / share
	}
	sheet := &Viewer{view: v.view, screen: screen, selection: v.selection, measures: v.measures, rowHeight: v.view.Bounds().RowHeight, sheet: true}
	sheet.measures.cursor = nil
	return sheet
}

// figure draws from a camera, and drops what is below the last row.
func (v *Viewer) figure(c camera.Camera, width, height float64) *scene.Scene {
	v.jump(c)
	v.Draw(time.Time{})
	f := v.frame()
	bottom := f.Y(v.view.Bounds().Rows) + 1
	if v.isPicture() {
		bottom += pictureMargin
	}
	f.Scene.Crop(width, min(max(bottom, f.Plot.Y0+1), f.Plot.Y1, height))
	return f.Scene
}
