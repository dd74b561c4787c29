package www_test

import (
	"image"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"stagelight/parse/parsetest"
)

// clickSchedule clicks a time in a row, all of which are on screen.
func (p *page) clickSchedule(time, row float64) {
	p.t.Helper()
	const labels, top = 151, plotTop + 22
	v, size := p.view(), eval[[2]float64](p, `(({ right, bottom }) => [right, bottom])(document.getElementById("stage").getBoundingClientRect())`)
	x, y := labels+(time-v.Start)/(v.End-v.Start)*(size[0]-labels), top+(row+0.5)/v.Rows*(size[1]-top)
	p.drag(x, y, x, y)
}

func (p *page) wantEnd(end float64) {
	p.t.Helper()
	if s, v := p.summary(), p.view(); s["end_time"] != end || v.End < end {
		p.t.Errorf("%v is shown up to %v, want the end at %v; %s", s, v.End, end, p.text("#panel-error"))
	}
}

func TestScheduleIsDesignedFromNothing(t *testing.T) {
	p := newPage(t)
	p.click("button", "Design a schedule")
	p.until(`document.querySelector("[name=micro_num]") !== null`)
	p.idle()
	p.wantEnd(33)
	p.wantText("#panel", "0.3750 ideal")

	p.run(`document.querySelector("[name=block_time]").select()`)
	p.keys("1 1 2")
	p.wantText("#panel-error", "block_time has 3 numbers, but needs 4")
	p.wantEnd(33)
	p.keys(" 1")
	p.wantEnd(55)
	p.keys(strings.Repeat(kb.Backspace, 6))
	p.wantEnd(33)

	plain := colours(p.screenshot(), image.Rect(160, 140, 1100, 270))
	p.clickSchedule(11, 0)
	p.wantText("#panel", "B0 on stage 0", "idle for 6", "The path of micro-batch 0")
	if colours(p.screenshot(), image.Rect(160, 140, 1100, 270)) < plain+20 {
		t.Error("the micro-batch's path is not drawn")
	}
	p.clickSchedule(7, 0)
	p.wantText("#panel", "Stage 0 is idle", "needs B0 on stage 1")

	p.click("#panel-tabs button", "Ranking")
	p.set("gpipe", "1")
	p.wantState("ready", 2*5+9)
	p.click("#panel tr", "ZB-V")
	p.wantEnd(25.5)
	p.click("#panel-tabs button", "Design")
	p.set("time.0.2", "0.75")
	shared := blankPage(t)
	if shared.visit(p.link()); !reflect.DeepEqual(shared.summary(), p.summary()) || p.summary()["end_time"] == 25.5 {
		t.Errorf("the link to %v gives %v", p.summary(), shared.summary())
	}
	shared.wantState("ready", 2*5+9)
	_, file := p.download(func() {
		p.click("[data-action=export]", "")
		p.run(`((select) => { select.value = "design"; select.onchange(); })(document.getElementById("export-format"))`)
		p.click("#export-save", "")
	})
	p.wantCommandAgrees(parsetest.Write(t, "saved.json", file))

	p.set("method", "Interleaved (vpp2)")
	p.set("transfers", "both wait")
	p.click("#panel-tabs button", "Why it hangs")
	if p.wantText("#panel", "The cycle", "must meet"); p.summary()["error"] != "CausalCommError" {
		t.Errorf("the summary is %v", p.summary())
	}
}

func TestPyTorchScheduleIsReadThreeWaysAndCompared(t *testing.T) {
	// Both ranks send before they receive, in a file as a spreadsheet saves it.
	const rows = "\ufeff0F0;0SEND_F0;0F1;0SEND_F1;0RECV_B0;0B0;0RECV_B1;0B1;;\r\n1RECV_F0;1F0;1B0;1SEND_B0;1RECV_F1;1F1;1B1;1SEND_B1\r\n"
	p, path := newPage(t), parsetest.Write(t, "order.txt", []byte(rows))
	p.open(parsetest.Write(t, "config.json", []byte(`{"block_time": [1, 2], "micro_num": 2, "comm": false}`)))
	p.open(path)
	p.wantCommandAgrees(path)
	p.wantEnd(9)
	p.set("comm_time", "0.5")
	p.wantEnd(10)
	p.set("transfers", "receive waits")
	p.wantEnd(10.5)
	p.click("#panel-tabs button", "Compare")
	p.set("other", "1. config.json")
	p.wantText("#panel", "End time 10.5 15 -4.5")
	p.click("#panel-tabs button", "Design")
	p.set("transfers", "both wait")
	p.click("#panel-tabs button", "Why it hangs")
	p.wantText("#panel", "0SEND_F1 on rank 0 must meet 1RECV_F1 on rank 1")

	p.open(parsetest.Write(t, "wrong.csv", []byte("0F0,0B0\n1F1,1B0\n")))
	p.wantText("#panel", "1B0 has no forward before it", "row 1, column 1")
}

func TestRealSchedulesGiveWhatTheCommandGives(t *testing.T) {
	p, corpus := newPage(t), parsetest.Shared(t, "schedule", "corpus")
	for _, name := range []string{"sapp/07_vpp_3chunk_recompute_comm.json", "sapp/17_loop_comm_vpp_residue.json", "pytorch/zb1p_2rank_2stagep_comms_legacy.csv"} {
		p.open(filepath.Join(corpus, name))
		p.wantCommandAgrees(filepath.Join(corpus, name))
	}
}
