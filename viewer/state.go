package viewer

import (
	"math"
	"slices"
	"time"

	"stagelight/model/panel"
	"stagelight/viewer/camera"
)

// A State is the user's position in a view, as a link holds it. Times are the document's own numbers.
// Any part may be missing, and none is trusted.
type State struct {
	Time      *[2]float64  `json:"time,omitzero"`
	FirstRow  *float64     `json:"firstRow,omitzero"`
	Rows      float64      `json:"rows,omitzero"`
	Selection *panel.Place `json:"selection,omitzero"`
	Markers   []float64    `json:"markers,omitempty"`
	Range     *[2]float64  `json:"range,omitzero"` // measured on the ruler
}

// State returns where the viewer is, or is going.
func (v *Viewer) State() State {
	w, b := v.Window(), v.view.Bounds()
	epoch := float64(b.Epoch)
	s := State{Time: &[2]float64{w.Start, w.End}, FirstRow: &w.FirstRow, Selection: v.selection}
	if !b.Tracks && b.Unit != "" && v.target.Y.Scale != b.RowHeight { // else rows keep their height in any window
		s.Rows = w.Rows
	}
	for _, marker := range v.measures.markers {
		s.Markers = append(s.Markers, epoch+marker)
	}
	if span := v.measures.span; span.End > span.Start {
		s.Range = &[2]float64{epoch + span.Start, epoch + span.End}
	}
	return s
}

// Restore goes to a state. What is missing follows from the rest: the rows of its time,
// the time of its row, or the place of its selection.
func (v *Viewer) Restore(s State) error {
	if picture, ok := v.view.(Picture); ok && s.Selection != nil {
		picture.Unfold(*s.Selection)
	}
	v.refit()
	v.jump(v.home())
	b := v.view.Bounds()
	epoch := float64(b.Epoch)
	v.selection, v.measures = nil, measures{}
	for _, marker := range slices.Sorted(slices.Values(s.Markers)) {
		v.measures.markers = append(v.measures.markers, marker-epoch)
	}
	if s.Range != nil {
		v.measures.span = Span{s.Range[0] - epoch, s.Range[1] - epoch}
	}
	if s.Selection != nil {
		if _, found := v.view.Locate(*s.Selection); found {
			v.selection = s.Selection
		}
	}
	switch r, diagonal := v.view.(ranged); {
	case s.FirstRow != nil:
		v.jump(v.atRow(*s.FirstRow))
	case s.Time != nil && diagonal:
		first, _ := r.RowsIn(s.Time[0]-epoch, s.Time[1]-epoch)
		v.jump(v.atRow(float64(first)))
	case s.Time == nil && v.selection != nil:
		v.Reveal(*v.selection, time.Time{})
		v.jump(v.target)
	}
	w := v.Window()
	if s.Time != nil {
		w.Start, w.End = s.Time[0], s.Time[1]
	}
	if s.FirstRow != nil {
		w.FirstRow = math.Min(*s.FirstRow, max(b.Rows-1, 0))
	}
	if s.Rows != 0 {
		w.Rows = math.Copysign(max(s.Rows, v.frame().Plot.Height()/v.limits().Y.Largest), s.Rows)
	}
	if err := v.SetWindow(w); err != nil {
		return err
	}
	if c := v.target; b.Unit == "" && !b.Tracks && !v.isPicture() { // a drawing keeps its shape
		v.jump(camera.Camera{X: c.X, Y: camera.NewAxis(c.Y.Origin, c.X.Scale*b.RowHeight/b.UnitWidth)})
	}
	return nil
}

// TakeMeasures copies the markers and the range from another view of the same ops.
func (v *Viewer) TakeMeasures(other *Viewer) {
	_, own := v.view.(Diagonal)
	if _, theirs := other.view.(Diagonal); own && theirs && v.view.Bounds().Epoch == other.view.Bounds().Epoch {
		v.measures = measures{markers: slices.Clone(other.measures.markers), span: other.measures.span}
	}
}
