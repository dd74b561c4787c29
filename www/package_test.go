package www_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"stagelight/parse/parsetest"
	"stagelight/www/browser"
)

func TestTheArchiveWorksWhereverItIsUnpacked(t *testing.T) {
	version := strings.Fields(string(command(t, "--version")))[2]
	archive, _ := filepath.Abs("../dist/stagelight-" + version + ".tar.gz")
	trace := parsetest.Write(t, "run.log", generated(t, 50<<10))
	script := exec.Command("sh", "-ec", `tar xzf "$0"; cd stagelight-*; test -s NOTICES.txt; test -s site/stagelight-embed.js; test -s stagelight.html
		./stagelight stats ../run.log; ./stagelight completion bash; ./stagelight export --to svg ../run.log
		gzip < ../run.log | ./stagelight html -o ../report.html -`, archive)
	script.Dir = filepath.Dir(trace)
	if out, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out[max(len(out)-500, 0):])
	}
	p := blankPage(t)
	p.visit(browser.FileURL(filepath.Join(script.Dir, "report.html")))
	p.wantCommandAgrees(trace)
}
