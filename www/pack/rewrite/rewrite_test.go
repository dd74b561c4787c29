package rewrite_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"stagelight/parse/parsetest"
	"stagelight/www/browser"
	"stagelight/www/pack/rewrite"
)

func goTool(t *testing.T, env []string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func packedSize(data []byte) int {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Len()
}

func TestRewrittenProgramBehavesLikeTheNativeOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "gym.wasm")
	goTool(t, []string{"GOOS=js", "GOARCH=wasm"}, "build", "-o", path, "./testdata/gym")
	original := parsetest.Read(t, path)
	module, err := rewrite.Module(original)
	if err != nil {
		t.Fatal(err)
	}
	// "local.set pc; br" is how the compiler ends a jump.
	if before, after := bytes.Count(original, []byte{0x21, 0, 0x0c}), bytes.Count(module, []byte{0x21, 0, 0x0c}); after > before/2 {
		t.Errorf("%d of %d jumps still set pc: has the compiler's output changed shape?", after, before)
	}
	// "call; return" follows each nil check.
	if finals := regexp.MustCompile(`(?s)\x41\x00\x10.{1,2}\x0f\x0b`).FindAll(module, -1); len(finals) < 1000 {
		t.Errorf("%d calls are known not to return: have the runtime's names changed?", len(finals))
	}
	if before, after := packedSize(original), packedSize(module); after > before*85/100 {
		t.Errorf("%d of %d bytes are left when compressed: have the linker's tables changed shape?", after, before)
	}

	tab, err := browser.Launch()
	if err != nil {
		t.Fatal(err)
	}
	defer tab.Close()
	support := parsetest.Read(t, filepath.Join(goTool(t, nil, "env", "GOROOT"), "lib", "wasm", "wasm_exec.js"))
	got, err := browser.Eval[string](tab, fmt.Sprintf(`(async () => { %s
		const go = new Go(), printed = [], bytes = Uint8Array.from(atob(%q), (c) => c.charCodeAt(0));
		console.log = (line) => printed.push(line);
		await go.run((await WebAssembly.instantiate(bytes, go.importObject)).instance);
		return printed.join();
	})()`, support, base64.StdEncoding.EncodeToString(module)))
	if want := goTool(t, nil, "run", "./testdata/gym"); err != nil || got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestBrokenModulesAreRefused(t *testing.T) {
	for _, module := range []string{"", "MZ", "\x00asm\x01\x00\x00\x00\x0a\x09\x01"} {
		if _, err := rewrite.Module([]byte(module)); err == nil {
			t.Errorf("%q is accepted", module)
		}
	}
}
