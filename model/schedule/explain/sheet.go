package explain

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"stagelight/model/panel"
	"stagelight/model/schedule"
)

// A sheet is a run as it is drawn. In its places, the row is a rank's key and the
// item counts the blocks of that rank; on a memory track it counts the steps.
type sheet struct {
	*schedule.Run
	name  string
	usage []schedule.Usage
	split *schedule.Bubbles  // once asked for
	path  []schedule.Segment // likewise

	cycle, victims []schedule.Wait // of a deadlock

	firstKey      int
	lefts, rights []float64 // where the blocks are drawn
}

// Each sheet has this many keys: those of its ranks, then those of their memory.
const keysPerSheet = 2 * schedule.MaxRanks

func newSheet(name string, design schedule.Design) *sheet {
	s := &sheet{Run: schedule.Simulate(design), name: name}
	s.usage, s.lefts, s.rights = s.Usage(), s.Starts, s.Ends
	if s.Failure != "" && s.Failure != schedule.Invalid {
		s.cycle, s.victims = s.Deadlock()
	}
	return s
}

func (s *sheet) bubbles() *schedule.Bubbles {
	if s.split == nil {
		s.split = new(s.Bubbles(s.usage))
	}
	return s.split
}

func (s *sheet) criticalPath() []schedule.Segment {
	if s.path == nil && s.Failure == "" {
		s.path = s.Chain(s.Last(), 0)
	}
	return s.path
}

// peak returns the rank that needs the most memory, and how much.
func (s *sheet) peak() (rank int, level float64) {
	for i, u := range s.usage {
		if u.Peak > level {
			rank, level = i, u.Peak
		}
	}
	return rank, level
}

func (s *sheet) overCap(level float64) bool {
	limit := s.Design.Values[schedule.MemoryCap].Float()
	return limit > 0 && level > limit*(1+1e-12)
}

// idle returns the time in which a rank neither computes nor transfers, without the dust of rounding.
func (s *sheet) idle(rank int) float64 {
	if idle := s.End - s.usage[rank].Compute - s.usage[rank].Transfer; idle > 1e-10*s.End {
		return idle
	}
	return 0
}

// place returns where a link to a block leads. A view zooms to suit the place, so that of a
// transfer is widened to show its neighbours; the details then select the block itself.
func (s *sheet) place(id schedule.ID) *panel.Place {
	p, rank := s.exactPlace(id), int(s.Blocks[id].Rank)
	usual := s.rights[s.First[rank+1]-1] / float64(2*s.Design.Chunks*s.Micros)
	if margin := (usual - (p.End - p.Start)) / 2; margin > 0 && !s.Blocks[id].Kind.Computes() {
		p.Start, p.End = p.Start-margin, p.End+margin
	}
	return p
}

func (s *sheet) exactPlace(id schedule.ID) *panel.Place {
	rank := int(s.Blocks[id].Rank)
	id, _ = s.Cell(id)
	return &panel.Place{Row: s.firstKey + rank, Item: int(id - s.First[rank]), Start: s.lefts[id], End: s.rights[id]}
}

// microBlocks returns the blocks of a micro-batch in the order in which its data flows.
func (s *sheet) microBlocks(micro int32) (blocks []schedule.ID) {
	add := func(stage int, kinds ...schedule.Kind) {
		for _, kind := range kinds {
			if id := s.Find(kind, stage, micro); id != schedule.None {
				blocks = append(blocks, id)
			}
		}
	}
	for stage := range s.Homes {
		add(stage, schedule.ReceiveForward, schedule.Forward, schedule.SendForward)
	}
	for stage := range slices.Backward(s.Homes) {
		add(stage, schedule.ReceiveBackward, schedule.Backward, schedule.SendBackward, schedule.Weight)
	}
	return blocks
}

// rankNoun is the word for a device in the tool that the schedule came from.
func rankNoun(d *schedule.Design) string {
	if d.Method == schedule.Written {
		return "rank"
	}
	return "stage"
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func (s *sheet) rankName(rank int) string { return rankNoun(&s.Design) + " " + strconv.Itoa(rank) }

func (s *sheet) rankOf(id schedule.ID) string { return s.rankName(int(s.Blocks[id].Rank)) }

var (
	shortNames = [schedule.NumKinds]string{"F", "B", "I", "W", "send F", "receive F", "send B", "receive B"}
	longNames  = [schedule.NumKinds]string{
		"forward", "backward", "input gradient", "weight gradient", "send activation", "receive activation", "send gradient", "receive gradient",
		"unshard", "reshard", "reduce gradients",
	}
)

func (s *sheet) hasLanes() bool { return s.Design.Chunks > 1 || s.Design.Method == schedule.DualPipe }

// appendName writes a block as the tool that it came from would.
func (s *sheet) appendName(dst []byte, id schedule.ID) []byte {
	b := &s.Blocks[id]
	if s.Design.Method == schedule.Written {
		return b.AppendAction(dst)
	}
	if dst = strconv.AppendInt(append(dst, shortNames[b.Kind]...), int64(b.Micro), 10); s.hasLanes() {
		dst = strconv.AppendInt(append(dst, " chunk "...), int64(b.Chunk), 10)
	}
	return dst
}

func (s *sheet) blockName(id schedule.ID) string { return string(s.appendName(nil, id)) }

// cellName names a block and those that overlap with it.
func (s *sheet) cellName(id schedule.ID) string {
	var names []string
	for part, end := s.Cell(id); part < end; part++ {
		names = append(names, s.blockName(part))
	}
	return strings.Join(names, " with ")
}

// describe names a block and its rank.
func (s *sheet) describe(id schedule.ID) string { return s.blockName(id) + " on " + s.rankOf(id) }

// outcome is the end time, or why there is none.
func (s *sheet) outcome() string {
	switch s.Failure {
	case "":
		return amount(s.End)
	case schedule.Invalid:
		return "invalid"
	}
	return "deadlock"
}

// timeRange returns the least and the most that the stages take for something.
func (s *sheet) timeRange(of func(*schedule.Costs) float64) string {
	least, most := math.Inf(1), 0.0
	for i := range s.Costs {
		least, most = min(least, of(&s.Costs[i])), max(most, of(&s.Costs[i]))
	}
	if amount(least) == amount(most) {
		return amount(most)
	}
	return amount(least) + "–" + amount(most)
}

func (s *sheet) costOf(kind schedule.Kind) string {
	return s.timeRange(func(c *schedule.Costs) float64 { return c.Time[kind] })
}

func (s *sheet) overlapCost() string {
	if s.Costs[0].Overlap == 0 {
		return "F+B"
	}
	return s.timeRange(func(c *schedule.Costs) float64 { return c.Overlap })
}
