package pipeview

import (
	"strconv"

	"stagelight/model/panel"
	"stagelight/model/pipeline"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

// allIDsWidth is the width of the pane from which it shows all of an op's ids.
const allIDsWidth = 480

// otherIDs returns what stands between an op's id and its label.
func (v *View) otherIDs(f *viewer.Frame, op *pipeline.Op) string {
	thread := "t" + panel.Shorten(v.trace.Threads[op.Thread], 8)
	switch {
	case f.Labels.Width() >= allIDsWidth && op.Fate == pipeline.Retired:
		return "s" + strconv.FormatInt(op.SimID, 10) + " " + thread + " r" + strconv.FormatInt(op.RetireID, 10)
	case f.Labels.Width() >= allIDsWidth:
		return "s" + strconv.FormatInt(op.SimID, 10) + " " + thread
	case len(v.trace.Threads) > 1:
		return thread
	}
	return ""
}

// drawLabels adds each row's ids, the sign of its fate, and its label.
func (v *View) drawLabels(f *viewer.Frame) {
	l := f.Scene.Layer(f.Labels)
	font := l.Font(min(max(f.Camera.Y.Scale*0.62, 8), viewer.NormalText))
	first, last := f.VisibleRows(v.trace.Rows())
	var idCells, threadCells int
	for row := first; row < last; row++ {
		op := v.trace.Op(row)
		idCells = max(idCells, len(strconv.FormatInt(op.ID, 10)))
		if others := v.otherIDs(f, op); others != "" {
			threadCells = max(threadCells, scene.Cells(others)+1)
		}
	}
	idEnd := f.Labels.X0 + viewer.Padding + float64(idCells)*font.Width
	threadEnd := idEnd + float64(threadCells)*font.Width
	for row := first; row < last; row++ {
		op, y := v.trace.Op(row), f.Y(float64(row)+0.5/v.strips())
		l.Text(f.Labels.X0, idEnd, y, scene.Right, font, f.Theme.Dim, strconv.FormatInt(op.ID, 10))
		if threadCells > 0 {
			l.Text(idEnd+font.Width, threadEnd, y, scene.Left, font, f.Theme.Dim, v.otherIDs(f, op))
		}
		ink := f.Theme.Text
		switch op.Fate {
		case pipeline.Flushed:
			ink = f.Theme.Dim
			l.Text(threadEnd, threadEnd+3*font.Width, y, scene.Centre, font, f.Theme.Bad, "×")
		case pipeline.Unfinished:
			l.Text(threadEnd, threadEnd+3*font.Width, y, scene.Centre, font, f.Theme.Warn, "?")
		case pipeline.Retired:
		}
		l.Text(threadEnd+3*font.Width, f.Labels.X1-4, y, scene.Left, font, ink, v.trace.Label(row))
	}
}
