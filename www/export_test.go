package www_test

import (
	"bytes"
	"encoding/base64"
	"image/png"
	"io"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"stagelight/parse/parsetest"
	"stagelight/parse/unpack"
	"stagelight/www/browser"
	"stagelight/www/samples"
)

// command runs the built command, and returns what it prints. A deadlock is no failure.
func command(t *testing.T, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("../dist/stagelight", args...)
	cmd.Stderr = &stderr
	out, _ := cmd.Output()
	if cmd.ProcessState.ExitCode() > 1 {
		t.Fatal(args, stderr.String())
	}
	return out
}

// blob returns the bytes that an expression promises.
func (p *page) blob(format string, args ...any) []byte {
	p.t.Helper()
	data, err := base64.StdEncoding.DecodeString(eval[string](p, "new Uint8Array(await (await ("+format+")).arrayBuffer()).toBase64()", args...))
	if err != nil {
		p.t.Fatal(err)
	}
	return data
}

// download returns the name and the bytes of the file that an action offers.
func (p *page) download(action func()) (string, []byte) {
	p.t.Helper()
	p.run(`(window.offered = undefined, HTMLAnchorElement.prototype.click = function () { window.offered = this; })`)
	action()
	p.until("window.offered !== undefined")
	return eval[string](p, "offered.download"), p.blob("fetch(offered.href)")
}

func writeSample(t *testing.T, s samples.Sample) string {
	var data bytes.Buffer
	if err := s.Write(&data); err != nil {
		t.Fatal(err)
	}
	return parsetest.Write(t, s.File, data.Bytes())
}

func TestEverySampleExportsAsTheCommandDoesAndKeepsItsViews(t *testing.T) {
	p := newPage(t)
	for _, sample := range samples.All {
		path := writeSample(t, sample)
		p.open(path)
		format := "jsonl"
		if p.summary()["format"] == "folded" { // it has no times
			format = "folded"
		}
		if strings.HasSuffix(path, ".futil") {
			p.wantCommandAgrees(path)
		} else if got, want := p.blob(`stagelight.export({ to: %q })`, format), command(t, "export", "--to", format, path); !bytes.Equal(got, want) || len(got) == 0 {
			t.Errorf("%s: the page writes %d bytes, the command %d", sample.File, len(got), len(want))
		}
		for view := range max(eval[int](p, `document.querySelectorAll("#views [aria-pressed]").length`), 1) {
			p.run(`document.querySelectorAll("#views [aria-pressed]")[%d]?.click()`, view)
			if svg := p.blob(`stagelight.export({ to: "svg", range: "screen" })`); !bytes.Contains(svg, []byte("</text>")) {
				t.Errorf("%s, view %d: the SVG has no text", sample.File, view)
			}
			before := p.view()
			p.run("location.hash = %q", p.link()[strings.Index(p.link(), "&")+1:])
			p.wantAt(before.Start, before.End, before.FirstRow)
		}
		p.click(".tab .close", "")
	}
}

func TestTheDialogSavesFiguresAndTables(t *testing.T) {
	p := newPage(t)
	p.openLog("C=,0|I,0,0,0|L,0,0,0x40: =1+1 </script> <F>|S,0,0,<F>|C,3|S,0,0,=X|C,3|R,0,0,0")
	choose := func(format string) func() {
		return func() {
			p.keys("e")
			p.run(`((select) => { select.value = %q; select.onchange(); })(document.getElementById("export-format"))`, format)
			p.click("#export-save", "")
		}
	}
	name, data := p.download(choose("png"))
	if picture, err := png.Decode(bytes.NewReader(data)); err != nil || name != "test.png" || picture.Bounds().Dx() != 2*browser.Width || colours(picture, picture.Bounds()) < 20 {
		t.Errorf("%s is no picture of the view: %v", name, err)
	}
	_, data = p.download(choose("svg"))
	if text := eval[string](p, `new DOMParser().parseFromString(%q, "image/svg+xml").documentElement.textContent`, data); !strings.Contains(text, "</script> <F>") {
		t.Errorf("the SVG reads %q", text)
	}
	p.keys("e")
	if got := eval[string](p, `[["part", "range"], ["range", "1..2"], ["format", "html"]].map(([id, value]) => {
		const field = Object.assign(document.getElementById("export-" + id), { value });
		return (field.onchange ?? field.oninput)(), document.getElementById("export-note").textContent;
	}).pop()`); !strings.Contains(got, "only the ops that touch cycles 1..2") {
		t.Errorf("after a change of format: %s", got)
	}
	p.click("#export .close", "")
	p.keys("i")
	p.click("#panel-tabs button", "Stages")
	if name, data = p.download(func() { p.click("#panel .save", "") }); !strings.HasSuffix(name, ".csv") || !bytes.Contains(data, []byte("\n'=X,")) {
		t.Errorf("%s holds %s", name, data)
	}
}

func TestASavedPageHoldsWhatItSaysAndNoMore(t *testing.T) {
	log := parsetest.Kanata("C=,0|I,0,0,0|L,0,0,early secret|S,0,0,Secret|C,5|R,0,0,0|C,5|I,1,1,0|L,1,0,</script> kept|S,1,0,F|W,1,0,0|C,5|R,1,1,0|C,5|I,2,2,0|L,2,0,late secret|C,1|R,2,2,0")
	site := serve(t, map[string]http.HandlerFunc{"run.log": answer(log)})
	path := parsetest.Write(t, "run.log", []byte(log))
	p := blankPage(t)
	p.visit(site.url("index.html#src=run.log&t=8..18&row=1"))
	byCommand := filepath.Join(t.TempDir(), "cut.html")
	command(t, "html", "--range", "8..18", "-o", byCommand, path)

	whole := blankPage(t)
	whole.visit(browser.FileURL(parsetest.Write(t, "whole.html", p.blob(`stagelight.export({ to: "html" })`))))
	whole.wantText("#messages", "This page holds all of run.log")
	if !eval[bool](whole, `stage.getBoundingClientRect().bottom <= document.querySelector(".message").getBoundingClientRect().top`) {
		t.Error("the notice covers rows")
	}
	whole.wantCommandAgrees(path)
	whole.wantAt(8, 18, 1)

	for _, cut := range []string{byCommand, parsetest.Write(t, "cut.html", whole.blob(`stagelight.export({ to: "html", range: "8 .. 1_8" })`))} {
		p.visit(browser.FileURL(cut))
		p.wantText("#messages", "1 op of run.log", "8..18")
		p.wantAt(8, 18, 0)
		text, _ := os.ReadFile(cut)
		_, piece, _ := bytes.Cut(text[bytes.LastIndex(text, []byte("<script")):], []byte(">"))
		piece, _, _ = bytes.Cut(piece, []byte("<"))
		unpacked, err := gunzip(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(piece)))
		if err != nil || !strings.Contains(unpacked, "</script> kept") || strings.Contains(strings.ToLower(unpacked), "secret") || strings.Contains(unpacked, "W\t") {
			t.Errorf("%s holds %q, %v", cut, unpacked, err)
		}
		if bytes.Contains(text, []byte(filepath.Dir(path))) {
			t.Errorf("%s names the folder of the trace", cut)
		}
	}
}

func TestASavedPageThatCannotBeCutOpensAtTheRange(t *testing.T) {
	p := newPage(t)
	p.visit(browser.FileURL(singleFile) + "#sample=design.schedule.json&view=nonesuch")
	p.wantText("#messages", `has no view "nonesuch"`)
	p.visit(browser.FileURL(parsetest.Write(t, "design.html", p.blob(`stagelight.export({ to: "html", range: "5..9" })`))))
	p.wantText("#messages", "This page holds all of")
	if v := p.view(); math.Abs(v.Start-5) > 0.01 || math.Abs(v.End-9) > 0.01 {
		t.Errorf("it opens at %+v", v)
	}
}

func gunzip(r io.Reader) (string, error) {
	stream, err := unpack.Stream(r)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(stream)
	return string(data), err
}
