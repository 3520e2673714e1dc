package checkout

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/sys/git/gittest"
)

const first = `seq 1 9 > a.txt; mkdir src; echo b > src/b.txt; echo .env > .gitignore; commit; echo KEY=1 > .env; `

// everything prints all that MoveAside is to restore.
const everything = `git status --porcelain --branch --ignored -uall; git rev-parse -q --verify HEAD || :; git ls-files -s -v; ls .git | grep _HEAD | grep -v ORIG || :
	find . -name .git -prune -o -type f -exec cksum {} + | sort; find . -name .git -prune -o \( -type l -o -perm 600 -o -type f -perm -100 \) -print | sort`

type item struct {
	gittest.Repo
	*Checkout
	start, now *State
}

// work takes a snapshot before and after an agent's script.
func work(t *testing.T, user, agent string) (i item, before string) {
	t.Helper()
	i.Repo = gittest.New(t)
	i.Sh(user)
	before = i.Sh(everything)
	var err error
	if i.Checkout, err = Open(t.Context(), i.Path, i.Env, func(path string) bool { return filepath.Base(path) == "boot.log" }); err != nil {
		t.Fatal(err)
	}
	if i.start, err = i.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(i.start.Close)
	if now := i.Sh(everything); now != before {
		t.Fatalf("the snapshot changed the checkout from\n%s\nto\n%s", before, now)
	}
	i.Sh(agent)
	if i.now, err = i.Snapshot(t.Context(), i.start); err != nil {
		t.Fatal(err)
	}
	return i, before
}

var (
	usersSteps = []string{
		"echo mine >> a.txt", "echo staged >> a.txt; git add a.txt", "echo draft > draft; chmod 600 draft", "rm -f src/b.txt", "echo n > new; git add -N new",
		`git config core.autocrlf true; printf 'unix\n' > lf; printf 'dos\r\n' > crlf; echo x >> a.txt; echo y >> src/b.txt; echo z >> .gitignore`,
		`echo odd > "$(printf '夜 "x"\n:y')"`, "ln -sf a.txt link", "git checkout -q --detach", "mkdir -p docs; echo d > docs/d",
	}
	agentsSteps = []string{
		"echo theirs > a.txt", "git clean -fdq", "git reset -q --hard", "echo c > c; commit", "git checkout -q -B side", "git stash -q -u || :",
		"rm -rf src; echo file > src", "rm -rf a.txt; mkdir a.txt; echo in > a.txt/in", "echo 'draft' > .gitignore", "chmod +x a.txt || :", "git add -f .env || :",
		"git mv -k a.txt moved.txt", "echo x > lf; echo x > crlf",
	}
)

func TestMoveAsideRestoresTheCheckoutExactly(t *testing.T) {
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(steps []string) (script string) {
			for _, at := range random.Perm(len(steps))[:3] {
				script += "{ " + steps[at] + "; } 2>/dev/null || :\n"
			}
			return script
		}
		user, agent := pick(usersSteps), pick(agentsSteps)
		// What git ignores is in no snapshot, so the agent may show that file to git, but not delete it.
		if strings.Contains(agent, ".env") || strings.Contains(agent, ".gitignore") {
			agent = "cp .env ../env\n" + agent + "cp ../env .env\n"
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			i, before := work(t, first+user, agent+"echo red > broken")
			head := i.Sh("git rev-parse HEAD")
			b, err := i.MoveAside(t.Context(), i.start, i.now, "aside", "Title\n")
			if err != nil {
				t.Fatalf("%s%s: %v", user, agent, err)
			}
			if after := i.Sh(everything); after != before {
				t.Errorf("%s%s: the checkout was\n%s\nand is\n%s", user, agent, before, after)
			}
			if got := i.Sh("git show " + b.Branch.Name + ":broken; git merge-base --is-ancestor " + head + " " + b.Branch.Name); got != "red" {
				t.Errorf("the branch has %q", got)
			}
		})
	}
}

func TestMoveAsideInOtherStates(t *testing.T) {
	for name, c := range map[string]struct {
		user, agent string
		want        error
	}{
		"no commit yet":            {"echo mine > draft", "echo x > broken; commit", nil},
		"a merge with a conflict":  {first + "git checkout -qb side; echo s > a.txt; commit; git checkout -q main; echo m > a.txt; commit", "git merge side || :", nil},
		"a rebase with one":        {first + "git checkout -qb side; echo s > a.txt; commit; git checkout -q main; echo m > a.txt; commit", "git rebase side || :", nil},
		"the name is taken":        {first + "git branch aside", "echo x > broken", nil},
		"pushed":                   {first + "git init -q --bare ../r; git remote add r ../r", "echo x > broken; commit; git push -q r main", ErrPushed},
		"pushed before":            {first + "git init -q --bare ../r; git remote add r ../r; git push -q r main", "echo x > broken; commit", nil},
		"a private file":           {first + "chmod 600 a.txt", "echo x > a.txt", nil},
		"a large file":             {first + "head -c 5000000 /dev/zero > large; echo mine > draft", "rm large draft; echo x > broken", nil},
		"an ignored file is moved": {first + "touch -t 202001010000 .env", "mv .env settings", ErrUnsaved},
		"a nested repository":      {first, "git init -q inner; echo x > inner/x", ErrUnsaved},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			i, want := work(t, c.user, c.agent)
			if c.want != nil {
				want = i.Sh(everything)
			}
			_, err := i.MoveAside(t.Context(), i.start, i.now, "aside", "Title\n")
			if got := i.Sh(everything); !errors.Is(err, c.want) || got != want || i.Unfinished(t.Context()) != "" {
				t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
			}
		})
	}
}

func TestTheBranchHasOnlyTheItemsFilesAndAppliesAgain(t *testing.T) {
	i, _ := work(t, first+"echo mine >> a.txt; echo private > draft", "echo theirs >> a.txt; echo x > broken")
	b, err := i.MoveAside(t.Context(), i.start, i.now, "aside", "Title\n")
	if err != nil || b.Branch.Files != 2 || b.Branch.Added != 2 || i.Sh("git ls-tree --name-only aside draft") != "" {
		t.Fatalf("got %+v, %v", b, err)
	}
	found, err := i.Reapply(t.Context(), "aside", b.Change.From)
	if again, _ := i.Snapshot(t.Context(), i.start); !found || err != nil || again.Tree != i.now.Tree {
		t.Errorf("got %v, %v", found, err)
	}
	if _, err := i.Reapply(t.Context(), "aside", b.Change.From); err == nil {
		t.Error("it applied twice")
	}
}

func TestLosses(t *testing.T) {
	for agent, want := range map[string]string{
		"git clean -fdq":                         "draft empty src/large",
		"git checkout -q .":                      "a.txt",
		"git stash -q -u":                        "a.txt draft empty src/large staged",
		"echo theirs > a.txt":                    "a.txt",
		"echo more >> a.txt; sed -i.x 1d draft":  "",
		"git commit -qm all":                     "",
		"git stash clear":                        "lost-stash",
		"git reset -q":                           "staged",
		"git reset -q --soft HEAD^":              "lost-commits",
		"mv draft kept; echo more >> kept":       "",
		"echo draft >> .gitignore":               "",
		"rm src/b.txt; rm boot.log":              "",
		"sed 's/^/  /' draft > d; mv -f d draft": "",
	} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			i, _ := work(t, first+"commit; echo s >> a.txt; git stash -q; echo i > staged; git add staged; rm staged\n"+
				"echo mine >> a.txt; seq 20 29 > draft; touch empty; echo log > boot.log; head -c 5000000 /dev/zero > src/large", agent)
			losses, err := i.Losses(t.Context(), i.start, i.now)
			var got []string
			for _, loss := range losses {
				got = append(got, cmp.Or(strings.Join(loss.Paths, " "), string(loss.What)))
			}
			if err != nil || strings.Join(got, " ") != want {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		})
	}
}

func TestChange(t *testing.T) {
	for agent, want := range map[string]string{
		":":                                 "none",
		"touch a.txt; echo 2 > .env":        "none",
		"echo log > boot.log":               "none",
		"git commit -q --allow-empty -m x":  "none",
		"git switch -q old":                 "none",
		"echo more >> draft":                "here",
		"commit":                            "here",
		"git init -q inner; echo > inner/x": "here",
		"git switch -qc b; echo c > c; git add c; git commit -qm c; git switch -q main": "elsewhere",
	} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			i, _ := work(t, first+"git branch old; echo 2 > a.txt; commit; echo mine > draft", agent)
			change, elsewhere := i.Change(t.Context(), i.start, i.now, nil)
			if got := map[[2]bool]string{{}: "none", {true}: "here", {true, true}: "elsewhere"}[[2]bool{change != nil, elsewhere}]; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestAChecksFilesAreNobodysWorkAndAreNeverRemoved(t *testing.T) {
	i, _ := work(t, first, ":")
	i.Sh("echo 80% > coverage")
	checked, _ := i.AfterFirstChecks(t.Context(), i.now)
	i.Sh("echo 81% > coverage")
	again, _ := i.Snapshot(t.Context(), checked)
	if change, _ := i.Change(t.Context(), checked, again, nil); change != nil {
		t.Error("running the check counts as work")
	}
	i.Sh("echo x > broken")
	now, _ := i.Snapshot(t.Context(), again)
	change, _ := i.Change(t.Context(), checked, now, nil)
	_, err := i.MoveAside(t.Context(), i.start, now, "aside", "Title\n")
	if got := i.Sh("git diff --name-only " + change.From + " " + change.To + "; git status --porcelain"); err != nil || got != "broken\n?? coverage" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAChangeIncludesWhatIsLeftOfTheEarlierOne(t *testing.T) {
	i, _ := work(t, first, "rm src/b.txt; echo 1 > one; echo 2 > two")
	earlier, _ := i.Change(t.Context(), i.start, i.now, nil)
	i.Sh("echo mine > two; echo mine > draft")
	before, _ := i.Snapshot(t.Context(), i.now)
	i.Sh("echo 3 > three")
	after, _ := i.Snapshot(t.Context(), before)
	change, _ := i.Change(t.Context(), before, after, earlier)
	if got := i.Sh("git diff --name-only " + change.From + " " + change.To + " | xargs"); got != "one src/b.txt three" {
		t.Errorf("got %q", got)
	}
}

func TestAHugeFileIsNamedAndNotSaved(t *testing.T) {
	i, _ := work(t, first, "touch dump")
	if err := os.Truncate(filepath.Join(i.Path, "dump"), largestFile+1); err != nil {
		t.Fatal(err)
	}
	now, err := i.Snapshot(t.Context(), i.start)
	if err != nil || now.Tree != i.start.Tree || i.SameFiles(t.Context(), now, i.start) || now.Unsaved(i.start)["dump"] != largestFile+1 {
		t.Errorf("got %+v, %v", now, err)
	}
}

func TestPruneKeepsNewAndDestroyedSnapshots(t *testing.T) {
	i, _ := work(t, first, ":")
	refs := []string{DestroyedRefs + "2026-01-01/a", SavedRefs + "2026-01-02/a/before", SavedRefs + "2026-01-01/a/before"}
	for _, ref := range refs {
		if err := i.Keep(t.Context(), ref, i.start.Commit); err != nil {
			t.Fatal(err)
		}
	}
	i.Prune(t.Context(), "2026-01-02")
	if got := strings.Fields(i.Sh("git for-each-ref --format='%(refname)' refs/nightledger")); !slices.Equal(got, refs[:2]) {
		t.Errorf("got %q", got)
	}
}
