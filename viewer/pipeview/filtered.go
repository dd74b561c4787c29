package pipeview

import (
	"slices"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/viewer"
)

// Filtered is a view of some of a trace's rows. Its places are those of the whole trace.
type Filtered struct {
	*View
	whole   *View
	sources []int32 // the row in the whole of each row
}

// NewFiltered returns a view of a trace that holds the given rows of another.
func NewFiltered(whole *View, trace *pipeline.Trace, sources []int32) *Filtered {
	v := New(trace, whole.settings)
	v.epoch = whole.epoch
	return &Filtered{v, whole, sources}
}

// own returns a place in this view's rows. For one that is filtered out, that is the next row.
func (v *Filtered) own(place panel.Place) (own panel.Place, kept bool) {
	row, kept := slices.BinarySearch(v.sources, int32(place.Row))
	if !kept {
		place.Item = panel.WholeRow
	}
	return panel.Place{Row: min(row, len(v.sources)-1), Item: place.Item}, kept
}

// Draw implements [viewer.View].
func (v *Filtered) Draw(f *viewer.Frame) {
	frame := *f
	if frame.Selection = nil; f.Selection != nil {
		if own, kept := v.own(*f.Selection); kept {
			frame.Selection = &own
		}
	}
	v.View.Draw(&frame)
}

// Pick implements [viewer.View].
func (v *Filtered) Pick(f *viewer.Frame, x, y float64) (panel.Place, bool) {
	place, found := v.View.Pick(f, x, y)
	if found {
		place.Row = int(v.sources[place.Row])
	}
	return place, found
}

// Locate implements [viewer.View].
func (v *Filtered) Locate(place panel.Place) (viewer.Window, bool) {
	own, _ := v.own(place)
	return v.View.Locate(own)
}

// Tooltip implements [viewer.View].
func (v *Filtered) Tooltip(f *viewer.Frame, place panel.Place, x, y float64) panel.Panel {
	return v.whole.Tooltip(f, place, x, y)
}

// Details implements [viewer.Describer].
func (v *Filtered) Details(f *viewer.Frame, place panel.Place) panel.Panel {
	return v.whole.Details(f, place)
}
