// Package viewer is what all views share: the camera and the input that moves it,
// the ruler, the overview and the selection. It needs neither a browser nor a GPU;
// events go in, and scenes and panels come out.
package viewer

import (
	"math"

	"stagelight/model/panel"
	"stagelight/viewer/camera"
	"stagelight/viewer/scene"
	"stagelight/viewer/theme"
)

// A View draws one kind of model as rows over time.
type View interface {
	// Bounds may change between calls, while the document loads.
	Bounds() Bounds
	// Draw adds the plot and the row labels.
	Draw(f *Frame)
	// DrawOverview adds a picture of the whole time range, and its legend.
	DrawOverview(f *Frame, strip, legend scene.Rect)
	// Pick returns what is under a point of the plot or the labels.
	Pick(f *Frame, x, y float64) (panel.Place, bool)
	// Locate returns the time and the rows that a place covers.
	Locate(place panel.Place) Window
	// Tooltip and Details describe a place, briefly and in full.
	Tooltip(f *Frame, place panel.Place, x float64) panel.Panel
	Details(f *Frame, place panel.Place) panel.Panel
}

// A Diagonal is a [View] whose rows start later and later. Scrolling follows them.
type Diagonal interface {
	// RowStart returns when a row starts.
	RowStart(row int) float64
	// RowAt returns the first row that starts at or after a time.
	RowAt(time float64) int
}

// Bounds are the size of a document. Times are counted from Epoch, so that
// float64 holds them exactly however high a simulator's clock stands.
type Bounds struct {
	Epoch      int64
	Start, End float64
	Rows       float64
	Unit       string // the ruler's caption

	UnitWidth, RowHeight float64 // pixels at 100%
}

// A Window is a range of time and rows.
type Window struct {
	Start    float64 `json:"start"`
	End      float64 `json:"end"`
	FirstRow float64 `json:"firstRow"`
	Rows     float64 `json:"rows"`
}

// Settings are the user's choices, the same for all documents.
type Settings struct {
	Dark          bool    `json:"dark"`
	ReducedMotion bool    `json:"reducedMotion"`
	LabelWidth    float64 `json:"labelWidth"`
}

// A Frame is what a view needs to know to draw itself, or to find what it drew.
type Frame struct {
	Scene        *scene.Scene
	Theme        *theme.Theme
	Camera       camera.Camera
	Plot, Labels scene.Rect
	Selection    *panel.Place
}

// X returns the position of a time.
func (f *Frame) X(time float64) float64 { return f.Plot.X0 + f.Camera.X.Pixel(time) }

// Y returns the position of the top of a row.
func (f *Frame) Y(row float64) float64 { return f.Plot.Y0 + f.Camera.Y.Pixel(row) }

// Time is the inverse of [Frame.X].
func (f *Frame) Time(x float64) float64 { return f.Camera.X.Unit(x - f.Plot.X0) }

// Row is the inverse of [Frame.Y].
func (f *Frame) Row(y float64) float64 { return f.Camera.Y.Unit(y - f.Plot.Y0) }

// VisibleRows returns the rows [from, to) that are on screen, out of count.
func (f *Frame) VisibleRows(count int) (from, to int) {
	limit := func(row float64) int { return int(min(max(row, 0), float64(count))) }
	return limit(f.Row(f.Plot.Y0)), limit(math.Ceil(f.Row(f.Plot.Y1)))
}

// Legend adds captions with their colours, one to a line.
func (f *Frame) Legend(area scene.Rect, entries ...LegendEntry) {
	l := f.Scene.Layer(area)
	font, height := l.Font(SmallText), area.Height()/float64(len(entries)+1)
	for i, entry := range entries {
		y := area.Y0 + height*float64(i+1) + 2*float64(2*i+1-len(entries))/2
		l.Fill(scene.Rect{X0: area.X1 - 18, Y0: y - 4, X1: area.X1 - 10, Y1: y + 4}, entry.Color)
		l.Text(area.X0+Padding, area.X1-24, y, scene.Right, font, f.Theme.Dim, entry.Text)
	}
}

// A LegendEntry is a line of a legend.
type LegendEntry struct {
	Color scene.Color
	Text  string
}

// Sizes in CSS pixels that views share.
const (
	NormalText = 12
	SmallText  = 11
	Padding    = 8
)
