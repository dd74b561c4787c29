package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|notice|copying)`)

// collectNotices returns our licence and those of all code that is linked into what we ship.
func collectNotices() ([]byte, error) {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}{{"\t"}}{{.Dir}}{{end}}{{end}}`
	browser, browserErr := goTool(wasmEnv, "list", "-deps", "-f", format, "./wasm/...")
	native, nativeErr := goTool(nil, "list", "-deps", "-f", format, "./cmd/...")
	root, rootErr := goTool(nil, "env", "GOROOT")
	if err := errors.Join(browserErr, nativeErr, rootErr); err != nil {
		return nil, err
	}
	modules := strings.Split(browser+"\n"+native, "\n")
	slices.Sort(modules)
	modules = append([]string{"Stagelight\t.", "Go\t" + root}, slices.Compact(modules)...)

	var notices bytes.Buffer
	for _, module := range modules {
		if name, dir, ok := strings.Cut(module, "\t"); ok {
			fmt.Fprintf(&notices, "%s\n%s\n\n", name, strings.Repeat("=", len(name)))
			if err := appendLicences(&notices, dir, name == "Go"); err != nil {
				return nil, err
			}
		}
	}
	return notices.Bytes(), nil
}

func appendLicences(notices *bytes.Buffer, dir string, isGo bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	before := notices.Len()
	for _, entry := range entries {
		if !entry.IsDir() && licenceFile.MatchString(entry.Name()) {
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return err
			}
			notices.Write(append(bytes.TrimSpace(text), "\n\n"...))
		}
	}
	switch {
	case notices.Len() > before:
	case isGo: // Some packagers move the file. Go's x/ modules, listed below, have the same licence.
		notices.WriteString("As golang.org/x/text, below.\n\n")
	default:
		return fmt.Errorf("%s holds no licence file", dir)
	}
	return nil
}
