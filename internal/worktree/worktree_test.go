package worktree

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
)

// project is a repository with one commit, and the place for one item's worktree.
type project struct {
	*testing.T
	root, repo, path string
	env              []string
}

const (
	itemBranch = "nightledger/2026-01-01/item-0123abcd"
	commitAll  = "git add -A; git commit -qm work; "
	secret     = "zebra-crossing"
)

func newProject(t *testing.T, prepare string) *project {
	for _, program := range []string{"git", "sh"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("it needs " + program)
		}
	}
	t.Parallel()
	root, _ := filepath.EvalSymlinks(t.TempDir())
	p := &project{T: t, root: root, repo: filepath.Join(root, "app"), path: filepath.Join(root, "夜間 home", "2026-01-01", "0123abcd4567")}
	p.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "GIT_CONFIG_NOSYSTEM=1", "ROOT=" + root}
	p.sh(root, `printf '[user]\nname = T\nemail = t@example.com\n[protocol "file"]\nallow = always\n' > .gitconfig
		git init -q -b main app; cd app; echo a > a.txt; seq 1 20 > list.txt; echo '*.out' > .gitignore; `+commitAll+prepare)
	return p
}

func (p *project) sh(dir, script string, env ...string) string {
	p.Helper()
	cmd := exec.CommandContext(p.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, slices.Concat(p.env, env)
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// start opens the worktree, runs the setup if it is due, and then the agent.
func (p *project) start(setup, agent string) *Tree {
	p.Helper()
	tree, err := Open(p.Context(), p.repo, p.path, itemBranch, "", p.env)
	p.must(err)
	p.Cleanup(tree.Close)
	if tree.Fresh {
		p.sh(tree.Dir, setup)
		p.must(tree.EndSetup(p.Context()))
	}
	p.must(tree.BeginAgent(p.Context(), "#12 検索を直す", "claude"))
	p.sh(tree.Dir, agent, tree.Environ()...)
	return tree
}

// expectChanges compares what the new commits on all branches change, as in "A new.txt, M a.txt".
func (p *project) expectChanges(want string) {
	p.Helper()
	got := p.sh(p.repo, `git log --branches --not main --name-status --no-renames --diff-merges=first-parent --format= | tr '\t' ' ' | LC_ALL=C sort -u`)
	if got := strings.ReplaceAll(got, "\n", ", "); got != want {
		p.Errorf("the branches have %q, want %q", got, want)
	}
	if strings.Contains(p.sh(p.repo, "git cat-file --batch-all-objects --batch"), secret) {
		p.Error("the setup's secret is in the repository's objects")
	}
}

const withSubmodule = `git init -q -b main ../lib; (cd ../lib; echo l > l.txt; ` + commitAll + `); git submodule -q add "$ROOT/lib" lib; git commit -qm lib; `

func TestSave(t *testing.T) {
	const work, initSubmodule = "echo new > new.txt; ", "git submodule -q update --init"
	const setupSecret, setupEdit = "echo " + secret + " > '.npm rc'", "(echo " + secret + "; seq 2 20) > list.txt"
	for name, c := range map[string]struct {
		prepare, setup, agent, changes string
		// named is whether the report points at the folder, and kept whether it outlasts the retention.
		named, kept bool
	}{
		"nothing":                    {},
		"files":                      {agent: work + "rm a.txt; echo 21 >> list.txt", changes: "A new.txt, D a.txt, M list.txt"},
		"a small and a large file":   {agent: work + "head -c 5000000 /dev/zero > large", changes: "A large, A new.txt"},
		"a file becomes a folder":    {agent: "rm a.txt; mkdir a.txt; echo x > a.txt/x", changes: "A a.txt/x, D a.txt"},
		"assume-unchanged":           {agent: "git update-index --assume-unchanged a.txt; echo b > a.txt", changes: "M a.txt"},
		"only ignored files":         {agent: "echo x > report.out", named: true},
		"untracked files are hidden": {prepare: "git config status.showUntrackedFiles no", setup: setupSecret, agent: work, changes: "A new.txt"},
		"a hanging monitor":          {prepare: "git config core.fsmonitor 'sleep 600 #'", agent: work, changes: "A new.txt"},
		"safecrlf":                   {prepare: "git config core.safecrlf true; git config core.autocrlf input", agent: `printf 'x\r\n' > new.txt`, changes: "A new.txt"},

		"another branch, no reflogs": {prepare: "git config core.logAllRefUpdates false", agent: "git checkout -qb feature; " + work, changes: "A new.txt"},
		"detached and back, no reflogs": {
			prepare: "git config core.logAllRefUpdates false", agent: "git checkout -q --detach; " + work + commitAll + "git checkout -q " + itemBranch, changes: "A new.txt",
		},
		"below a reset":       {agent: "git checkout -q --detach; " + work + commitAll + "echo x > oops; " + commitAll + "git reset -q --hard HEAD~1", changes: "A new.txt"},
		"below a reset, left": {agent: "git checkout -q --detach; " + work + commitAll + "echo x > oops; " + commitAll + "git reset -q --hard HEAD~1; git checkout -q " + itemBranch, changes: "A new.txt"},
		"a deleted branch":    {agent: "git checkout -qb feature; " + work + commitAll + "git checkout -q " + itemBranch + "; git branch -qD feature", changes: "A new.txt"},
		"an expired reflog":   {agent: "git checkout -q --detach; " + work + commitAll + "git reflog expire --expire=all --all", changes: "A new.txt"},
		"an orphan branch":    {agent: "git checkout -q --detach; " + work + commitAll + "git checkout -q --orphan pages; git rm -qrf .; echo p > page; " + commitAll, changes: "A new.txt, A page"},
		"a look at a tag":     {prepare: "git checkout -q --detach; echo t > t; " + commitAll + "git tag v1; git checkout -q main", agent: "git checkout -q v1"},

		"stale locks":             {agent: work + `for lock in HEAD index ` + "refs/heads/" + itemBranch + `; do touch "$(git rev-parse --git-path $lock).lock"; done`, changes: "A new.txt"},
		"no .git file":            {agent: work + "rm .git", changes: "A new.txt"},
		"a repository in place":   {agent: work + "rm .git; git init -q", changes: "A new.txt", named: true, kept: true},
		"the folder is deleted":   {agent: "git checkout -q --detach; " + work + commitAll + `rm -rf "$PWD"`, changes: "A new.txt"},
		"the worktree is removed": {agent: "git checkout -qb feature; " + work + commitAll + `git worktree remove --force "$PWD"`, changes: "A new.txt"},

		"a setup's file":                      {setup: setupSecret, agent: work, changes: "A new.txt"},
		"a setup's file, no work":             {setup: setupSecret},
		"a setup's file, git add":             {setup: setupSecret, agent: work + commitAll, changes: "A new.txt"},
		"a setup's file, changed":             {setup: setupSecret, agent: work + "echo more >> '.npm rc'", changes: "A new.txt", named: true},
		"a setup's large folder":              {setup: "mkdir deps; cd deps; seq 1 1100 | xargs touch", agent: work + "touch deps/cache; " + commitAll, changes: "A new.txt", named: true},
		"a setup's edit":                      {setup: setupEdit + "; rm a.txt", agent: work + commitAll, changes: "A new.txt"},
		"a setup's edit, and the agent's":     {setup: setupEdit, agent: "echo 21 >> list.txt", changes: "M list.txt"},
		"both edit one line":                  {setup: setupEdit, agent: work + "(echo " + secret + " 2; seq 2 20) > list.txt", changes: "A new.txt", named: true, kept: true},
		"a setup's clone":                     {setup: `git clone -q "$ROOT/app" vendor`, agent: work, changes: "A new.txt"},
		"an ignored secret, a new .gitignore": {setup: "echo " + secret + " > env.out", agent: "echo other > .gitignore", changes: "M .gitignore"},
		"an ignored secret, git add":          {setup: "echo " + secret + " > env.out", agent: "echo other > .gitignore; " + commitAll, changes: "M .gitignore"},
		"beside an ignored file":              {setup: "mkdir conf; echo " + secret + " > conf/env.out", agent: "echo x > conf/new.txt", changes: "A conf/new.txt"},
		"in the setup's ignored folder":       {setup: "mkdir all.out; touch all.out/keep", agent: "echo x > all.out/report", named: true},
		"a folder is no longer ignored":       {setup: "mkdir all.out; touch all.out/keep", agent: ": > .gitignore; echo x > all.out/report", changes: "M .gitignore", named: true},
		"a setup's ignored file, changed":     {setup: "echo a > env.out", agent: "echo b >> env.out", named: true},
		"a setup's file, moved":               {setup: setupSecret, agent: work + "mkdir conf; mv '.npm rc' conf", changes: "A new.txt"},
		"a setup's edit, moved":               {setup: setupEdit, agent: "git mv list.txt numbers.txt", changes: "A numbers.txt, D list.txt"},
		"a setup's hidden edit":               {setup: "git update-index --assume-unchanged list.txt; " + setupEdit, agent: work, changes: "A new.txt"},
		"a setup's folder for a file":         {setup: "rm a.txt; mkdir a.txt; echo " + secret + " > a.txt/key", agent: work, changes: "A new.txt"},
		"a setup's newer submodule": {
			prepare: withSubmodule + "git -C ../lib commit -q --allow-empty -m newer", setup: initSubmodule + " --remote", agent: work, changes: "A new.txt",
		},

		"skip-worktree":          {setup: "git update-index --skip-worktree a.txt", agent: "echo b > a.txt", changes: "M a.txt"},
		"a sparse checkout":      {prepare: "mkdir p q; touch p/x q/x; " + commitAll + "git sparse-checkout set p", agent: work, changes: "A new.txt"},
		"a stash":                {agent: "echo b > a.txt; git stash -q", changes: "M a.txt"},
		"a branch, then a reset": {agent: work + commitAll + "git branch keep; git reset -q --hard HEAD~1", changes: "A new.txt"},

		"an ignored nested worktree":  {agent: work + "git worktree add -q -b helper helper.out; echo x > helper.out/x", changes: "A new.txt", named: true, kept: true},
		"a nested worktree":           {agent: work + "git worktree add -q -b helper .helpers/one", changes: "A new.txt", named: true, kept: true},
		"a nested empty repository":   {agent: work + "git init -q inner; echo x > inner/x", changes: "A new.txt", named: true, kept: true},
		"a staged nested repository":  {agent: work + `git clone -q "$ROOT/app" inner; git add -A 2>/dev/null`, changes: "A new.txt", named: true, kept: true},
		"a clean submodule":           {prepare: withSubmodule + "git config submodule.recurse true", setup: initSubmodule, agent: work, changes: "A new.txt"},
		"the agent's clean submodule": {prepare: withSubmodule, agent: work + initSubmodule, changes: "A new.txt"},
		"a changed submodule":         {prepare: withSubmodule, setup: initSubmodule, agent: "echo m > lib/l.txt", named: true, kept: true},
		"a commit in a submodule":     {prepare: withSubmodule, setup: initSubmodule, agent: "cd lib; echo m > l.txt; " + commitAll, changes: "M lib", named: true, kept: true},
		"an empty submodule's folder": {prepare: withSubmodule, agent: "echo x > lib/x", named: true, kept: true},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.prepare)
			const checkout = "git -c core.fsmonitor= status --porcelain -uall --ignored; git rev-parse HEAD; git symbolic-ref HEAD"
			before := p.sh(p.repo, checkout)
			tree := p.start(c.setup, c.agent)
			saved := tree.Save(t.Context())
			tree.Close()
			p.expectChanges(c.changes)
			if saved == nil {
				saved = &events.Branch{}
			}
			if (saved.Uncommitted != "") != c.named || (saved.Files > 0) != (c.changes != "") || (saved.Name == "") != (c.changes == "" && !c.named) {
				t.Errorf("the report has %+v", saved)
			}
			Prune(t.Context(), filepath.Dir(p.path), p.env)
			p.expectChanges(c.changes)
			if listed := strings.Contains(p.sh(p.repo, "git worktree list"), "0123abcd4567"); exists(p.path) != c.kept || listed != c.kept {
				t.Errorf("after the retention the folder exists: %v, and is listed: %v", exists(p.path), listed)
			}
			if after := p.sh(p.repo, checkout); after != before {
				t.Errorf("the checkout went from %q to %q", before, after)
			}
		})
	}
}

func TestTheTitleIsTheSubjectWhateverTheSettings(t *testing.T) {
	p := newProject(t, "git config commit.cleanup strip; git config i18n.commitEncoding Shift_JIS; git config commit.gpgSign true")
	p.start("", "echo new > new.txt").Save(t.Context())
	if got := p.sh(p.repo, "git log -1 --encoding=UTF-8 --format=%s "+itemBranch); got != "#12 検索を直す" {
		t.Errorf("the subject is %q", got)
	}
}

func TestACutSetupStartsOverAndAFailedCheckoutLeavesNothing(t *testing.T) {
	p := newProject(t, "")
	tree, err := Open(t.Context(), p.repo, p.path, itemBranch, "", p.env)
	p.must(err)
	p.sh(p.path, `rm a.txt; echo half > half; echo initializing > "$(git rev-parse --git-dir)/locked"`)
	tree.Close()
	tree = p.start("touch done.out", "test -e done.out; test -e a.txt; test ! -e half")
	if saved := tree.Save(t.Context()); saved != nil {
		t.Errorf("got %+v", saved)
	}
	tree.Discard(t.Context())
	tree.Close()

	p.sh(p.repo, "echo '*.txt filter=broken' > .git/info/attributes; git config filter.broken.smudge false; git config filter.broken.required true")
	if _, err := Open(t.Context(), p.repo, p.path, itemBranch, "", p.env); err == nil {
		t.Error("a failed checkout was opened")
	}
	if left := p.sh(p.repo, "git branch --list 'nightledger/*'; ls .git/worktrees 2>/dev/null || true"); left != "" {
		t.Errorf("it left %q", left)
	}
}

func TestACheckLeavesNoFiles(t *testing.T) {
	for name, killed := range map[string]bool{"ended": false, "killed": true} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, withSubmodule+"git config submodule.recurse true")
			tree := p.start("git submodule -q update --init; echo "+secret+" > .env", "echo new > new.txt")
			tree.Save(t.Context())
			p.must(tree.BeginCheck(t.Context()))
			p.sh(p.path, "echo build >> .gitignore; mkdir build; echo o > build/x.o; echo formatted > new.txt; rm a.txt; echo s > staged; git add staged")
			if !killed {
				tree.EndCheck(t.Context())
			}
			tree.Close()
			p.start("", `test -e .env; test -e a.txt; test ! -e build/x.o; test "$(cat new.txt)" = new; git -C lib status; echo more > more.txt`).Save(t.Context())
			p.expectChanges("A more.txt, A new.txt")
			if exists(filepath.Join(p.path+leftoverSuffix, "build", "x.o")) != killed {
				t.Error("only a killed check's files are to be kept beside the worktree")
			}
		})
	}
}

func TestOnlyADeadAttemptIsRecoveredOrPruned(t *testing.T) {
	p := newProject(t, "")
	night := filepath.Dir(p.path)
	tree := p.start("echo "+secret+" > .env", "git checkout -q --detach; echo new > new.txt")
	RecoverAll(t.Context(), night, p.env)
	Prune(t.Context(), night, p.env)
	p.expectChanges("")
	tree.Close()
	RecoverAll(t.Context(), night, p.env)
	p.expectChanges("A new.txt")
}

func TestASecondAttemptKeepsTheFirstsIgnoredFiles(t *testing.T) {
	p := newProject(t, "")
	first := p.start("", "echo findings > report.out")
	first.Save(t.Context())
	first.Close()
	if saved := p.start("", "").Save(t.Context()); saved == nil || saved.Uncommitted != p.path {
		t.Errorf("got %+v", saved)
	}
}

func TestAWorktreeOfFormat1IsContinued(t *testing.T) {
	p := newProject(t, "")
	p.sh(p.repo, `git worktree add -q -b `+itemBranch+` "$TREE"; cd "$TREE"
		printf '%s %s' "$(git rev-parse HEAD)" "$ROOT/app" > "$(git rev-parse --git-dir)/nightledger"
		echo one > one.txt; `+commitAll+`echo two > two.txt`, "TREE="+p.path)
	if saved := p.start("false", "echo three > three.txt").Save(t.Context()); saved == nil || saved.Name != itemBranch || saved.Files != 3 {
		t.Errorf("got %+v", saved)
	}
}

func TestACommitThatWasResetAwayIsReachableButIsNoWork(t *testing.T) {
	p := newProject(t, "")
	tree := p.start("", "git checkout -q --detach; echo undone > new.txt; "+commitAll+"git reset -q --hard "+itemBranch)
	if commits, saved := tree.Commits(t.Context()), tree.Save(t.Context()); len(commits) != 1 || saved != nil {
		t.Errorf("got %v and %+v", commits, saved)
	}
	tree.Discard(t.Context())
	p.expectChanges("")
	if !strings.Contains(p.sh(p.repo, "git log -p --glob="+undoneRefs), "+undone") {
		t.Error("the commit is lost")
	}
}

func TestACommitOnAnotherBranchIsAChange(t *testing.T) {
	p := newProject(t, "")
	tree := p.start("", "git checkout -qb feature; echo new > new.txt; "+commitAll+"git checkout -q -")
	if commits := tree.Commits(t.Context()); len(commits) != 2 {
		t.Errorf("got %v", commits)
	}
}
