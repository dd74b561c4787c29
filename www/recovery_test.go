package www_test

import (
	"bytes"
	"testing"

	"stagelight/parse/parsetest"
)

// sabotage lets a test end the page's program, and have the next query crash its worker.
const sabotage = `
const post = Worker.prototype.postMessage;
Object.defineProperty(window, "Go", { configurable: true, set(Go) {
  Object.defineProperty(window, "Go", { value: class extends Go {
    run(instance) {
      window.stopViewer = () => (this.exited = true, this._resolveExitPromise());
      return super.run(instance);
    }
  } });
} });
Worker.prototype.postMessage = function (message, transfer) {
  if (!window.crashNext || message.query?.name !== "search") return post.call(this, message, transfer);
  window.crashNext = false;
  this.terminate();
  this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" }));
};`

func TestAProgramThatStopsLosesNoViewMarkerOrEdit(t *testing.T) {
	p := newPage(t, beforeLoad(sabotage))
	p.openLog("C=,0|I,0,0,0|C,1|R,0,0,0")
	p.open(parsetest.Write(t, "run.log", generated(t, 200<<10)))
	p.keys("h")
	p.run(`location.hash = "view=filtered&t=300..340&row=200&marks=310"`)
	before := p.link()

	p.run(`(window.crashNext = true, stagelight.search("lw").catch(() => {}))`)
	p.until(`document.getElementById("messages").innerText.includes("out of memory. It has been read again")`)
	if link := p.link(); link != before || eval[int](p, `(await stagelight.search("lw")).count`) == 0 {
		t.Errorf("after a worker's crash, %s became %s", before, link)
	}

	p.keys("\x1b")
	p.run(`location.hash = "view=filtered&t=100..140&row=50&marks=110"`)
	before = p.link()
	eval[int](p, `await new Promise((done) => setTimeout(() => done((stopViewer(), 0)), 300))`)
	p.until(`document.getElementById("messages").innerText.includes("started again, with all documents")`)
	p.idle()
	if link, picture := p.link(), p.screenshot(); link != before || colours(picture, picture.Bounds()) < 100 || eval[int](p, `document.querySelectorAll(".tab, canvas").length`) != 3 {
		t.Errorf("after the viewer's crash, %s became %s", before, link)
	}
}

// crashAtTheEnd makes a parser's last word a crash, while the sealer still has work to do.
const crashAtTheEnd = `void ((post) => Worker.prototype.postMessage = function (message, transfer) {
  if (message.type === "start") this.addEventListener("message", (event) => {
    if (!this.parses || event.data.type !== "done") return;
    event.stopImmediatePropagation();
    this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" }));
  });
  this.parses ||= message.type === "parse" && message.sources[0].name === "run.log";
  post.call(this, message, transfer);
})(Worker.prototype.postMessage)`

func TestAParserThatCrashesLosesNothingThatItHasRead(t *testing.T) {
	log := generated(t, 4<<20)
	p := newPage(t, beforeLoad(crashAtTheEnd))
	p.open(parsetest.Write(t, "run.log", log))
	p.wantText("#messages", "run.log: out of memory. All that was read before is shown.")
	p.wantState("error", bytes.Count(log, []byte("\nI\t")))
}
