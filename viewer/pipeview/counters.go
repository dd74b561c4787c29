package pipeview

import (
	"slices"
	"sort"
	"strconv"

	"stagelight/model/analysis"
	"stagelight/model/analysis/workbench"
	"stagelight/viewer"
	"stagelight/viewer/scene"
)

const counterHeight = 28

// SetCounters says what is shown under the ruler.
func (v *View) SetCounters(c workbench.Counters) { v.counters, v.meter = c, analysis.Meter{} }

func (v *View) counterNames() []string {
	switch c := v.counters; {
	case !c.Shown:
		return nil
	case c.Stage == analysis.NoStage:
		return []string{"IPC", "in flight"}
	default:
		return []string{"IPC", "in flight", "in " + v.trace.StageName(c.Stage)}
	}
}

// series returns the counters of the cycles on screen: exact where those have few
// rows, and else from the columns that were measured over the whole trace.
func (v *View) series(f *viewer.Frame) analysis.Series {
	const mostRows, columnWidth = 4000, 3
	from, to := max(v.cycle(f.Time(f.Plot.X0)), v.trace.Start), min(v.cycle(f.Time(f.Plot.X1))+1, v.trace.End)
	if to <= from {
		return analysis.Series{}
	}
	columns := max(int(float64(to-from)*f.Camera.X.Scale/columnWidth), 1)
	if v.trace.RowAt(to)-v.trace.RowAt(from) <= mostRows {
		s, _ := v.meter.Counters(v.trace, v.counters.Stage, from, to, columns, nil) // only a progress function can fail it
		return s
	}
	whole := &v.counters.Whole
	after := func(cycle int64) int {
		return sort.Search(len(whole.IPC), func(i int) bool { return whole.Edges[i] >= cycle })
	}
	first, last := max(after(from)-1, 0), after(to)
	stride := (last-first)/columns + 1
	first -= first % stride
	means := func(values []float64) (means []float64) {
		for part := range slices.Chunk(values[min(first, len(values)):min(last, len(values))], stride) {
			sum := 0.0
			for _, value := range part {
				sum += value
			}
			means = append(means, sum/float64(len(part)))
		}
		return means
	}
	s := analysis.Series{IPC: means(whole.IPC), InFlight: means(whole.InFlight), Occupancy: means(whole.Occupancy)}
	for i := first; i < last; i += stride {
		s.Edges = append(s.Edges, whole.Edges[i])
	}
	s.Edges = append(s.Edges, whole.Edges[last])
	return s
}

func (v *View) drawCounters(f *viewer.Frame) {
	names := v.counterNames()
	if names == nil {
		return
	}
	s, bars, captions := v.series(f), f.Scene.Layer(f.Band), f.Scene.Layer(f.Beside(f.Band))
	for i, name := range names {
		values, bottom, peak := [...][]float64{s.IPC, s.InFlight, s.Occupancy}[i], f.Band.Y0+float64(i+1)*counterHeight-1, 0.0
		if len(values) > 0 {
			peak = slices.Max(values)
		}
		for column, value := range values {
			if value > 0 {
				bar := scene.Rect{X0: f.X(v.time(s.Edges[column])), Y0: bottom - (counterHeight-5)*value/peak, X1: f.X(v.time(s.Edges[column+1])), Y1: bottom}
				bars.Fill(bar, f.Theme.Category(i))
			}
		}
		captions.Text(viewer.Padding, f.Band.X0-viewer.Padding-2, bottom-counterHeight/2+1, scene.Right, captions.Font(viewer.SmallText), f.Theme.Dim,
			name+", up to "+strconv.FormatFloat(peak, 'f', 1, 64))
	}
}
