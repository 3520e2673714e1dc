package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/sys/git/gittest"
)

const nightBranch = "nightledger/2026-01-01/all"

// project is a site whose night lands work in a repository.
type project struct {
	*site
	repo gittest.Repo
}

func newProject(t *testing.T, settings, todo string) project {
	p := project{repo: gittest.New(t)}
	p.site = newSite(t, filepath.Join(filepath.Dir(p.repo.Path), "home"))
	p.repo.Sh("echo one > notes; commit")
	p.settings(fmt.Sprintf("[night]\nworkdir = '%s'\nland = true\n%s", p.repo.Path, settings))
	p.write("todo.md", todo)
	p.env = append(p.env, "GIT_CONFIG_NOSYSTEM=1")
	return p
}

func (p project) waiting() (titles []string) {
	var list app.ReviewList
	p.must(json.Unmarshal([]byte(p.ledger("review", "--json")), &list))
	for _, item := range list.Items {
		titles = append(titles, item.Title)
	}
	return titles
}

func (p project) outcomes() (all []string) {
	for _, item := range p.verdict().Items {
		all = append(all, strings.TrimSpace(string(item.Status)+" "+string(item.Reason)))
	}
	return all
}

func (p project) want(got, want any) {
	p.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		p.Errorf("got %v, want %v", got, want)
	}
}

func TestTwoAcceptsAtOnceMakeOneCommit(t *testing.T) {
	t.Parallel()
	p := newProject(t, "check = 'true'", "- Add a\n  do write a a\n  do succeed")
	p.ledger("run")
	p.repo.Sh("echo day > day; commit")
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() { p.want(p.command("accept", "Add a").Run(), nil) })
	}
	both.Wait()
	p.want([]any{p.repo.Sh("git log --format=%s"), len(bodies[events.Reviewed](p.site))}, []any{"Add a\nwork\nwork", 1})
}

func TestAConflictThatIsNotResolvedFailsTheItemAndKeepsItsOwnWork(t *testing.T) {
	t.Parallel()
	p := newProject(t, "parallel = 2", "- First\n- Second")
	p.shellAgent(`case $(cat) in
		*"Fix round"*) echo more > other ;;
		*First*) until [ -e "$LEDGER_HOME/begun" ]; do sleep 0.02; done; echo first > notes ;;
		*) touch "$LEDGER_HOME/begun"; until git cat-file -p ` + nightBranch + `:notes | grep -q first; do sleep 0.02; done; echo second > notes ;;
		esac; echo '{"completed": true}' > "$LEDGER_RESULT"`)
	p.ledger("run")
	p.want(p.outcomes(), "[success failure conflict]")
	second := p.verdict().Items[1]
	p.want([]any{p.repo.Sh("git show " + nightBranch + ":notes " + second.Branch.Name + ":notes"), second.Flags, second.Branch.Others}, "[first\nsecond  []]")
}

func TestADeadWorkerAndASkipCostOneItemEach(t *testing.T) {
	t.Parallel()
	hang := func(name string) string {
		return fmt.Sprintf("- %s\n  do write %[1]s half\n  do record $LEDGER_HOME/%[1]s\n  do hang\n", name)
	}
	p := newProject(t, "parallel = 2\ncheck = 'inspect lacks broken'", hang("killed")+hang("skipped")+"- last\n  do write last 1\n  do succeed")
	run := p.start(nil, "run")
	p.until("both agents", func() bool { return p.exists("killed")() && p.exists("skipped")() })
	p.want([]any{p.outcomes(), p.command("skip").Run()}, "[[running running unprocessed] exit status 2]")
	p.ledger("skip", "skipped")
	p.until("the last item", func() bool { return p.outcomes()[2] == "success" })
	var workers []int
	p.until("one worker", func() bool {
		workers = childrenOf(batchOf(run.Process.Pid))
		return len(workers) == 1
	})
	agents := childrenOf(workers[0])
	p.must(syscall.Kill(workers[0], syscall.SIGKILL))
	p.must(run.Wait())
	p.want([]any{p.outcomes(), slices.ContainsFunc(agents, isAlive)}, "[[failure error interrupted skipped success] false]")
	for _, item := range p.verdict().Items[:2] {
		p.want(p.repo.Sh("git show "+item.Branch.Name+":"+item.Title), "half")
	}
	inspections, _ := os.ReadFile(filepath.Join(p.home, "inspections"))
	p.want(strings.Count(string(inspections), "\n"), 2) // One baseline for all workers, and the last item's check.
}
