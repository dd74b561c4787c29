package viewer

import (
	"math"
	"time"

	"stagelight/model/panel"
	"stagelight/viewer/camera"
)

// An Event is a DOM event, reduced to what matters. Positions are CSS pixels on the screen.
type Event struct {
	Type    string  `json:"type"` // down, move, leave, up, cancel, double, wheel, key or command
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
	// Range has the times of the range that was just dragged over the ruler.
	Range *panel.Place `json:"range"`
	// LabelWidth is where the divider was dragged to, or 0.
	LabelWidth float64 `json:"labelWidth"`
}

// Handle applies an event.
func (v *Viewer) Handle(e Event, now time.Time) Reply {
	target, selection, labelWidth := v.target, v.selection, v.screen.LabelWidth
	reply := Reply{Handled: true}
	switch e.Type {
	case "down":
		v.press(e)
	case "move", "leave":
		if v.drag == dragNone {
			v.hover(e, &reply)
		}
		v.move(e, &reply)
	case "up", "cancel":
		v.release(e, now, &reply)
	case "double":
		if v.frame().Plot.Contains(e.X, e.Y) && !v.toggled {
			v.glide(v.closer(e), now)
		}
	case "wheel":
		v.wheel(e, now)
	case "key":
		reply.Handled = v.command(commandFor(e), now)
		reply.Redraw = reply.Handled
	case "command":
		reply.Handled, reply.Redraw = v.command(e.Key, now), true
	}
	reply.Selected = v.selection != selection
	if v.screen.LabelWidth != labelWidth {
		reply.LabelWidth = v.screen.LabelWidth
	}
	reply.Redraw = reply.Redraw || v.target != target || reply.Selected || reply.LabelWidth != 0
	reply.Cursor = v.cursor(e)
	return reply
}

// closer returns where a double click leads.
func (v *Viewer) closer(e Event) camera.Camera {
	if focuser, ok := v.view.(Focuser); ok && !e.Shift {
		if span, found := focuser.Focus(v.frame(), e.X, e.Y); found && span.End > span.Start {
			l := v.limits()
			l.X.Min, l.X.Max = span.Start, span.End
			return camera.Camera{X: l.Fit().X, Y: v.target.Y}
		}
	}
	return v.zoomed(v.target, doubling(e.Shift), e.X, e.Y)
}

func doubling(out bool) float64 {
	if out {
		return 0.5
	}
	return 2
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
	switch factor := math.Exp2(-amount(v.screen.zoomStep(), 1.0/70)); {
	case e.Mod:
		move(v.zoomed(v.target, factor, e.X, e.Y))
	case e.Alt:
		move(v.limits().Stretch(v.target, factor, max(e.X-v.frame().Plot.X0, 0)))
	case sideways || e.Shift:
		move(v.limits().Pan(v.target, amount(sideStep, 1), 0))
	default:
		move(v.scrolled(amount(rowStep, 1), true))
	}
}
