//go:build linux

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"nightledger.example/ledger/events"
)

const repositoryFiles = 20_000

// editFiles changes two source files and a test, and adds a file. It starts no process.
const editFiles = `echo "// $$" >> d1/f1.go; echo "// $$" >> d2/f2.go; echo "func TestN$$(t *testing.T) { t.Fatal() }" >> d1/f_test.go; echo new > d3/new$$.go`

func (b *bench) shell(dir, script string) {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, b.environ()
	run(cmd)
}

// repository makes a repository of small files, 100 to a folder.
func (b *bench) repository(files int) string {
	dir := filepath.Join(b.dir, "repo-"+events.NewID())
	for i := range files {
		folder := filepath.Join(dir, fmt.Sprint("d", i%max(4, files/100)))
		check(os.MkdirAll(folder, 0o700))
		check(os.WriteFile(filepath.Join(folder, fmt.Sprintf("f%d.go", i)), fmt.Appendf(nil, "package p\n\nconst N%d = 1\n", i), 0o600))
	}
	// The pause lets git trust the files' times, as it does in a repository that is not brand new.
	b.shell(dir, "touch d1/f_test.go; git init -q; git config user.name B; git config user.email b@example.com; git config gc.auto 0; git add -A; git commit -qm first; git gc -q; sleep 1; git status")
	return dir
}

// homeIn makes a home whose items work in a repository.
func (b *bench) homeIn(repo string, items int, more string) string {
	home := b.freshHome(items)
	check(os.WriteFile(filepath.Join(home, "ledger.toml"), fmt.Appendf(nil, "%s[night]\nworkdir = '%s'\n%s\n", plainSettings, repo, more), 0o600))
	return home
}

// largeRepository times a whole night, its start and its verdict included, and divides by its items.
func (b *bench) largeRepository() {
	const items = 5
	const commit = "git status; git add -A; git commit -qm change"
	repo, stub := b.repository(repositoryFiles), b.stub(editFiles+"; "+succeed)
	night := func(settings string) func() time.Duration {
		return func() time.Duration {
			defer b.shell(repo, "git add -A; git commit -q --allow-empty -m night")
			return b.timeNight(b.homeIn(repo, items, settings), stub) / items
		}
	}
	plain := func(script string) func() time.Duration {
		return func() time.Duration {
			return timed(func() { b.shell(repo, strings.Repeat("sh -ec '"+script+"'\n", items)) }) / items
		}
	}
	work := fmt.Sprintf("An item in a checkout of %d files", repositoryFiles)
	own, git := medianTimes(5, night(""), plain(editFiles+"; "+commit))
	b.ratio(work+", against `git status`, `git add -A` and `git commit`", own, git, 3)
	own, git = medianTimes(5, night("check = 'true'"), plain(editFiles+"; "+commit))
	b.ratio("The same with `night.check`", own, git, 3)
	own, git = medianTimes(1, night("worktree = true"), plain("git worktree add -q -b b$$ ../w$$; cd ../w$$; "+editFiles+"; "+commit))
	b.ratio("The same in a worktree, against those and `git worktree add`", own, git, 3)
}

// hugeChange measures the night's processes, git included.
func (b *bench) hugeChange() {
	const lines = "yes 'a line of ordinary text, with a token in it'"
	most := 0.0
	for _, c := range []struct{ settings, agent string }{
		{"worktree = true", lines + " | head -c 1000000000 > dump.sql"},
		{"", "for n in $(seq 100); do { echo $n; " + lines + "; } | head -c 10500000 > part$n.txt; done"},
		{"check = 'test ! -e red || { " + strings.ReplaceAll(lines, "'", `"`) + " | head -c 1000000000; exit 1; }; touch red'\nfix_rounds = 0", ":"},
	} {
		cmd := b.command(b.homeIn(b.repository(4), 1, c.settings), []string{"AGENT_CLI=" + b.stub(c.agent+"; touch new; "+succeed), "LEDGER_NOW=" + lastNight.Format(time.RFC3339)}, "run")
		var out strings.Builder
		cmd.Stdout = &out
		most = max(most, peak(cmd))
		if !strings.Contains(out.String(), "🚩 bulk") && !strings.Contains(out.String(), "failure (check)") {
			log.Fatalf("the night has no flag and no failed check:\n%s", out.String())
		}
	}
	b.row("Peak memory of a night whose item adds 1 GB, or whose check prints it", "", "", most, 50, " MiB")
}
