package viewer

import (
	"math"
	"slices"
	"time"

	"stagelight/model/panel"
)

type pointer struct {
	id   int
	x, y float64
}

type dragKind int

const (
	dragNone  dragKind = iota
	dragClick          // pressed, and not moved far enough to pan
	dragPan
	dragMarker // likewise, on the ruler
	dragSpan
	dragDivider
	dragScrollbar
	dragOverview
)

const (
	clickSlack   = 4 // pixels that a click may move
	dividerSlack = 4
)

// dragAt returns what pressing at a point would begin.
func (v *Viewer) dragAt(x, y float64) dragKind {
	f, b := v.frame(), v.view.Bounds()
	switch _, scrolls := thumb(f, b.Rows); {
	case f.Overview.Contains(x, y):
		return dragOverview
	case math.Abs(x-f.Plot.X0) <= dividerSlack && b.LabelShare > 0:
		return dragDivider
	case f.Ruler.Contains(x, y) && b.Unit != "":
		return dragMarker
	case scrolls && y >= f.Plot.Y0 && x >= f.Plot.X1-scrollbarWidth:
		return dragScrollbar
	}
	return dragClick
}

func (v *Viewer) cursor(e Event) string {
	drag := v.drag
	if drag == dragNone {
		drag = v.dragAt(e.X, e.Y)
	}
	return [...]string{dragPan: "grabbing", dragMarker: "text", dragSpan: "text", dragDivider: "col-resize", dragOverview: "pointer"}[drag]
}

func (v *Viewer) pick(f *Frame, e Event) (panel.Place, bool) {
	if e.Y < f.Plot.Y0 || v.dragAt(e.X, e.Y) != dragClick {
		return panel.Place{}, false
	}
	return v.view.Pick(f, e.X, e.Y)
}

// wholeTime returns the time nearest to a position, with no more decimals than pixels tell apart.
func (v *Viewer) wholeTime(x float64) float64 {
	perUnit := math.Round(1 / min(max(math.Pow10(int(math.Ceil(-math.Log10(v.shown.X.Scale)))), v.view.Bounds().step()), 1))
	return math.Round(v.frame().Time(x)*perUnit) / perUnit
}

func (v *Viewer) hover(e Event, reply *Reply) {
	f, before := v.frame(), v.measures.cursor
	if v.measures.cursor = nil; e.Type == "move" && v.dragAt(e.X, e.Y) == dragMarker {
		v.measures.cursor = new(v.wholeTime(e.X))
	} else if place, ok := v.pick(f, e); ok && e.Type == "move" {
		reply.Tooltip = new(v.view.Tooltip(f, place, e.X, e.Y))
	}
	reply.Redraw = before != v.measures.cursor
}

func (v *Viewer) press(e Event) {
	v.pointers = slices.DeleteFunc(v.pointers, func(p pointer) bool { return p.id == e.Pointer })
	if v.pointers = append(v.pointers, pointer{e.Pointer, e.X, e.Y}); len(v.pointers) > 1 {
		v.drag = dragPan
	} else if v.drag = v.dragAt(e.X, e.Y); v.drag >= dragScrollbar {
		v.move(e, &Reply{})
	}
}

func (v *Viewer) move(e Event, reply *Reply) {
	index := slices.IndexFunc(v.pointers, func(p pointer) bool { return p.id == e.Pointer })
	if index < 0 {
		return
	}
	before := v.pointers[index]
	dx, dy := e.X-before.x, e.Y-before.y
	if v.drag == dragClick || v.drag == dragMarker {
		if math.Hypot(dx, dy) <= clickSlack {
			return
		}
		v.drag++
		v.measures.anchor, v.measures.cursor = v.wholeTime(before.x), nil
	}
	v.pointers[index] = pointer{e.Pointer, e.X, e.Y}
	f, b := v.frame(), v.view.Bounds()
	share := func(at, from, size float64) float64 { return min(max((at-from)/size, 0), 1) }
	switch {
	case v.drag == dragDivider:
		v.screen.LabelWidth = max(e.X, 2*dividerSlack) / b.LabelShare
	case v.drag == dragOverview:
		v.jump(v.centredOn(b.Start + (b.End-b.Start)*share(e.X, f.Overview.X0, f.Overview.Width())))
	case v.drag == dragScrollbar:
		handle, _ := thumb(f, b.Rows)
		v.jump(v.atRow((b.Rows - f.Plot.Height()/f.Camera.Y.Scale) * share(e.Y-handle.Height()/2, f.Plot.Y0, f.Plot.Height()-handle.Height())))
	case v.drag == dragSpan:
		time := v.wholeTime(e.X)
		v.measures.span, reply.Redraw = Span{min(v.measures.anchor, time), max(v.measures.anchor, time)}, true
	case len(v.pointers) == 2:
		other := v.pointers[1-index]
		spread := max(math.Hypot(e.X-other.x, e.Y-other.y), 1) / max(math.Hypot(before.x-other.x, before.y-other.y), 1)
		v.jump(v.zoomed(v.limits().Pan(v.target, -dx/2, -dy/2), spread, (e.X+other.x)/2, (e.Y+other.y)/2))
	default:
		v.jump(v.limits().Pan(v.shown, -dx, -dy))
	}
}

func (v *Viewer) release(e Event, now time.Time, reply *Reply) {
	switch span, epoch := v.measures.span, float64(v.view.Bounds().Epoch); {
	case e.Type != "up":
	case v.drag == dragClick:
		v.click(e, now)
	case v.drag == dragMarker:
		v.measures.toggleMarker(v.wholeTime(e.X), clickSlack/v.shown.X.Scale)
	case v.drag == dragSpan && span.End > span.Start:
		reply.Range = &panel.Place{Start: epoch + span.Start, End: epoch + span.End}
	}
	reply.Redraw = v.drag != dragNone
	if v.pointers = slices.DeleteFunc(v.pointers, func(p pointer) bool { return p.id == e.Pointer }); len(v.pointers) == 0 {
		v.drag = dragNone
	}
}

// click selects. On a label it also brings the row's start to the left edge or,
// where rows are too small to have labels, goes to the row.
func (v *Viewer) click(e Event, now time.Time) {
	f := v.frame()
	if folder, ok := v.view.(Folder); ok && e.Y >= f.Plot.Y0 && folder.Fold(f, e.Y) {
		return
	}
	if v.toggled = e.Y >= f.Plot.Y0 && v.toggle(e); v.toggled {
		return
	}
	place, ok := v.pick(f, e)
	switch {
	case !ok:
		v.selection = nil
	case !f.Labels.Contains(e.X, e.Y):
		v.selection = &place
	case v.target.Y.Scale < ReadableRow:
		v.Reveal(place, now)
	default:
		w, _ := v.view.Locate(place)
		c := v.target
		v.selection, c.X.Origin = &place, w.Start-Padding/c.X.Scale
		v.glide(c, now)
	}
}
