package explain

import (
	"fmt"
	"slices"

	"stagelight/model"
	"stagelight/model/pim"
	"stagelight/model/pim/timing"
	"stagelight/model/timeline"
)

const coresPerGroup = 16

// The classes of span. Those of work are in the order of their [timing.Cause].
const (
	classUnknown = iota + int(timing.Dispatch-timing.MatrixWork)
	classWaiting
	classBlocked
)

var classes = []timeline.Class{
	{Name: "matrix"}, {Name: "vector"}, {Name: "local memory"}, {Name: "global memory"}, {Name: "network"},
	classUnknown: {Name: "no reference cost"},
	classWaiting: {Name: "waiting", Look: timeline.Waiting},
	classBlocked: {Name: "deadlocked", Look: timeline.Alarming},
}

// A timelineWriter draws a run.
type timelineWriter struct {
	*Document
	*timeline.Builder
	work   [256]int32 // the style of each op, plus one
	waits  [timing.NumCauses]int32
	causes map[pim.Ref]bool // of the deadlock
}

func (d *Document) publishTimeline(sink model.Sink) {
	marked := "critical path"
	if d.Stuck() {
		marked = ""
	}
	w := &timelineWriter{Document: d, causes: map[pim.Ref]bool{}, Builder: timeline.NewBuilder(sink, timeline.Header{
		Unit: "ns, modelled", Resolution: 0.001, End: d.drawnEnd(), Item: "instruction", Tracks: "cores", Marked: marked, Classes: classes,
	})}
	if d.Stuck() {
		w.addDeadlock()
	}
	critical := map[int32][]int{}
	for i := range d.path.Segments {
		// Only the ends of a stay on one core are needed.
		if s := d.path.Segments; i == 0 || s[i-1].Node.Core != s[i].Node.Core {
			critical[s[i].Node.Core] = append(critical[s[i].Node.Core], i, i)
		} else {
			stays := critical[s[i].Node.Core]
			stays[len(stays)-1] = i
		}
	}
	for group := range slices.Chunk(d.cores, coresPerGroup) {
		if name := coreName(group[0]); len(group) == 1 {
			w.Group(name)
		} else {
			w.Group(fmt.Sprintf("Cores %d–%d", slices.Min(group), slices.Max(group)))
		}
		for _, id := range group {
			w.Track(coreName(id), id)
			track := d.run.Track(id)
			for i := range track.Steps {
				w.addStep(track, i)
			}
			for stay := range slices.Chunk(critical[id], 2) {
				w.Mark(d.path.Segments[stay[0]].Start, d.path.Segments[stay[1]].End)
			}
		}
	}
	w.Close()
}

// drawnEnd leaves room after a deadlock, so that the last core to block is seen to.
func (d *Document) drawnEnd() float64 {
	if d.Stuck() {
		return d.run.End*1.2 + d.run.Arch.Period
	}
	return d.run.End
}

func (w *timelineWriter) workStyle(track *timing.Track, step *timing.Step) int32 {
	if style := w.work[step.Op]; style != 0 && step.Op != pim.Named {
		return style - 1
	}
	class := int(timing.Work(step.Op) - timing.MatrixWork)
	if !step.Op.HasReferenceCost() {
		class = classUnknown
	}
	w.work[step.Op] = w.Style(track.Core.Name(step.PC), class) + 1
	return w.work[step.Op] - 1
}

func (w *timelineWriter) addWait(lane int, wait *timing.Wait, pc int32) {
	if w.waits[wait.Cause] == 0 {
		w.waits[wait.Cause] = w.Style("waits: "+wait.Cause.String(), classWaiting) + 1
	}
	w.Add(lane, wait.Start, wait.End, w.waits[wait.Cause]-1, pc)
}

func (w *timelineWriter) addStep(track *timing.Track, i int) {
	step, waits := &track.Steps[i], track.WaitsOf(i)
	from, end := step.Issue, step.End
	if step.Blocked {
		end = w.drawnEnd()
	}
	var lane int
	if hold, held := track.Hold(i); held && hold.End > hold.Start {
		lane = w.Reserve(hold.Start, end)
		w.addWait(lane, &hold, step.PC)
	} else {
		lane = w.Reserve(from, end)
	}
	work := w.workStyle(track, step)
	for j := range waits {
		wait := &waits[j]
		if wait.Start > from {
			w.Add(lane, from, wait.Start, work, step.PC)
		}
		if from = wait.Start; !step.Blocked || j < len(waits)-1 {
			w.addWait(lane, wait, step.PC)
			from = wait.End
		}
	}
	if step.Blocked {
		class := classWaiting
		if w.causes[track.Ref(i)] {
			class = classBlocked
		}
		work = w.Style(track.Core.Name(step.PC)+" never ends", class)
	}
	w.Add(lane, from, end, work, step.PC)
	if (step.Op == pim.Send || step.Op == pim.Sync) && step.Peer != pim.NoRef && !step.Blocked {
		w.Flow(timeline.Flow{
			From: timeline.End{Time: step.End, Key: track.Core.ID, Item: step.PC},
			To:   timeline.End{Time: w.arrival(step.Peer, step.End), Key: step.Peer.Core, Item: step.Peer.PC},
		})
	}
}

// arrival returns when a recv or wait ends, and no time before the message was sent.
func (w *timelineWriter) arrival(at pim.Ref, sent float64) float64 {
	track := w.run.Track(at.Core)
	i, _ := track.Find(at.PC)
	return max(track.Steps[i].End, sent)
}

// addDeadlock adds an arrow from each cause to what it waits for, side by side in the room after the end.
func (w *timelineWriter) addDeadlock() {
	causes := slices.Concat(append(slices.Clone(w.run.Deadlock.Cycles), w.run.Deadlock.Stranded)...)
	for i, blocked := range causes {
		w.causes[blocked.At] = true
		time := w.run.End + (w.drawnEnd()-w.run.End)*float64(i+1)/float64(len(causes)+1)
		for _, other := range blocked.WaitsFor {
			w.Flow(timeline.Flow{
				From: timeline.End{Time: time, Key: blocked.At.Core, Item: blocked.At.PC},
				To:   timeline.End{Time: time, Key: other.Core, Item: other.PC}, Alarming: true,
			})
		}
	}
}
