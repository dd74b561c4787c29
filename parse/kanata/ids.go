package kanata

import (
	"maps"
	"slices"
	"sort"

	"stagelight/model/pipeline"
)

// golden spreads keys over a table's slots by multiplication.
const golden = 0x9e3779b97f4a7c15

// opIndex finds the latest op with a file id, however long ago it was created.
// Ids nearly always count up, which takes next to no memory.
type opIndex struct {
	slots  [4096]*pipeline.Op
	runs   []idRun       // ids that were the highest so far
	strays map[int64]int // all others; they override runs
}

// An idRun gives count consecutive ids to consecutive rows.
type idRun struct {
	id         int64
	row, count int32
}

// recent returns the op if it is at hand.
func (x *opIndex) recent(id int64) *pipeline.Op {
	if op := x.slots[uint64(id)*golden>>52]; op != nil && op.ID == id && !op.Sealed() {
		return op
	}
	return nil
}

// touch keeps an op at hand.
func (x *opIndex) touch(op *pipeline.Op) {
	if !op.Sealed() {
		x.slots[uint64(op.ID)*golden>>52] = op
	}
}

func (x *opIndex) add(op *pipeline.Op) {
	x.touch(op)
	if len(x.runs) > 0 {
		last := &x.runs[len(x.runs)-1]
		if highest := last.highest(); op.ID <= highest {
			if x.strays == nil {
				x.strays = map[int64]int{}
			}
			x.strays[op.ID] = op.Row
			return
		} else if op.ID == highest+1 && op.Row == int(last.row+last.count) {
			last.count++
			return
		}
	}
	x.runs = append(x.runs, idRun{op.ID, int32(op.Row), 1})
}

func (r *idRun) highest() int64 { return r.id + int64(r.count) - 1 }

// row returns the op's row, or [pipeline.NoRow].
func (x *opIndex) row(id int64) int {
	if len(x.runs) == 0 || id > x.runs[len(x.runs)-1].highest() {
		return pipeline.NoRow
	}
	if op := x.recent(id); op != nil {
		return op.Row
	}
	if row, ok := x.strays[id]; ok {
		return row
	}
	run := &x.runs[sort.Search(len(x.runs), func(i int) bool { return x.runs[i].highest() >= id })]
	if id < run.id {
		return pipeline.NoRow
	}
	return int(run.row) + int(id-run.id)
}

// pendingDeps holds, by producer id, the dependencies on ops that do not exist yet.
type pendingDeps map[int64][]pendingDep

type pendingDep struct {
	consumer int
	pipeline.Dependency
}

func (w *pendingDeps) add(consumer int, dep pipeline.Dependency) {
	if *w == nil {
		*w = pendingDeps{}
	}
	(*w)[dep.ID] = append((*w)[dep.ID], pendingDep{consumer, dep})
}

func (w *pendingDeps) resolve(trace *pipeline.Builder, id int64, row int) {
	if len(*w) == 0 {
		return
	}
	for _, wait := range (*w)[id] {
		wait.Row = row
		trace.Depend(trace.Recall(wait.consumer), wait.Dependency)
	}
	delete(*w, id)
}

// abandon records the dependencies whose producers never came.
func (w *pendingDeps) abandon(trace *pipeline.Builder) {
	for _, id := range slices.Sorted(maps.Keys(*w)) {
		w.resolve(trace, id, pipeline.NoRow)
	}
}
