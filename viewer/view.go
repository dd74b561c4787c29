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
	// DrawOverview adds a picture of the whole time range, and a legend beside it.
	DrawOverview(f *Frame, strip scene.Rect)
	// Pick returns what is under a point of the plot or the labels.
	Pick(f *Frame, x, y float64) (panel.Place, bool)
	// Locate returns the time and the rows that a place covers, if it is in the view.
	Locate(place panel.Place) (Window, bool)
	// Tooltip describes the place that Pick has just returned for a point.
	Tooltip(f *Frame, place panel.Place, x, y float64) panel.Panel
}

// A Describer is a [View] that knows all there is to say of a place.
type Describer interface {
	Details(f *Frame, place panel.Place) panel.Panel
}

// A Colored is a [View] whose colours the user can choose.
type Colored interface {
	// Colors returns a field for each key of [Settings.Colors] that the view uses.
	Colors(f *Frame) []panel.Field
}

// A Folder is a [View] with rows that a click collapses.
type Folder interface {
	// Fold acts on a click at a height, and reports whether that is such a row.
	Fold(f *Frame, y float64) bool
}

// A Focuser is a [View] in which a double click zooms to what is under it.
type Focuser interface {
	Focus(f *Frame, x, y float64) (Span, bool)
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
	Unit       string // the ruler's caption; empty if X is not time
	// Resolution is the smallest step of time, if that is below 1. The ruler then counts from Epoch.
	Resolution float64

	UnitWidth, RowHeight float64 // pixels at 100%
	LabelShare           float64 // of [Settings.LabelWidth]
	BandHeight           float64 // of the view's own strip under the ruler
	OwnRuler             bool    // the view draws the ruler itself
	Tracks               bool    // rows keep their height, and the view opens on all of time
}

// step returns the smallest time that the ruler tells apart: 1, or a power of ten below it.
func (b Bounds) step() float64 {
	const finest = 1e-12
	if b.Resolution <= 0 || b.Resolution >= 1 {
		return 1
	}
	return math.Pow10(int(math.Ceil(math.Log10(max(b.Resolution, finest, min(b.End*finest, 1))) - 1e-9)))
}

// rulerEpoch returns what the ruler adds to times. An epoch with fractions would make too many digits to read.
func (b Bounds) rulerEpoch() int64 {
	if b.step() < 1 {
		return 0
	}
	return b.Epoch
}

// near returns a time that is short for the document, and no longer than 1.
func (b Bounds) near() float64 { return min(max(b.step(), (b.End-b.Start)/1e4), 1) }

// A Window is a range of time and rows.
type Window struct {
	Start    float64 `json:"start"`
	End      float64 `json:"end"`
	FirstRow float64 `json:"firstRow"`
	Rows     float64 `json:"rows"`
}

// A Frame is what a view needs to know to draw itself, or to find what it drew.
type Frame struct {
	Scene     *scene.Scene
	Theme     *theme.Theme
	Camera    camera.Camera
	Settings  *Settings
	Selection *panel.Place

	Overview, Ruler, Band, Plot scene.Rect // from the top down
	Labels                      scene.Rect
}

// Beside returns the area to the left of one of the frame's.
func (f *Frame) Beside(r scene.Rect) scene.Rect { return scene.Rect{Y0: r.Y0, X1: r.X0, Y1: r.Y1} }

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

// Legend adds captions with their colours, one to a line, beside the overview.
func (f *Frame) Legend(entries ...LegendEntry) {
	area := f.Beside(f.Overview)
	l := f.Scene.Layer(area)
	font, height := l.Font(SmallText), area.Height()/float64(len(entries)+1)
	for i, entry := range entries {
		y := area.Y0 + height*float64(i+1) + 2*float64(2*i+1-len(entries))/2
		l.Fill(scene.Rect{X0: area.X1 - 18, Y0: y - 4, X1: area.X1 - 10, Y1: y + 4}, entry.Color)
		l.Text(area.X0+Padding, area.X1-24, y, scene.Right, font, f.Theme.Dim, entry.Text)
	}
}

// Bars adds a bar chart whose full height is peak. Any value above 0 is seen.
func (f *Frame) Bars(area scene.Rect, values []float64, peak float64, c scene.Color) {
	l, width := f.Scene.Layer(area), area.Width()/float64(len(values))
	for i, value := range values {
		if x := area.X0 + float64(i)*width; value > 0 {
			l.Fill(scene.Rect{X0: x, Y0: area.Y1 - max(area.Height()*value/peak, 1), X1: area.X0 + float64(i+1)*width, Y1: area.Y1}, c)
		}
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
