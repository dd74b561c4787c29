package main

import (
	"strings"
	"testing"
)

func run(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	status = execute(args, strings.NewReader(""), &out, &errs)
	return out.String(), errs.String(), status
}
