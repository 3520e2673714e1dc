package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var gitKills = flag.Int("git-kills", 8, "how many seeds TestNoWorkIsLostInGit tries")

// pause counts a step, and hangs at the chosen one until the test kills it. A step is before and
// after each git command, in the checkout's filter, in the setup and in the check.
const pause = `step() {
	echo >> "$ROOT/steps"
	if [ "$(wc -l < "$ROOT/steps")" -eq "$KILL_AT" ]; then touch "$ROOT/paused"; sleep 60; fi
}
`

// gitActions are what the stand-in agent chooses from. $n is unique to the action. An action
// lists a file in $ROOT/made once it has written it. One that discards work does so in one step.
var gitActions = []string{
	`write new-$n`,
	`mkdir -p dir; write dir/new-$n`,
	`echo "line $n" >> a.txt; echo "line $n" >> "$ROOT/made"`,
	`write staged-$n; git add staged-$n`,
	`write committed-$n; commit`,
	`write amended-$n; commit; git commit -q --amend -m amended`,
	`commit; git checkout -q --detach`,
	`commit; git checkout -q -b side-$n`,
	`commit; git checkout -q "$own"`,
	`commit; git checkout -q -b gone-$n; write gone-$n; commit; git checkout -q "$own"; git branch -q -D gone-$n`,
	`commit; git commit -q --allow-empty -m undone; git reset -q --hard HEAD~1`,
	`write soft-$n; commit; git reset -q --soft HEAD~1`,
	`git init -q nested-$n; write nested-$n/file`,
}

func randomAgent(random *rand.Rand) string {
	script := `own=$(git for-each-ref --count=1 --format='%(refname:short)' 'refs/heads/nightledger/*/work-????????')
write() { echo "content of $1" > "$1"; echo "content of $1" >> "$ROOT/made"; }
commit() { git add -A -- . ':!nested-*' 2>/dev/null; git commit -qm work; }
`
	for i := range 2 + random.IntN(5) {
		script += fmt.Sprintf("n=$$-%d; %s\n", i, gitActions[random.IntN(len(gitActions))])
	}
	if random.IntN(3) == 0 {
		script += `touch "$(git rev-parse --git-path HEAD).lock" "$(git rev-parse --git-path index).lock"` + "\n"
	}
	return script + `echo '{"completed": true}' > "$LEDGER_RESULT"`
}

// TestNoWorkIsLostInGit kills a night at a random step of an agent's random git actions. Afterwards
// all that the agent wrote is on a branch or in a folder that is kept, nothing else is committed,
// and the user's checkout is unchanged.
func TestNoWorkIsLostInGit(t *testing.T) {
	realGit, err := exec.LookPath("git")
	if err != nil {
		t.Skip("it needs git")
	}
	for seed := range *gitKills {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, root := rand.New(rand.NewPCG(uint64(seed), 14)), t.TempDir()
			s := newSite(t, filepath.Join(root, "home"))
			sh := func(script string) string {
				cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
				cmd.Dir = root
				cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "GIT_CONFIG_NOSYSTEM=1", "ROOT=" + root, "PAUSE=" + pause, "GIT=" + realGit}
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s", script, err, out)
				}
				return string(out)
			}
			sh(fmt.Sprintf(`mkdir bin; : > made
				script() { printf '#!/bin/sh\n%%s%%s\n' "$PAUSE" "$2" > "bin/$1"; chmod +x "bin/$1"; }
				script git "step; '$GIT' \"\$@\"; code=\$?; step; exit \$code"
				script smudge 'step; cat'
				script setup 'echo SETUP-SECRET > local.env; step; echo SETUP-SECRET >> c.txt; step'
				script check 'echo CHECK-OUTPUT > built.o; step; echo CHECK-OUTPUT >> b.txt; step'
				git init -q -b main app; cd app
				git config user.name T; git config user.email t@example.com; git config core.logAllRefUpdates %v
				for name in a b c; do echo $name > $name.txt; done; git add .; git commit -qm first
				echo staged > a.txt; git add a.txt; echo unstaged >> a.txt; echo untracked > draft.txt
				echo 'b.txt filter=slow' > .git/info/attributes; git config filter.slow.smudge smudge`, random.IntN(2) == 0))
			const checkout = "cd app; git symbolic-ref HEAD; git rev-parse HEAD; git ls-files --stage; ls -A; cat *.txt .git/config"
			before := sh(checkout)
			s.settings(fmt.Sprintf("[night]\nworkdir = '%s/app'\nworktree = true\nworktree_setup = 'setup'\ncheck = 'check'", root))
			s.write("todo.md", "- work")
			s.shellAgent(randomAgent(random))
			s.env = append(s.env, "ROOT="+root, "GIT_CONFIG_NOSYSTEM=1", "PATH="+root+"/bin:"+os.Getenv("PATH"), fmt.Sprint("KILL_AT=", 1+random.IntN(130)))

			launcher := s.start(nil, "run").Process.Pid
			s.until("the pause or the end", func() bool { return s.exists("../paused")() || !isAlive(launcher) })
			if batch := batchOf(launcher); batch != 0 {
				victims := [][]int{{batch}, {launcher, batch}, nil}[random.IntN(3)]
				if victims == nil {
					victims = freezeTree(launcher)
				}
				s.killTogether(victims...)
				s.until("the end of the run", func() bool { return !isAlive(launcher) })
			}

			s.env = append(s.env, "KILL_AT=0")
			s.ledger([]string{"run", "verify"}[random.IntN(2)])
			expect := func(when string) {
				// Only a folder with a nested repository may hold work that no branch does.
				committed := sh("git -C app log --branches --not main -p")
				reachable := committed + sh("cat home/worktrees/*/*/nested-*/file 2>/dev/null || true")
				for line := range strings.Lines(sh("cat made")) {
					if !strings.Contains(reachable, line) {
						t.Errorf("%s: %q is lost", when, line)
					}
				}
				for _, foreign := range []string{"SETUP-SECRET", "CHECK-OUTPUT", "deleted file", "Subproject"} {
					if strings.Contains(committed, foreign) {
						t.Errorf("%s: a branch has %s:\n%s", when, foreign, committed)
					}
				}
				if after := sh(checkout); after != before {
					t.Errorf("%s: the checkout went from\n%s\nto\n%s", when, before, after)
				}
			}
			expect("in the morning")
			s.env = append(s.env, "LEDGER_NOW=2026-03-01T08:00:00+09:00")
			s.ledger("verify")
			expect("after the retention")
			t.Logf("%d steps; paused: %v", strings.Count(sh("cat steps"), "\n"), s.exists("../paused")())
		})
	}
}
