package o3pipeview_test

import (
	"fmt"
	"math/rand/v2"
	"sort"
	"strings"
	"testing"
)

// severalCPUs logs CPUs that run one loop, each at its own uneven pace, so that they overtake
// each other. Labels name the CPU. Every fifth op is squashed before it has any debug line, and
// each of the others reads the result of the last of them.
func severalCPUs(names []string, ops int, depsRecords bool) string {
	type event struct {
		tick int
		text string
	}
	var events []event
	random := rand.New(rand.NewPCG(1, 2))
	for core, name := range names {
		at := func(tick int, format string, args ...any) {
			events = append(events, event{tick, fmt.Sprintf(format+"\n", args...)})
		}
		tick, writer := 1000+core, 0
		for n := 1; n <= ops; n++ {
			tick += 10 * (1 + random.IntN(3))
			heading := fmt.Sprintf("@fetch:%d:0x%08x:0:%d:%s", tick, n%8*4, n, name)
			if (n+core)%5 == 0 {
				at(tick+50, "%s|@decode:0|@rename:0|@retire:0:store:0", heading)
				continue
			}
			retire := tick + 60 + 10*random.IntN(9)
			if depsRecords {
				at(tick+30, "@deps:%d:%d:%d,%d", core, n, 1_000_000+core, max(writer, 1))
			} else {
				at(tick+20, "%d: %s.rename: [tid:0] Processing instruction [sn:%d] with PC (%#x=>0x4).|"+
					"%[1]d: %[2]s.rename: Looking up integer arch reg 5, got phys reg %[5]d (integer)|"+
					"%[1]d: %[2]s.rename: Renaming arch reg 5 (integer) to physical reg %[3]d (%[3]d).|"+
					"%[1]d: %[6]s.fetch: Running stage.", tick+20, name, n, n%8*4, writer, names[(core+1)%len(names)])
				at(retire, "%d: %s.commit: Committing instruction with [sn:%d]|%[1]d: global: RegFile: of %[2]s", retire, name, n)
				at(retire+20, "%d: %s: Forgetting [sn:%d]", retire+20, name, n)
			}
			at(retire+10, "%s|@rename:%d|@dispatch:%d|@issue:%[3]d|@complete:%d|@retire:%d:store:0", heading, tick+20, tick+30, tick+40, retire)
			writer = n
		}
	}
	sort.SliceStable(events, func(i, j int) bool { return events[i].tick < events[j].tick })
	var text strings.Builder
	for _, e := range events {
		text.WriteString(e.text)
	}
	return spell(text.String())
}

func (l *loaded) cpu(row int) string {
	_, name, _ := strings.Cut(l.Label(row), " ")
	return name
}

func TestOpsGetTheirOwnCPUsLines(t *testing.T) {
	for _, names := range [][]string{{"system.cpu0", "system.cpu1", "system.cpu10"}, {"board.processor.cores0.core", "board.processor.cores1.core"}} {
		l := load(severalCPUs(names, 3000, false))
		if l.check(t); l.report.Count != 1 || l.totals.Dependencies != l.totals.Retired-len(names) {
			t.Fatalf("%d dependencies of %d ops, %v", l.totals.Dependencies, l.totals.Retired, l.report.Warnings)
		}
		for row := range l.Rows() {
			var notes string
			for _, note := range l.Text(row).Notes {
				notes += note + "\n"
			}
			own := strings.Count(notes, l.cpu(row)+".") + strings.Count(notes, l.cpu(row)+":") + strings.Count(notes, l.cpu(row)+"\n")
			if want := (len(l.Op(row).Stages) - 1) / 5 * 6; own != want || strings.Count(notes, "\n") != want {
				t.Fatalf("%s has the notes\n%s", l.row(row), notes)
			}
			for _, dep := range l.Op(row).Deps {
				if l.cpu(dep.Row) != l.cpu(row) {
					t.Fatalf("%s depends on %s", l.row(row), l.row(dep.Row))
				}
			}
		}
	}
}

func TestOpsGetTheirOwnCoresDeps(t *testing.T) {
	l := load(severalCPUs([]string{"1000000", "1000001"}, 3000, true))
	wrong, astray := 0, 0
	for row := range l.Rows() {
		if deps := l.Op(row).Deps; len(deps) != (len(l.Op(row).Stages)-1)/5*2 || len(deps) == 2 && fmt.Sprint(deps[0].ID) != l.cpu(row) {
			wrong++
		} else if len(deps) == 2 && l.cpu(deps[1].Row) != l.cpu(row) {
			astray++
		}
	}
	// With no tick in them, records that two cores log between the same two blocks are alike.
	if l.check(t); wrong > l.Rows()/100 || astray > wrong {
		t.Errorf("%d of %d ops have another core's records, and %d lead to its ops", wrong, l.Rows(), astray)
	}
}

// Core 1 runs some ticks behind core 0. Even ops read the two before them; odd ops have no records.
func TestDepsLeadToTheirOwnCore(t *testing.T) {
	for _, behind := range []int{0, 10, 90} {
		var text strings.Builder
		for n := 1; n <= 3000; n++ {
			for core := range 2 {
				tick := 1000 + 100*n + behind*core
				if n%2 == 0 && n > 2 {
					fmt.Fprintf(&text, "O3PipeView:deps:%d:%d:%d,%d\n", core, n, n-1, n-2)
				}
				text.WriteString(spell(fmt.Sprintf("@fetch:%d:0x4:0:%d:%d|@rename:%[1]d|@issue:%[4]d|@complete:%d|@retire:%d:store:0",
					tick, n, core, tick+200, tick+300, tick+300)))
			}
		}
		l := load(text.String())
		if l.totals.Dependencies != 2*2*1499 {
			t.Errorf("%d ticks behind: %d dependencies", behind, l.totals.Dependencies)
		}
		for row := range l.Rows() {
			for _, dep := range l.Op(row).Deps {
				if l.cpu(dep.Row) != l.cpu(row) || l.Op(dep.Row).ID != dep.ID {
					t.Fatalf("%d ticks behind: %s depends on %s", behind, l.row(row), l.row(dep.Row))
				}
			}
		}
	}
}

func TestLinesReachTheirOpThousandsOfOpsLater(t *testing.T) {
	const late = 15_000
	var text strings.Builder
	for n := 1; n <= 3*late; n++ {
		text.WriteString(block(n, 1000+10*n))
		fmt.Fprintf(&text, "%d: system.cpu.commit: Done with [sn:%d]\n", 1040+10*n, max(n-late, 1))
	}
	l := load(text.String())
	if notes := l.Text(2*late - 1).Notes; l.report.Count != 0 || !strings.Contains(fmt.Sprint(notes), "[sn:30000]") {
		t.Errorf("notes %v, warnings %v", notes, l.report.Warnings)
	}
}

func TestLinesLongAfterTheirOpAreReported(t *testing.T) {
	l := load(strings.Join(chain(0), "") + "999999: system.cpu.commit: Done with [sn:9]\n999999: system.cpu.fetch: Created [sn:99999]\n")
	if w := l.report.Warnings; len(w) != 1 || !strings.Contains(w[0].Reason, "debug lines about 1 op:") {
		t.Errorf("warnings %v", w)
	}
}
