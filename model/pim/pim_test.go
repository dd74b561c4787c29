package pim

import (
	"math"
	"slices"
	"testing"
)

func TestText(t *testing.T) {
	c := Core{Code: []Instr{
		{Op: Send, Rs1: 4, A: 3, D: 64}, {Op: Vrelu, Rd: 1, B: 2, C: 8, D: 16}, {Op: Lldi, D: 9}, {Op: Named}, {Op: 200, Flags: 1, C: -5},
	}}
	c.Extras.Add(2, "imm", "0.25")
	c.Extras.Add(3, "op", "vfoo")
	c.Extras.Add(3, "layer", `"conv1"`)
	for pc, want := range []string{
		"send rd=0 core=3 size=64 rs1=4",
		"vrelu rd=1 rs1=0 len=16 offset_select=2 offset_value=8",
		"lldi rd=0 len=9 imm=0.25",
		`vfoo layer="conv1"`,
		"opcode_200 rd=0 rs1=0 A=0 B=0 C=-5 D=0 flags=1",
	} {
		if got := c.Text(int32(pc)); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
	if got, want := c.Fields(2), []Field{{"rd", "0"}, {"len", "9"}, {"imm", "0.25"}}; !slices.Equal(got, want) {
		t.Errorf("%v, want %v", got, want)
	}
	line := make([]byte, 0, 100)
	if n := testing.AllocsPerRun(10, func() { c.AppendText(line, 1) }); n != 0 {
		t.Errorf("AppendText allocates %v times", n)
	}
}

func TestIndexWithGaps(t *testing.T) {
	p := Program{Cores: []Core{{ID: 0}, {ID: 2, Code: []Instr{{}}}, {ID: 70}}}
	for id, want := range map[int32]int{0: 0, 2: 1, 70: 2, 1: -1, -1: -1, 71: -1} {
		if got := p.Index(id); got != want {
			t.Errorf("Index(%d) = %d, want %d", id, got, want)
		}
	}
	if got := p.Used(); !slices.Equal(got, []int32{2}) {
		t.Errorf("used %v", got)
	}
}

func TestParameters(t *testing.T) {
	for _, p := range Parameters {
		arch := Preset()
		for _, bad := range []float64{p.Min - 1, p.Max + 1, math.NaN()} {
			if p.Set(&arch, bad, Edited) == nil || arch != Preset() {
				t.Errorf("%s took %v", p.Key, bad)
			}
		}
		value := p.Max
		if p.Default == value {
			value = p.Min
		}
		if err := p.Set(&arch, value, Edited); err != nil || FindParameter(p.Key) != p {
			t.Fatalf("%s: %v", p.Key, err)
		}
		for _, other := range Parameters {
			if changed := other.Get(&arch) != other.Default; changed != (other == p) || changed != (other.Source(&arch) == Edited) {
				t.Errorf("setting %s leaves %s at %v, %v", p.Key, other.Key, other.Get(&arch), other.Source(&arch))
			}
		}
	}
}

func TestLinkTimes(t *testing.T) {
	arch := Preset()
	if near, far, memory := arch.LinkTime(0, 8), arch.LinkTime(63, 0), arch.MemoryLinkTime(5); near != 4 || far != 56 || memory != 15 {
		t.Errorf("mesh: %v, %v, %v", near, far, memory)
	}
	arch.Network = &Network{Latency: map[Link]float64{{0, 8}: 7, {5, -10}: 100}}
	if there, back, memory := arch.LinkTime(0, 8), arch.LinkTime(8, 0), arch.MemoryLinkTime(5); there != 7 || back != 0 || memory != 100 {
		t.Errorf("table: %v, %v, %v", there, back, memory)
	}
}
