package pimgen

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"stagelight/model/pim"
	"stagelight/model/pim/timing"
	pimfile "stagelight/parse/pim"
)

func TestNetworkHasItsBottleneck(t *testing.T) {
	program := Network(48, 1)
	run := timing.Simulate(program, pim.Preset(), timing.Options{})
	if run.Deadlock != nil || run.FindingCount > 0 || len(program.Cores) != 12 {
		t.Fatalf("deadlock %v, findings %v", run.Deadlock, run.Findings)
	}
	if first := run.CriticalPath().ByCore[0]; first.Key != Bottleneck || first.Time < 0.8*run.End {
		t.Errorf("%+v of %v ns", first, run.End)
	}
	if !reflect.DeepEqual(program, Network(48, 1)) || reflect.DeepEqual(program, Network(48, 2)) {
		t.Error("the seed does not decide the program")
	}
}

func TestDeadlockHasCycleVictimAndBystander(t *testing.T) {
	d := timing.Simulate(Deadlock(1), pim.Preset(), timing.Options{}).Deadlock
	if d == nil || len(d.Cycles) != 1 || len(d.Cycles[0]) != 3 || len(d.Stranded) > 0 || len(d.Victims) != 1 || d.Victims[0].At.Core != 3 {
		t.Errorf("%+v", d)
	}
}

func TestEveryFormReadsBack(t *testing.T) {
	want := Network(200, 1) // enough for a core to fill more than one block of the reader
	for _, form := range []Form{Binary, JSON, ""} {
		var loader pimfile.Loader
		add := func(name string, data []byte) error {
			if !pimfile.Claims(name, data) {
				t.Errorf("%s is not claimed", name)
			}
			return loader.Add(name, bytes.NewReader(data))
		}
		data, err := SingleFile(want)
		if form != "" {
			err = Folder(want, form, add)
		} else if err == nil {
			err = add("network.json", data)
		}
		if err != nil {
			t.Fatal(err)
		}
		got, err := loader.Finish()
		if err != nil || got.Report.Count > 0 || got.Program.Raw || !slices.EqualFunc(got.Program.Cores, want.Cores, func(a, b pim.Core) bool {
			return a.ID == b.ID && slices.Equal(a.Code, b.Code) && slices.Equal(a.Groups, b.Groups)
		}) {
			t.Errorf("form %q differs (error: %v)", form, err)
		}
	}
}
