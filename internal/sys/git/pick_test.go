package git_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/sys/git/gittest"
)

func TestPick(t *testing.T) {
	for name, c := range map[string]struct{ onto, work, conflicts, file, holds string }{
		"other lines":    {"sed -i.bak s/^1$/one/ a; rm a.bak", "sed -i.bak s/^9$/nine/ a; rm a.bak", "[]", "a", "one\n2\n3\n4\n5\n6\n7\n8\nnine"},
		"a renamed file": {"git mv a b", "echo 10 >> a", "[]", "b", "9\n10"},
		"the same line":  {"echo x >> a", "echo y >> a", "[a]", "a", "<<<<<<< the newer base\nx\n=======\ny\n>>>>>>> this task"},
		"a deleted file": {"echo x >> a", "rm a", "[a]", "a", "9\nx"},
		"a binary file":  {`printf 'base\0' > a`, `printf 'work\0' > a`, "[a]", "a", "base"},
	} {
		t.Run(name, func(t *testing.T) {
			r := gittest.New(t)
			from := r.Sh("seq 9 > a; touch keep; commit; git rev-parse HEAD")
			to := r.Sh("git checkout -q -b work; " + c.work + "; commit; git rev-parse HEAD")
			onto := r.Sh("git checkout -q main; " + c.onto + "; commit; echo mine > keep; git rev-parse HEAD")
			tree, conflicts, err := r.Pick(t.Context(), onto, from, to)
			if err != nil || fmt.Sprint(conflicts) != c.conflicts {
				t.Fatalf("got %v, %v", conflicts, err)
			}
			if got := r.Sh("git cat-file -p " + tree + ":" + c.file + "; git cat-file -p " + tree + ":keep"); !strings.Contains(got, c.holds) || strings.Contains(got, "mine") {
				t.Errorf("the file holds %q", got)
			}
			if status := r.Sh("git status --porcelain"); status != "M keep" {
				t.Errorf("the checkout has %q", status)
			}
		})
	}
}

func TestAGitThatIsTooOldIsNamedWithTheFix(t *testing.T) {
	r := gittest.New(t)
	if err := r.CheckVersion(t.Context()); err != nil {
		t.Fatal(err)
	}
	r.Sh(`printf '#!/bin/sh\necho git version 2.25.1\n' > git; chmod +x git`)
	t.Setenv("PATH", r.Path+string(filepath.ListSeparator)+os.Getenv("PATH"))
	if err := r.CheckVersion(t.Context()); fmt.Sprint(err) != "git version 2.25.1 is too old; install git 2.31 or later" {
		t.Errorf("got %v", err)
	}
}
