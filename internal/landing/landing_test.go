package landing

import (
	"fmt"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/git/gittest"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/review"
)

const all = "nightledger/2026-01-01/all"

// night is a repository in which a, and then b, have landed. Each has two commits on its branch,
// and b rewrites a line of a's.
type night struct {
	gittest.Repo
	w     *workspace.Workspace
	state review.Review
}

func newNight(t *testing.T) *night {
	n := &night{Repo: gittest.New(t), w: workspace.Open(home.Dir(t.TempDir()), clock.System{})}
	t.Cleanup(n.w.Close)
	base := n.Sh("seq 20 > f; commit; git rev-parse HEAD")
	tip := base
	for _, item := range [][2]string{{"a", "edit 10 ten; commit; echo a > a"}, {"b", "echo b > a; commit; echo b > b"}} {
		branch, attempt := "nightledger/2026-01-01/"+item[0], events.NewID()
		to := n.sh(fmt.Sprintf("git checkout -q -b %s %s; %s; commit; git rev-parse HEAD; git checkout -q main", branch, tip, item[1]))
		commit, err := n.Commit(t.Context(), to+"^{tree}", Message(item[0], "", item[0], attempt), tip)
		if err != nil {
			t.Fatal(err)
		}
		e := n.w.Recorder("2026-01-01").Record(events.Exit{
			Source: events.SourceNight, Item: item[0], Attempt: attempt, Status: events.StatusSuccess, Repo: n.Path, Branch: &events.Branch{Name: branch}, Change: &events.Change{From: tip, To: to},
			Offer: &events.Offer{
				Branch: branch, Base: base, Target: "refs/heads/main", Commit: commit, Parent: tip, NightBranch: all, Paths: strings.Fields(n.Sh("git diff --name-only " + tip + " " + commit)),
			},
		})
		n.state.Apply(e)
		tip = commit
	}
	if warning := In(n.w, n.Path).Publish(t.Context(), all, tip); warning != nil {
		t.Fatal(warning)
	}
	return n
}

func (n *night) sh(script string) string {
	return n.Sh(`N=nightledger/2026-01-01; edit() { sed "s/^$1$/$2/" f > f.new; mv f.new f; }; ` + script)
}

func TestWhatAPersonDidWithGitIsNoticed(t *testing.T) {
	const day = "echo day > day; commit; "
	for script, want := range map[string]string{
		day:                                 "[]",
		"edit 1 one; echo mine > a; commit": "[]",
		"git checkout -q $N/all":            "[]",
		"git checkout -q -b try $N/all":     "[]",
		"git checkout -q --detach $N/b":     "[]",
		day + "git merge -q --no-edit $N/a": "[a accepted]",
		day + "git merge -q --no-edit $N/b": "[a accepted b accepted]",
		"git merge -q $N/a; git revert --no-edit HEAD; git checkout -q -b other HEAD~3":                    "[a accepted]",
		day + "git cherry-pick main..$N/a; edit ten TEN; commit":                                           "[a accepted]",
		day + "git merge -q --squash $N/a; commit; edit ten TEN; commit":                                   "[a accepted]",
		"edit 8 eight; commit; git merge -q --squash $N/a; commit":                                         "[a accepted]",
		day + "git merge -q --squash $N/all; commit":                                                       "[a accepted b accepted]",
		"edit 10 mine; commit; ! git cherry-pick $N/all~1; commit() { git commit -qa --no-edit; }; commit": "[a accepted]",
		"git branch -qD $N/b": "[b rejected]",
		"git merge -q --squash $N/a; commit; git branch -qD $N/a": "[a accepted]",
		"git branch keep $N/a; git branch -qD $N/a":               "[a accepted]",
		"mv .git ../moved": "[]",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			n := newNight(t)
			ByHand(t.Context(), n.w, &n.state) // What this finds must not hide a later merge.
			n.sh(script)
			var got []string
			for _, d := range ByHand(t.Context(), n.w, &n.state) {
				got = append(got, d.Item, string(d.Decision))
			}
			if fmt.Sprint(got) != want {
				t.Errorf("got %v, want %s", got, want)
			}
		})
	}
}

func TestANightBranchThatAPersonUsesIsNotMoved(t *testing.T) {
	for script, want := range map[string]events.Reason{
		":":                               "",
		"git worktree add -q ../w $N/all": events.ReasonCheckedOut,
		"git checkout -q $N/all; ! git rebase -q --exec false main": events.ReasonCheckedOut,
		"git checkout -q $N/all; commit; git checkout -q main":      events.ReasonOwnCommits,
	} {
		n := newNight(t)
		before, base := n.sh(script+"; git rev-parse $N/all"), n.Sh("git rev-parse main")
		var got events.Reason
		if warning := In(n.w, n.Path).Publish(t.Context(), all, base); warning != nil {
			got = warning.Reason
		}
		if moved := !strings.HasSuffix(before, n.sh("git rev-parse $N/all")); got != want || moved != (want == "") {
			t.Errorf("%s: got %q, and moved is %v", script, got, moved)
		}
	}
}

func TestALandingThatWasKilledAfterItsExitIsRepaired(t *testing.T) {
	n := newNight(t)
	last := n.state.Works[1].Offer
	In(n.w, n.Path).Publish(t.Context(), all, last.Parent)
	Repair(t.Context(), n.w)
	if got := n.sh("git rev-parse $N/all"); got != last.Commit {
		t.Errorf("the branch is at %s, not at %s", got, last.Commit)
	}
}
