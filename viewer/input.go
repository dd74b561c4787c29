package viewer

import (
	"math"
	"slices"
	"time"

	"stagelight/model/panel"
	"stagelight/viewer/camera"
)

// An Event is a DOM event, reduced to what matters. Positions are CSS pixels on the screen.
type Event struct {
	Type    string  `json:"type"` // down, move, up, cancel, double, wheel, key or command
	Pointer int     `json:"pointer"`
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	DX      float64 `json:"dx"` // of a wheel, in pixels
	DY      float64 `json:"dy"`
	Key     string  `json:"key"` // as KeyboardEvent.key, or the name of a command
	Mod     bool    `json:"mod"` // Ctrl or Command
	Shift   bool    `json:"shift"`
	Alt     bool    `json:"alt"`
}

// A Reply says what an event changed.
type Reply struct {
	Handled  bool         `json:"handled"`
	Redraw   bool         `json:"-"`
	Selected bool         `json:"selected"` // the selection changed
	Cursor   string       `json:"cursor"`   // a CSS cursor
	Tooltip  *panel.Panel `json:"tooltip"`
	// LabelWidth is where the divider was dragged to, or 0.
	LabelWidth float64 `json:"labelWidth"`
}

type pointer struct {
	id   int
	x, y float64
}

type dragKind int

const (
	dragNone  dragKind = iota
	dragClick          // pressed, and not moved far enough to pan
	dragPan
	dragDivider
	dragOverview
)

const (
	clickSlack   = 4 // pixels that a click may move
	dividerSlack = 4
)

// Handle applies an event.
func (v *Viewer) Handle(e Event, now time.Time) Reply {
	target, selection, labelWidth := v.target, v.selection, v.screen.LabelWidth
	reply := Reply{Handled: true}
	switch e.Type {
	case "down":
		v.press(e)
	case "move":
		if v.drag == dragNone {
			reply.Tooltip = v.tooltip(e)
		}
		v.move(e)
	case "up", "cancel":
		v.release(e, now)
	case "double":
		if v.layout().plot.Contains(e.X, e.Y) {
			v.glide(v.zoomed(v.target, doubling(e.Shift), e.X, e.Y), now)
		}
	case "wheel":
		v.wheel(e, now)
	case "key":
		reply.Handled = v.command(commandFor(e), now)
	case "command":
		reply.Handled = v.command(e.Key, now)
	}
	reply.Selected = v.selection != selection
	if v.screen.LabelWidth != labelWidth {
		reply.LabelWidth = v.screen.LabelWidth
	}
	reply.Redraw = v.target != target || reply.Selected || reply.LabelWidth != 0
	reply.Cursor = v.cursor(e)
	return reply
}

func doubling(out bool) float64 {
	if out {
		return 0.5
	}
	return 2
}

// dragAt returns what pressing at a point would begin.
func (v *Viewer) dragAt(x, y float64) dragKind {
	switch l := v.layout(); {
	case math.Abs(x-l.plot.X0) <= dividerSlack && y >= l.overview.Y1:
		return dragDivider
	case l.overview.Contains(x, y):
		return dragOverview
	}
	return dragClick
}

func (v *Viewer) cursor(e Event) string {
	drag := v.drag
	if drag == dragNone {
		drag = v.dragAt(e.X, e.Y)
	}
	return [...]string{dragPan: "grabbing", dragDivider: "col-resize", dragOverview: "pointer"}[drag]
}

func (v *Viewer) pick(f *Frame, e Event) (panel.Place, bool) {
	if e.Y < f.Plot.Y0 || v.dragAt(e.X, e.Y) != dragClick {
		return panel.Place{}, false
	}
	return v.view.Pick(f, e.X, e.Y)
}

func (v *Viewer) tooltip(e Event) *panel.Panel {
	f := v.frame()
	if place, ok := v.pick(f, e); ok {
		return new(v.view.Tooltip(f, place, e.X))
	}
	return nil
}

func (v *Viewer) press(e Event) {
	v.pointers = slices.DeleteFunc(v.pointers, func(p pointer) bool { return p.id == e.Pointer })
	if v.pointers = append(v.pointers, pointer{e.Pointer, e.X, e.Y}); len(v.pointers) > 1 {
		v.drag = dragPan
	} else if v.drag = v.dragAt(e.X, e.Y); v.drag == dragOverview {
		v.move(e)
	}
}

func (v *Viewer) move(e Event) {
	index := slices.IndexFunc(v.pointers, func(p pointer) bool { return p.id == e.Pointer })
	if index < 0 {
		return
	}
	before := v.pointers[index]
	dx, dy := e.X-before.x, e.Y-before.y
	if v.drag == dragClick {
		if math.Hypot(dx, dy) <= clickSlack {
			return
		}
		v.drag = dragPan
	}
	v.pointers[index] = pointer{e.Pointer, e.X, e.Y}
	switch {
	case v.drag == dragDivider:
		v.screen.LabelWidth = max(e.X, 2*dividerSlack)
	case v.drag == dragOverview:
		strip, b := v.layout().overview, v.view.Bounds()
		v.jump(v.centredOn(b.Start + (b.End-b.Start)*min(max((e.X-strip.X0)/strip.Width(), 0), 1)))
	case len(v.pointers) == 2:
		other := v.pointers[1-index]
		spread := max(math.Hypot(e.X-other.x, e.Y-other.y), 1) / max(math.Hypot(before.x-other.x, before.y-other.y), 1)
		v.jump(v.zoomed(v.limits().Pan(v.target, -dx/2, -dy/2), spread, (e.X+other.x)/2, (e.Y+other.y)/2))
	default:
		v.jump(v.limits().Pan(v.shown, -dx, -dy))
	}
}

func (v *Viewer) release(e Event, now time.Time) {
	if v.drag == dragClick && e.Type == "up" {
		v.click(e, now)
	}
	if v.pointers = slices.DeleteFunc(v.pointers, func(p pointer) bool { return p.id == e.Pointer }); len(v.pointers) == 0 {
		v.drag = dragNone
	}
}

// click selects. On a label it also brings the row's start to the left edge or,
// where rows are too small to have labels, goes to the row.
func (v *Viewer) click(e Event, now time.Time) {
	f := v.frame()
	place, ok := v.pick(f, e)
	switch {
	case !ok:
		v.selection = nil
	case !f.Labels.Contains(e.X, e.Y):
		v.selection = &place
	case v.target.Y.Scale < ReadableRow:
		v.Reveal(place, now)
	default:
		v.selection = &place
		c := v.target
		c.X.Origin = v.view.Locate(place).Start - Padding/c.X.Scale
		v.glide(c, now)
	}
}

// wheel tells a mouse's notches, which glide by fixed steps, from a trackpad's
// many small events, which are followed as they come.
func (v *Viewer) wheel(e Event, now time.Time) {
	const smallestNotch, usualNotch = 50, 110
	sideways := math.Abs(e.DX) > math.Abs(e.DY)
	delta := e.DY
	if sideways {
		delta = e.DX
	}
	notches, move := 0.0, v.jump
	if math.Abs(delta) >= smallestNotch {
		notches = math.Copysign(max(math.Round(math.Abs(delta)/usualNotch), 1), delta)
		move = func(c camera.Camera) { v.glide(c, now) }
	}
	amount := func(perNotch, perPixel float64) float64 {
		if notches != 0 {
			return notches * perNotch
		}
		return delta * perPixel
	}
	switch factor := math.Exp2(-amount(zoomStep, 1.0/70)); {
	case e.Mod:
		move(v.zoomed(v.target, factor, e.X, e.Y))
	case e.Alt:
		move(v.limits().Stretch(v.target, factor, max(e.X-v.layout().plot.X0, 0)))
	case sideways || e.Shift:
		move(v.limits().Pan(v.target, amount(sideStep, 1), 0))
	default:
		move(v.scrolled(amount(rowStep, 1), true))
	}
}
