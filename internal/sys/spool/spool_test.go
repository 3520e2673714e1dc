package spool

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEachMessageIsReadOnce(t *testing.T) {
	r := Reader{Path: filepath.Join(t.TempDir(), "gone", "a.progress")}
	next := func(err error, last bool, want ...string) {
		t.Helper()
		if got := r.Next(last); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %.100q, %v; want %.100q", got, err, want)
		}
	}
	next(nil, false)
	next(Append(r.Path, "two\nlines"), false, "two\nlines")
	next(Append(r.Path, "夜"), false, "夜")
	// The agent cleans the folder, and goes on with echo.
	next(os.WriteFile(r.Path, []byte("plain\r\nunended"), 0o600), false, "plain")
	next(nil, true, "unended")
	next(os.WriteFile(r.Path, []byte(strings.Repeat("x\n", 2*maxMessages)), 0o600), true, slices.Repeat([]string{"x"}, maxMessages-4)...)
}
