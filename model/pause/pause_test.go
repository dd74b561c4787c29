package pause_test

import (
	"testing"

	"stagelight/model/pause"
)

func TestOnlyTheAllowedWorkPauses(t *testing.T) {
	waits := 0
	steps := func() {
		for range 2560 {
			pause.Step()
		}
	}
	pause.Allow(func() {
		waits++
		steps()
		pause.Allow(func() {}, steps)
	}, steps)
	if steps(); waits < 10 || waits > 11 {
		t.Errorf("it paused %d times", waits)
	}
}
