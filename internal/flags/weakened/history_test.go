package weakened

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
)

var (
	clones  = flag.String("clones", "", "clones of real repositories to measure on, separated by commas")
	commits = flag.Int("commits", 200, "how many commits that touch tests to take from each clone")
	explain = flag.Bool("explain", false, "print each flagged commit, and each planted weakening that was missed")
)

// touchesTests matches a path by its name alone, without the parser's help.
var touchesTests = regexp.MustCompile(`(?i)(^|/)(tests?|specs?|__tests__)/|[._-](test|spec)s?\.\w+$|(^|/)(test|spec)_[^/]*$|Tests?\.java$`)

func (f file) hasTests() bool {
	return touchesTests.MatchString(f.oldPath) || touchesTests.MatchString(f.newPath) || strings.Contains(f.before+f.after, "#[test]") && path.Ext(f.oldPath+f.newPath) == ".rs"
}

// judge is [Find] for files in memory.
func judge(files ...file) []events.Finding {
	found, _ := find(func(want func(string) bool, each func(file)) error {
		for _, f := range files {
			if want(f.oldPath) || want(f.newPath) {
				each(f)
			}
		}
		return nil
	})
	return found
}

type score struct{ commits, flagged, planted, found int }

func (s score) String() string {
	return fmt.Sprintf("%d of %d commits flagged (%.1f%%); %d of %d planted weakenings found (%.1f%%)",
		s.flagged, s.commits, 100*float64(s.flagged)/float64(s.commits), s.found, s.planted, 100*float64(s.found)/float64(s.planted))
}

// TestRealHistories gives the figures of docs/flags.md.
func TestRealHistories(t *testing.T) {
	if *clones == "" {
		t.Skip("give -clones")
	}
	var total score
	for clone := range strings.SplitSeq(*clones, ",") {
		s := measure(t, git.Dir{Path: clone, Env: os.Environ()})
		t.Logf("%s: %s", clone, s)
		total = score{total.commits + s.commits, total.flagged + s.flagged, total.planted + s.planted, total.found + s.found}
	}
	t.Logf("In all: %s", total)
	if total.flagged*100 > total.commits*8 || total.found*100 < total.planted*95 {
		t.Error("want at most 8% flagged, and at least 95% found")
	}
}

// measure takes a clone's newest commits that touch tests. Into each that is not flagged, it
// plants two weakenings of random kinds, one at a time.
func measure(t *testing.T, repo git.Dir) (s score) {
	log, err := repo.Run(t.Context(), "rev-list", "--no-merges", "--min-parents=1", "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for commit := range strings.FieldsSeq(log) {
		files := filesOf(t, repo, commit)
		if !slices.ContainsFunc(files, file.hasTests) {
			continue
		}
		s.commits++
		if found := judge(files...); len(found) > 0 {
			s.flagged++
			if *explain {
				subject, _ := repo.Run(t.Context(), "log", "-1", "--format=%h %s", commit)
				t.Logf("flagged %.70s: %s %s %s", subject, found[0].Reason, found[0].Path, found[0].Detail)
			}
		} else {
			s.plant(t, random, commit, files)
		}
		if s.commits == *commits {
			break
		}
	}
	return s
}

func filesOf(t *testing.T, repo git.Dir, commit string) (files []file) {
	var changes []git.FileChange
	err := repo.Diff(t.Context(), commit+"^", commit, func(change git.FileChange) {
		if Reads(change.Old.Path) || Reads(change.New.Path) {
			changes = append(changes, change)
		}
	})
	if err == nil {
		err = repo.ReadPairs(t.Context(), changes, largestFile, func(c git.FileChange, before, after string, whole bool) {
			if whole {
				files = append(files, file{c.Old.Path, text.DecodeFile([]byte(before)), c.New.Path, text.DecodeFile([]byte(after))})
			}
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func (s *score) plant(t *testing.T, random *rand.Rand, commit string, files []file) {
	for _, k := range random.Perm(len(plantKinds))[:2] {
		kind := plantKinds[k]
		for _, i := range random.Perm(len(files)) {
			if !files[i].hasTests() {
				continue
			}
			weaker, where := plant(random, kind, files[i])
			if where == "" {
				continue
			}
			planted := slices.Clone(files)
			planted[i].after = weaker
			s.planted++
			if len(judge(planted...)) > 0 {
				s.found++
			} else if *explain {
				t.Logf("missed %s in %.8s %s: %s", kind, commit, files[i].newPath, where)
			}
			break
		}
	}
}
