// Package parsetest holds what the tests of several packages need to get at traces.
package parsetest

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"stagelight/model"
	"stagelight/model/pipeline"
)

// Shared returns a path in the folder of real traces beside the repository, and
// skips the test where there is no such folder.
func Shared(t testing.TB, parts ...string) string {
	t.Helper()
	_, self, _, _ := runtime.Caller(0)
	root := filepath.Join(self, "..", "..", "..", "..", "shared")
	if _, err := os.Stat(root); err != nil {
		t.Skip("no real traces: ../shared is absent")
	}
	return filepath.Join(append([]string{root}, parts...)...)
}

// Read returns the contents of a file.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Write puts a file into a folder of the test's and returns its path.
func Write(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// Kanata spells out a log that is written with | between lines and commas between fields.
func Kanata(short string) string {
	return "Kanata\t0004\n" + strings.NewReplacer("|", "\n", ",", "\t").Replace(short) + "\n"
}

// Trace returns the reading side of what a parser stored.
func Trace(stored *model.Memory) *pipeline.Trace {
	trace := pipeline.NewTrace(stored)
	for _, record := range stored.Records {
		trace.Apply(record.Data)
	}
	return trace
}
