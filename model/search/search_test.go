package search_test

import (
	"errors"
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stagelight/model/search"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

func pattern(t *rapid.T, depth int) string {
	atoms := []string{"a", "b", "ab", "ba1", "é", "A", " ", `\n`, ".", `\d`, `\w`, "[^a]", `\pL`, "^", "$", `\A`, `\z`, `\b`, `\B`, "\ufffd", ""}
	if depth == 0 {
		return rapid.SampledFrom(atoms).Draw(t, "atom")
	}
	shape := rapid.SampledFrom([]string{"X", "XY", "XY", "(X|Y)", "(X)*", "(X)+Y", "(X)?", "(X){2,3}", "(?i:X)", "(?s:X)Y"}).Draw(t, "shape")
	return strings.NewReplacer("X", pattern(t, depth-1), "Y", pattern(t, depth-1)).Replace(shape)
}

func checkRows(t rapid.TB, pattern string, rows []string) {
	m, err := search.Compile(pattern)
	if err != nil {
		t.Fatal(err)
	}
	var want []int32
	reference := regexp.MustCompile("(?m)" + pattern)
	for i, row := range rows {
		matches := reference.MatchString(row)
		if matches {
			want = append(want, int32(i))
		}
		if m.Match([]byte(row)) != matches {
			t.Fatalf("%q on %q: want %v", pattern, row, matches)
		}
	}
	got, err := m.Rows(0, len(rows), func(dst []byte, row int) []byte { return append(dst, rows[row]...) }, func(float64) error { return nil })
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("%q: got %v, %v; want %v", pattern, got, err, want)
	}
}

func TestAgreesWithRegexp(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "b", "ab", "ba1", "A", "é", "É", " ", "\n", "1", "\xff", "\xc3"})
	row := rapid.Map(rapid.SliceOfN(piece, 0, 8), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(row, 10, 40).Draw(t, "rows")
		for depth := range 12 {
			checkRows(t, pattern(t, depth%4), rows)
		}
	})
}

func TestManyBlocksAndMoreStatesThanAreKept(t *testing.T) {
	random, rows := rand.New(rand.NewPCG(1, 2)), make([]string, 2000)
	for i := range rows {
		text := make([]byte, 60)
		for j := range text {
			text[j] = "ab"[random.IntN(2)]
		}
		rows[i] = string(text)
	}
	checkRows(t, `a[ab]{18}$`, rows)
	checkRows(t, `aaaaaaabbbbbb`, rows)
}

func TestIgnoresOnlyLinesThatCannotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, _ := search.Compile(pattern(t, 2))
		line := strconv.Itoa(rapid.Int().Draw(t, "number")) + " a"
		for _, rest := range []string{"\n", "\nab", "\nba1 é"} {
			if m.Ignores("# a") && m.Match([]byte(line+rest)) != m.Match([]byte(rest)) {
				t.Fatalf("%q matters before %q", line, rest)
			}
		}
	})
	if m, _ := search.Compile(`[q-z]{5}\d{3}`); !m.Ignores("#: s# (t0: r#)") {
		t.Error("a line without five letters is not ignored")
	}
}

func TestBadPatternIsExplained(t *testing.T) {
	_, err := search.Compile("lw a0, 0(sp")
	if err == nil || !strings.Contains(err.Error(), "missing closing ) in `lw a0, 0(sp`") {
		t.Errorf("got %v", err)
	}
}

func TestProgressStopsTheSearch(t *testing.T) {
	m, _ := search.Compile("x")
	stop := errors.New("stop")
	if _, err := m.Rows(0, 1e9, func(dst []byte, _ int) []byte { return dst }, func(float64) error { return stop }); !errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
}
