package worktree

import "testing"

func TestContinue(t *testing.T) {
	const earlier = "git checkout -qb earlier; echo half > half.txt; echo theirs > a.txt; " + commitAll + "git checkout -q main; "
	for name, c := range map[string]struct {
		// since is what the user has done since the earlier night. changes are those of the item's branch afterwards.
		since, changes string
		want           Continued
	}{
		"the same base":       {"", "a.txt half.txt", OnNewBase},
		"a new base":          {"echo new > new.txt; " + commitAll, "a.txt half.txt", OnNewBase},
		"a conflict":          {"echo mine > a.txt; " + commitAll, "a.txt half.txt", OnOldBase},
		"merged by hand":      {"git merge -q earlier", "", NothingLeft},
		"squashed by hand":    {"git merge -q --squash earlier; git commit -qm squashed", "", NothingLeft},
		"deleted by hand":     {"git branch -qD earlier", "", NothingLeft},
		"its base is dropped": {"git reset -q --hard HEAD^", "a.txt half.txt", OnNewBase},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "echo draft > draft.txt; "+commitAll+"git tag began; "+earlier+c.since)
			tree, err := Open(p.Context(), p.repo, p.path, itemBranch, "", p.env)
			p.must(err)
			defer tree.Close()
			p.sh(tree.Dir, "echo "+secret+" > .npmrc")
			p.must(tree.EndSetup(p.Context()))
			how, err := tree.Continue(p.Context(), "earlier", p.sh(p.repo, "git rev-parse began"), "Title", false)
			p.must(err)
			change := tree.Change(p.Context(), itemBranch)
			changes := p.sh(p.repo, "git diff --name-only "+change.From+" "+change.To+" | xargs")
			onMain := change.From == p.sh(p.repo, "git rev-parse main")
			if status := p.sh(tree.Dir, "git status --porcelain"); how != c.want || changes != c.changes || onMain == (how == OnOldBase) || status != "?? .npmrc" {
				t.Errorf("got %v with %q from %s, and the status %q", how, changes, change.From, status)
			}
		})
	}
}
