package main

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"nightledger.example/ledger/events"
)

var landKills = flag.Int64("land-kills", 10, "how many kills TestLandingAndAcceptSurviveKills makes")

// pausingGit counts a step before and after each git command. At the chosen one it waits for the test.
const pausingGit = `#!/bin/sh
step() {
	read -r left < "$ROOT/steps"
	[ "${left:-0}" -gt 0 ] || return 0
	echo $((left - 1)) > "$ROOT/steps"
	[ "$left" = 1 ] || return 0
	echo $$ > "$ROOT/paused.$$" && mv "$ROOT/paused.$$" "$ROOT/paused"
	while [ -e "$ROOT/paused" ]; do sleep 0.02; done
}
step; "$REAL_GIT" "$@"; code=$?; step; exit $code
`

// TestLandingAndAcceptSurviveKills kills nights, and then accepts, at random steps. Each item must
// land once and be accepted once, every commit must stay reachable, and the checkout must be as it
// was or as accepted.
func TestLandingAndAcceptSurviveKills(t *testing.T) {
	var kills, seeds atomic.Int64
	for lane := range 3 {
		t.Run(fmt.Sprint("lane ", lane), func(t *testing.T) {
			t.Parallel()
			for kills.Load() < *landKills && !t.Failed() {
				seed := seeds.Add(1)
				passed := t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { kills.Add(killLandings(t, rand.New(rand.NewPCG(uint64(seed), 17)))) })
				if _, noGit := exec.LookPath("git"); !passed || noGit != nil {
					return
				}
			}
		})
	}
	t.Cleanup(func() { t.Logf("%d kills with %d seeds", kills.Load(), seeds.Load()) })
}

func killLandings(t *testing.T, random *rand.Rand) (kills int64) {
	p := newProject(t, fmt.Sprintf("check = 'true'\nbreaker = 0\nparallel = %d", 1+random.IntN(2)), "- a\n- b\n  after: a\n- c")
	root := filepath.Dir(p.repo.Path)
	realGit, _ := exec.LookPath("git")
	p.repo.Sh("mkdir ../bin; : > ../commits; cat > ../bin/git <<'END'\n" + pausingGit + "END\nchmod +x ../bin/git; echo staged > notes; git add notes; echo unstaged >> notes; echo draft > draft")
	p.env = append(p.env, "ROOT="+root, "REAL_GIT="+realGit, "PATH="+root+"/bin:"+os.Getenv("PATH"))
	p.shellAgent(`echo $$ >> "work-$LEDGER_ITEM"; "$REAL_GIT" add -A
		"$REAL_GIT" -c user.name=A -c user.email=a@example.com commit -qm work && "$REAL_GIT" rev-parse HEAD >> "$ROOT/commits"
		echo '{"completed": true}' > "$LEDGER_RESULT"`)
	steps := func(n int) { p.must(os.WriteFile(filepath.Join(root, "steps"), fmt.Appendln(nil, n), 0o600)) }
	kill := func(mostSteps int, args ...string) {
		// Two gits can take the same step, and the second may have left this after the last kill.
		_ = os.Remove(filepath.Join(root, "paused"))
		steps(1 + random.IntN(mostSteps))
		first := p.start(nil, args...).Process.Pid
		p.until("the pause or the end", func() bool { return p.exists("../paused")() || !isAlive(first) })
		if !isAlive(first) {
			return
		}
		kills++
		var paused int
		p.until("the paused git", func() bool {
			content, _ := os.ReadFile(filepath.Join(root, "paused"))
			_, err := fmt.Sscan(string(content), &paused)
			return err == nil
		})
		var victims []int
		switch batch := batchOf(first); random.IntN(3) {
		case 0:
			victims = freezeTree(first)
		case 1:
			victims = slices.DeleteFunc([]int{first, batch}, func(pid int) bool { return pid == 0 })
		default:
			victims = []int{cmp.Or(batch, first)}
		}
		steps(0)
		family := append(descendants(first), paused)
		p.killTogether(victims...)
		p.must(os.Remove(filepath.Join(root, "paused")))
		p.until("the end of all that it started", func() bool { return !isAlive(first) && !slices.ContainsFunc(family, isAlive) })
	}
	const checkout = "git symbolic-ref HEAD; git status --porcelain; git rev-list --count HEAD; git show :notes; cat notes draft; ls | wc -l"
	before := p.repo.Sh(checkout)
	for range 6 {
		kill(170, "run")
		p.want(p.repo.Sh(checkout), before)
	}
	steps(0)
	p.ledger("run")
	subjects := func(ref string) string {
		return p.repo.Sh("git log --format=%s " + ref + " | grep -v work | sort | xargs")
	}
	p.want([]any{subjects(nightBranch), slices.Sorted(slices.Values(p.waiting()))}, "[a b c [a b c]]")

	if random.IntN(2) == 0 {
		p.repo.Sh("echo day > day; git add day; git commit -qm work day")
	}
	before = p.repo.Sh(checkout)
	seen := map[string]bool{}
	for range 5 {
		kill(80, "accept", "--all")
		seen[p.repo.Sh(checkout)] = true
	}
	steps(0)
	p.ledger("accept", "--all")
	delete(seen, before)
	delete(seen, p.repo.Sh(checkout))
	p.want(seen, "map[]")
	p.want([]any{subjects("main"), p.waiting(), len(bodies[events.Reviewed](p.site))}, "[a b c [] 3]")
	p.want(p.repo.Sh("git status --porcelain; git rev-list $(cat ../commits) --not --glob='refs/*'"), "MM notes\n?? draft")
	return kills
}

func descendants(pid int) (all []int) {
	for _, child := range childrenOf(pid) {
		all = append(append(all, child), descendants(child)...)
	}
	return all
}
