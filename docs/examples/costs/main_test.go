package main

import (
	"go/build"
	"os"
	"strings"
	"testing"
)

func TestReport(t *testing.T) {
	home := t.TempDir()
	if err := os.CopyFS(home, os.DirFS("../../../cmd/ledger/testdata/v1/home")); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	const want = "2026-01-01  $0.42  3 attempts  complete\n2026-01-02  $0.00  0 attempts  not-fired\n2026-01-03  $0.00  0 attempts  deadline-cut\n"
	if err := report(t.Context(), home, &out); err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestItImportsNothingInternal(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if imports := strings.Join(pkg.Imports, " "); err != nil || strings.Contains(imports, "internal") {
		t.Errorf("it imports %s: %v", imports, err)
	}
}
