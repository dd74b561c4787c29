// Command pack builds everything in dist. It runs at the root of the repository.
package main

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const version = "0.1.0"

func main() {
	log.SetFlags(0)
	if err := pack("dist"); err != nil {
		log.Fatal("build failed: ", err)
	}
}

func pack(dist string) error {
	site := filepath.Join(dist, "site")
	if err := errors.Join(os.RemoveAll(site), os.MkdirAll(site, 0o755)); err != nil {
		return err
	}
	assets, err := buildAssets()
	if err != nil {
		return err
	}
	notices, err := collectNotices()
	if err != nil {
		return err
	}
	files, err := buildPages(assets, notices)
	if err != nil {
		return err
	}
	files["NOTICES.txt"], files["site/NOTICES.txt"] = notices, notices
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dist, name), data, 0o644); err != nil {
			return err
		}
	}
	command := "stagelight"
	if suffix, err := goTool(nil, "env", "GOEXE"); err == nil {
		command += suffix
	}
	if _, err := goTool(nil, "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", filepath.Join(dist, command), "./cmd/stagelight"); err != nil {
		return err
	}
	return writeArchive(dist, "stagelight-"+version, command, "stagelight.html", "site", "NOTICES.txt")
}

var wasmEnv = []string{"GOOS=js", "GOARCH=wasm"}

// goTool runs the go command and returns what it prints.
func goTool(env []string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}
