// Command pack builds everything in dist. It runs at the root of the repository.
package main

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"stagelight/model"
)

const version = "0.3.0"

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
	command, err := buildCommand(dist)
	if err != nil {
		return err
	}
	return writeArchive(dist, "stagelight-"+version, command, "stagelight.html", "site", "NOTICES.txt")
}

// buildCommand builds the command with the single file inside it, and returns its name.
func buildCommand(dist string) (string, error) {
	suffix, suffixErr := goTool(nil, "env", "GOEXE")
	overlay, overlayErr := model.JSON(map[string]any{"Replace": map[string]string{"cmd/stagelight/viewer.html": filepath.Join(dist, "stagelight.html")}})
	overlayPath := filepath.Join(dist, ".overlay.json")
	defer os.Remove(overlayPath)
	if err := errors.Join(suffixErr, overlayErr, os.WriteFile(overlayPath, overlay, 0o644)); err != nil {
		return "", err
	}
	command := "stagelight" + suffix
	_, err := goTool([]string{"CGO_ENABLED=0"}, "build", "-trimpath", "-overlay", overlayPath, "-ldflags=-s -w -X main.version="+version,
		"-o", filepath.Join(dist, command), "./cmd/stagelight")
	return command, err
}

var wasmEnv = []string{"GOOS=js", "GOARCH=wasm"}

// goTool runs the go command and returns what it prints.
func goTool(env []string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}
