package app

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/workspace"
)

// changeBetween commits two sets of files in a new repository.
func changeBetween(t *testing.T, before, after map[string]string) change {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("it needs git")
	}
	w := workspace.Open(home.Dir(t.TempDir()), clock.System{})
	t.Cleanup(w.Close)
	repo := landing.In(w, t.TempDir())
	git := func(args ...string) string {
		out, err := repo.Unnamed().Run(t.Context(), append([]string{"-c", "core.autocrlf=false"}, args...)...)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	git("init", "-q")
	commit := func(files map[string]string) string {
		git("rm", "-rfq", "--ignore-unmatch", ".")
		for name, content := range files {
			path := filepath.Join(repo.Path, name)
			err := os.WriteFile(path, []byte(content), 0o600)
			if target, isLink := strings.CutPrefix(content, "link to "); isLink {
				err = errors.Join(err, os.Remove(path), os.Symlink(target, path))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		git("add", "-A")
		return git("commit-tree", "-m", "test", git("write-tree"))
	}
	return recordedChange(w, events.Exit{Repo: repo.Path, Change: &events.Change{From: commit(before), To: commit(after)}})
}

// linesOf returns the first part of each file, by its path.
func linesOf(t *testing.T, c change) map[string]string {
	files, err := c.files(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	c.readPart(t.Context(), files, 1)
	shown := map[string]string{}
	for _, file := range files {
		shown[file.Path] = ""
		for _, line := range file.Part.Lines {
			if line.Kind != LineHunk {
				shown[file.Path] += fmt.Sprintf("%c%d %s%s|", line.Kind[0], line.Number, line.Text, map[bool]string{true: "$"}[line.NoNewline])
			}
		}
	}
	return shown
}

func TestADiffShowsEachLineOfAFileOfAnyName(t *testing.T) {
	names := map[string]string{"with space": "", "日本語.txt": "", "-dash": "", "[a]": "", "a": ""}
	if runtime.GOOS != "windows" {
		names["quote\"d"], names["new\nline"], names["tab\tbed"], names[":(glob)*"], names["ends "] = "", "new<U+000A>line", "", "", ""
	}
	before, after := map[string]string{}, map[string]string{}
	for name := range names {
		before[name], after[name] = "one\ntwo\n", "one\n2\n"
	}
	got := linesOf(t, changeBetween(t, before, after))
	for name, shown := range names {
		if shown == "" {
			shown = name
		}
		if got[shown] != "c1 one|r2 two|a2 2|" {
			t.Errorf("%q: got %q", name, got[shown])
		}
	}
}

func TestADiffHidesNoLineButASecret(t *testing.T) {
	key := "-----BEGIN RSA PRIVATE KEY-----\n" + strings.Repeat("MIIEowIBAAKCAQEA", 4) + "\n"
	long := strings.Repeat("same\n", 3) + "last\n"
	cases := map[string][3]string{
		"looks like a header": {"-- a\n", "++ b\n@@ -1 +1 @@\ndiff --git a/x b/x\n", "r1 -- a|a1 ++ b|a2 @@ -1 +1 @@|a3 diff --git a/x b/x|"},
		"gains a newline":     {"x", "x\n", "r1 x$|a1 x|"},
		"loses a newline":     {"y\n", "y", "r1 y|a1 y$|"},
		"windows":             {"1\r\n\r\n", "2\r\n\r\n", "r1 1|a1 2|c2 |"},
		"gains a return":      {"z\n", "z\r\n", "r1 z|a1 z<U+000D>|"},
		"windows, unended":    {"3\r\nend", "4\r\nend", "r1 3|a1 4|c2 end$|"},
		"mixed key":           {"", "a\n" + strings.ReplaceAll(key, "\n", "\r\n"), "a3 [masked]|"},
		"controls":            {"", "a\x1b[2Kb\rc\u202e\n", "a1 a<U+001B>[2Kb<U+000D>c<U+202E>|"},
		"shift-jis":           {"", "\x93\xfa\x96\x7b\x8c\xea\x82\xcc\x95\xb6\n", "a1 日本語の文|"},
		"key":                 {"", key, "a2 [masked]|"},
	}
	if runtime.GOOS != "windows" {
		cases["becomes a link"] = [3]string{"text\n", "link to elsewhere", "r1 text|a1 elsewhere$|"}
	}
	before, after := map[string]string{"removed": "bye\n", "old": long, "binary": "\x00"}, map[string]string{"renamed": long + "more\n", "binary": "\x00\x01"}
	for name, c := range cases {
		before[name], after[name] = c[0], c[1]
	}
	cases["removed"], cases["renamed"], cases["binary"] = [3]string{2: "r1 bye|"}, [3]string{2: "c2 same|c3 same|c4 last|a5 more|"}, [3]string{}
	got := linesOf(t, changeBetween(t, before, after))
	for name, c := range cases {
		if got[name] != c[2] && (!strings.HasSuffix(name, "key") || !strings.HasSuffix(got[name], c[2])) {
			t.Errorf("%s: got %q, want %q", name, got[name], c[2])
		}
	}
}

func TestAPatchOverTheLimitIsNotShownInPart(t *testing.T) {
	got := linesOf(t, changeBetween(t, nil, map[string]string{"a": "small\n", "b": strings.Repeat(strings.Repeat("x", 1023)+"\n", maxPatch>>10+1)}))
	if got["a"] != "a1 small|" || got["b"] != "" {
		t.Errorf("got %.200q", got)
	}
}
