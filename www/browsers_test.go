package www_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"

	"stagelight/parse/parsetest"
	"stagelight/www/browser"
	"stagelight/www/samples"
)

type driven struct {
	*browser.Driver
	t *testing.T
}

func (f driven) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f driven) visit(url string) {
	f.t.Helper()
	f.must(f.Send("Navigate", map[string]any{"url": url}, nil))
}

// want waits for the page, and then for a condition.
func (f driven) want(condition string) {
	f.t.Helper()
	var problem string
	f.must(f.Eval(fmt.Sprintf(`(async () => {
		for (let i = 0; i < 600; i++) {
			await window.stagelight?.idle();
			if (%s) return "";
			await new Promise((done) => setTimeout(done, 50));
		}
		return "not so: " + document.getElementById("messages")?.innerText;
	})()`, condition), &problem))
	if problem != "" {
		f.t.Fatal(condition, " is ", problem)
	}
}

func (f driven) wantSummaryOf(path string) {
	f.t.Helper()
	var got, want map[string]any
	f.want(`document.documentElement.dataset.state === "ready"`)
	f.must(errors.Join(f.Eval("window.stagelight.summary()", &got), json.Unmarshal(command(f.t, "stats", "--json", path), &want)))
	if !reflect.DeepEqual(got, want) {
		f.t.Errorf("%s: the page says %v, the command %v", path, got, want)
	}
}

func (f driven) wantPicture(what string) {
	f.t.Helper()
	data, err := f.Screenshot()
	f.must(err)
	picture, err := png.Decode(bytes.NewReader(data))
	if f.must(err); colours(picture, image.Rect(200, 100, 1000, 700)) < 12 {
		f.t.Errorf("%s is not drawn", what)
	}
}

func (f driven) act(kind string, actions ...map[string]any) {
	f.t.Helper()
	f.must(f.Send("PerformActions", map[string]any{"actions": []any{map[string]any{"type": kind, "id": kind, "actions": actions}}}, nil))
}

func TestTheMainPathsInFirefox(t *testing.T) { mainPaths(t, browser.LaunchFirefox) }

func TestTheMainPathsInWebKit(t *testing.T) { mainPaths(t, browser.LaunchWebKit) }

func mainPaths(t *testing.T, launch func(profile string) (*browser.Driver, error)) {
	profile, err := os.MkdirTemp("", "profile") // its helpers may still be writing there when the test ends
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	driver, err := launch(profile)
	if errors.Is(err, browser.ErrMissing) {
		t.Skip(err)
	}
	f := driven{driver, t}
	f.must(err)
	defer f.Close()

	f.visit(browser.FileURL(singleFile))
	for _, sample := range samples.All {
		path := writeSample(t, sample)
		f.must(f.Choose("#open-files", path))
		f.wantSummaryOf(path)
		f.wantPicture(sample.File)
		f.want(`document.querySelector(".tab .close")?.click() ?? document.documentElement.dataset.state === "empty"`)
	}

	log := gzipped(generated(t, 3<<20))
	path := parsetest.Write(t, "run.log.gz", log)
	f.must(f.Choose("#open-files", path))
	f.wantSummaryOf(path)
	f.act("wheel", map[string]any{"type": "scroll", "x": 700, "y": 400, "deltaX": 0, "deltaY": 110})
	f.want(`(await window.stagelight.getView()).firstRow > 0`)
	f.act("pointer", map[string]any{"type": "pointerMove", "x": 100, "y": 200}, map[string]any{"type": "pointerDown", "button": 0}, map[string]any{"type": "pointerUp", "button": 0})
	f.want(`document.getElementById("panel").innerText.includes("Simulator id")`)
	f.act("key", map[string]any{"type": "keyDown", "value": "h"}, map[string]any{"type": "keyUp", "value": "h"})
	f.want(`(await window.stagelight.link()).includes("view=filtered") && (await window.stagelight.search("lw")).count > 100`)
	f.want(`(await window.stagelight.export({ to: "png", range: "screen" })).size > 1e4`)

	var saved string
	f.must(f.Eval(`new Uint8Array(await (await window.stagelight.export({ to: "html" })).arrayBuffer()).toBase64()`, &saved))
	page, err := base64.StdEncoding.DecodeString(saved)
	f.must(err)
	f.visit(browser.FileURL(parsetest.Write(t, "saved.html", page)))
	f.wantSummaryOf(path)

	site := serve(t, map[string]http.HandlerFunc{
		"run.log.gz": answer(log), "doc.html": answer(hostPage("stagelight-embed.js", `<stagelight-view src="run.log.gz" height="800"></stagelight-view>`)),
	})
	f.visit(site.url("doc.html"))
	f.want(`window.heard[0]?.summary?.ops > 1000`)
	f.wantPicture("the embed")
	f.visit(site.url("index.html#src=run.log.gz&t=1200..1260"))
	f.want(`(await window.stagelight.getView()).start === 1200 && navigator.serviceWorker.controller`)
	site.Close()
	f.visit(site.url("?offline#sample=deadlock.pim.json"))
	f.want(`(await window.stagelight.summary()).format === "pim"`)
}
