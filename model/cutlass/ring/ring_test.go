package ring

import (
	"flag"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

func TestWorkedExample(t *testing.T) {
	p := Params{Stages: 3, Lag: 1, Tiles: 8, Issue: 10, Latency: 600, Compute: 200}
	var acquire, done []float64
	for _, tile := range p.Run()[:7] {
		acquire, done = append(acquire, tile.Acquire), append(done, tile.Done)
	}
	if !slices.Equal(acquire, []float64{0, 10, 20, 800, 1000, 1400, 1600}) || !slices.Equal(done, []float64{800, 1000, 1200, 1600, 1800, 2200, 2400}) {
		t.Errorf("acquire %v, done %v", acquire, done)
	}
	if period, limit := p.Period(); period != 300 || limit != ByLag || p.Enough() != 4 {
		t.Errorf("period %v by limit %d, with %d stages enough", period, limit, p.Enough())
	}
}

func draw(t *rapid.T) Params {
	time := func(name string, least int) float64 { return float64(rapid.IntRange(least, 4000).Draw(t, name)) / 10 }
	p := Params{Stages: rapid.IntRange(1, 12).Draw(t, "stages"), Issue: time("issue", 0) / 4, Latency: 4 * time("latency", 0), Compute: time("compute", 1)}
	p.Lag = rapid.IntRange(0, p.Stages-1).Draw(t, "lag")
	return p
}

// However many tiles have run, they are within one lap of where the closed form puts them.
func TestRecurrenceKeepsToTheClosedForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := draw(t)
		p.Tiles = 20_000
		period, _ := p.Period()
		lap := float64(p.Stages)*period + p.Latency + p.Compute
		for k, tile := range p.Run() {
			if math.Abs(tile.Done-float64(k)*period) > lap*1.000001 {
				t.Fatalf("tile %d is done at %v, with a period of %v", k, tile.Done, period)
			}
		}
	})
}

func TestEnoughIsTheFewestStagesAtTheBestPeriod(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := draw(t)
		p.Stages = int(p.Enough())
		if _, limit := p.Period(); limit > ByIssue {
			t.Fatalf("%d stages do not hide the latency", p.Stages)
		}
		if p.Stages--; p.Stages > p.Lag {
			if _, limit := p.Period(); limit <= ByIssue {
				t.Fatalf("%d stages hide it too", p.Stages)
			}
		}
	})
}

func TestImpossibleParametersAreNamed(t *testing.T) {
	for want, change := range map[string]func(*Params){
		"deadlocks": func(p *Params) { p.Lag = 3 },
		"stages":    func(p *Params) { p.Stages = MaxStages + 1 },
		"tiles":     func(p *Params) { p.Tiles = 0 },
		"latency":   func(p *Params) { p.Latency = math.NaN() },
		"gap":       func(p *Params) { p.Issue = -1 },
		"compute":   func(p *Params) { p.Compute = 0 },
	} {
		p := Params{Stages: 3, Tiles: 1, Compute: 1}
		if change(&p); p.Check() == nil || !strings.Contains(p.Check().Error(), want) {
			t.Errorf("%+v: %v, want %q", p, p.Check(), want)
		}
	}
}
