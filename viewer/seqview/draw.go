package seqview

import (
	"math"
	"slices"
	"strconv"

	"stagelight/model/pim/sequence"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

// mostItems is how many items are drawn one by one. Beyond that, each lifeline shows how dense its own are.
const mostItems = 4000

// Draw implements [viewer.View].
func (v *View) Draw(f *viewer.Frame) {
	back, front := f.Scene.Layer(f.Plot), f.Scene.Layer(f.Plot)
	limit := func(column float64) int { return int(min(max(column, 0), float64(len(v.d.Lifelines)))) }
	first, last := limit(f.Time(f.Plot.X0)), limit(f.Time(f.Plot.X1)+1)
	v.drawLifelines(f, back, first, last)
	items := v.between(f.Row(f.Plot.Y0), f.Row(f.Plot.Y1))
	if len(items) > mostItems {
		v.drawDensity(f, back, first, last)
		items = nil
	}
	font := front.Font(min(f.Camera.Y.Scale*0.5, f.Camera.X.Scale/13, 16))
	for _, i := range items {
		if item := &v.d.Items[i]; item.Kind == sequence.Work {
			v.drawNote(f, front, font, item)
		} else {
			v.drawArrow(f, front, font, item)
		}
	}
	if f.Selection != nil {
		if w, found := v.Locate(*f.Selection); found {
			f.Scene.Layer(f.Plot).Outline(scene.Rect{X0: f.X(w.Start) - 2, Y0: f.Y(w.FirstRow) - 1, X1: f.X(w.End) + 2, Y1: f.Y(w.FirstRow+w.Rows) + 2}, 2, f.Theme.Accent)
		}
	}
}

func legible(f *viewer.Frame, font scene.Font) bool {
	return font.Width >= 4.5 && f.Camera.Y.Scale >= 14
}

func (v *View) drawLifelines(f *viewer.Frame, l *scene.Layer, first, last int) {
	heads := f.Scene.Layer(f.Ruler)
	font, width := heads.Font(viewer.SmallText), f.Camera.X.Scale
	half, step := min(width/10, 4), int(viewer.RoundStep(5*font.Width/width))
	for column := first; column < last; column++ {
		line, x := v.d.Lifelines[column], f.X(float64(column)+0.5)
		from, to := 0.0, v.Bounds().Rows
		l.Fill(scene.Rect{X0: x - 0.5, Y0: f.Y(from), X1: x + 0.5, Y1: f.Y(to)}, f.Theme.Border)
		if line.ActiveFrom != sequence.Edge {
			from = top(&v.d.Items[line.ActiveFrom]) + 0.8
		}
		if line.ActiveTo != sequence.Edge {
			to = top(&v.d.Items[line.ActiveTo]) + 0.8
		}
		l.Fill(scene.Rect{X0: x - half, Y0: f.Y(from), X1: x + half, Y1: f.Y(to)}, f.Theme.Good.Mix(f.Theme.Background, 0.7))
		name := strconv.Itoa(int(line.Core))
		if width > 10*font.Width {
			name = "Core " + name
		}
		if column%step == 0 {
			heads.Text(x-60, x+60, (f.Ruler.Y0+f.Ruler.Y1)/2, scene.Centre, font, f.Theme.Text, name)
		}
	}
}

func (v *View) drawNote(f *viewer.Frame, l *scene.Layer, font scene.Font, item *sequence.Item) {
	w, lines := v.window(item), v.d.Notes[item.Note].Lines
	inset := rows(sequence.NotePadding) / 5
	box := scene.Rect{X0: f.X(w.Start), Y0: f.Y(w.FirstRow + inset), X1: f.X(w.End), Y1: f.Y(w.FirstRow + w.Rows - inset)}
	if box.X1 < f.Plot.X0 || box.X0 > f.Plot.X1 {
		return
	}
	if l.Fill(box, f.Theme.Warn.Mix(f.Theme.Background, 0.82)); !legible(f, font) {
		return
	}
	widest := 0
	for _, line := range lines {
		widest = max(widest, scene.Cells(line))
	}
	x := box.X0 + max((box.Width()-float64(widest)*font.Width)/2, 2)
	for i, line := range lines {
		y := f.Y(w.FirstRow + rows(sequence.NotePadding)/2 + (float64(i)+0.5)*rows(sequence.NoteLineHeight))
		l.Text(x, box.X1, y, scene.Left, font, f.Theme.Text, line)
	}
}

func (v *View) drawArrow(f *viewer.Frame, l *scene.Layer, font scene.Font, item *sequence.Item) {
	from, to := v.sides(item)
	x0, x1, y := f.X(from), f.X(to), math.Floor(f.Y(top(item)+0.8))+0.5
	left, right := max(min(x0, x1), f.Plot.X0), min(max(x0, x1), f.Plot.X1)
	if left > right {
		return
	}
	ink := f.Theme.Dim
	if item.Kind != sequence.Arrow {
		ink = f.Theme.Bad
	}
	l.Fill(scene.Rect{X0: left, Y0: y - 0.5, X1: right, Y1: y + 0.5}, ink)
	if head := math.Copysign(min(f.Camera.Y.Scale/3, 8), x0-x1); f.Camera.Y.Scale >= 6 {
		l.Triangle(x1, y, x1+head, y-head*0.4, x1+head, y+head*0.4, ink)
	}
	if !legible(f, font) {
		return
	}
	text := string(item.AppendLabel(nil))
	if item.From.Column == sequence.Edge {
		text += " from core " + strconv.Itoa(int(item.From.Core))
	} else if item.To.Column == sequence.Edge {
		text += " to core " + strconv.Itoa(int(item.To.Core))
	}
	if item.Kind == sequence.Arrow {
		ink = f.Theme.Text
	}
	room := max(float64(len(text))*font.Width-(right-left), 0) / 2
	left = max(left-room, f.Plot.X0)
	l.Text(left, max(right+room, left+float64(len(text))*font.Width), f.Y(top(item)+0.42), scene.Centre, font, ink, text)
}

// drawDensity shades each lifeline by its items per band. A band with a single one is still seen.
func (v *View) drawDensity(f *viewer.Frame, l *scene.Layer, first, last int) {
	const band, shades = 5, 8
	rowsPerBand := band / f.Camera.Y.Scale
	for column := first; column < last; column++ {
		x0, x1, tops := f.X(float64(column)+0.12), f.X(float64(column)+0.88), v.tops[column]
		at, _ := slices.BinarySearch(tops, float32(f.Row(f.Plot.Y0)))
		for end := float32(f.Row(f.Plot.Y1)); at < len(tops) && tops[at] < end; {
			from := math.Floor(float64(tops[at])/rowsPerBand) * rowsPerBand
			count, _ := slices.BinarySearch(tops[at:min(at+int(rowsPerBand)+2, len(tops))], float32(from+rowsPerBand))
			at += max(count, 1)
			share := math.Ceil(math.Sqrt(min(float64(count)/rowsPerBand, 1))*shades) / shades
			l.Fill(scene.Rect{X0: x0, Y0: f.Y(from), X1: x1, Y1: f.Y(from + rowsPerBand)}, f.Theme.Background.Mix(f.Theme.Good, 0.2+0.8*share))
		}
	}
}

// DrawOverview implements [viewer.View]: the number of items on each lifeline.
func (v *View) DrawOverview(f *viewer.Frame, strip scene.Rect) {
	counts, peak := make([]float64, len(v.columns)), 0.0
	for i, items := range v.columns {
		counts[i], peak = float64(len(items)), max(peak, float64(len(items)))
	}
	f.Bars(strip, counts, peak, f.Theme.Good.Mix(f.Theme.Pane, 0.45))
	l := f.Scene.Layer(strip)
	l.Text(strip.X0, strip.X1-viewer.Padding, strip.Y0+8, scene.Right, l.Font(viewer.SmallText), f.Theme.Dim, "arrows and notes per core")
}
