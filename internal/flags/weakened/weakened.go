// Package weakened finds the tests that a change deletes, skips or leaves with fewer assertions.
//
// It lists the tests of the changed files before and after, and pairs them by name and then by
// content. A loss does not count if its content turns up in other tests, or if it names
// something that the change takes out of the tested code.
package weakened

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
)

const (
	// largestFile is the most bytes of a file that is read. A larger one is generated.
	largestFile = 1 << 20
	// mostTests bounds the memory. No further file is read once there are so many.
	mostTests = 40_000
)

// file is a changed file with both of its texts. A path is empty for an added or a deleted file.
type file struct{ oldPath, before, newPath, after string }

// reader calls each for the changed files that want accepts by one of their paths.
type reader func(want func(path string) bool, each func(file)) error

// Find returns a finding for each of some changed files whose tests became weaker.
func Find(ctx context.Context, repo git.Dir, changes []git.FileChange) ([]events.Finding, error) {
	if !slices.ContainsFunc(changes, func(c git.FileChange) bool { return mayHaveTests(c.Old.Path) || mayHaveTests(c.New.Path) }) {
		return nil, nil
	}
	return find(func(want func(string) bool, each func(file)) error {
		wanted := slices.DeleteFunc(slices.Clone(changes), func(c git.FileChange) bool { return !want(c.Old.Path) && !want(c.New.Path) })
		return repo.ReadPairs(ctx, wanted, largestFile, func(c git.FileChange, before, after string, whole bool) {
			if whole || c.New.Path == "" {
				each(file{c.Old.Path, text.DecodeFile([]byte(before)), c.New.Path, text.DecodeFile([]byte(after))})
			}
		})
	})
}

func find(read reader) ([]events.Finding, error) {
	var c change
	err := read(mayHaveTests, func(f file) {
		if len(c.before)+len(c.after) < mostTests {
			c.add(f)
		}
	})
	if err != nil {
		return nil, err
	}
	return c.findings(read)
}

// change holds the tests of the changed files.
type change struct {
	before, after []*test
	// emptied holds the helpers that no longer assert anything, or no longer run the tests.
	emptied []weakening
}

var namedAsTest = text.Pattern(`(?i)(?:test|spec|\.cy\.|IT\.)[^/]*$`)

func (c *change) add(f file) {
	before, after := outlineOf(f.oldPath, f.before), outlineOf(f.newPath, f.after)
	// A runner finds the tests in a folder by the names of their files.
	if path.Dir(f.oldPath) == path.Dir(f.newPath) && namedAsTest().MatchString(f.oldPath) && !namedAsTest().MatchString(f.newPath) && after.language != &rust {
		after.skips++
	}
	helpersBefore, helpersAfter := before.helpers(), after.helpers()
	c.before = append(c.before, before.tests(after, helpersBefore)...)
	c.after = append(c.after, after.tests(before, helpersAfter)...)
	if after.runsNoTests() && !before.runsNoTests() {
		c.emptied = append(c.emptied, weakening{path: f.newPath, name: "TestMain", reason: events.ReasonTestSkipped})
	}
	for _, name := range slices.Sorted(maps.Keys(helpersAfter)) {
		old, now := helpersBefore[name], helpersAfter[name]
		// A helper that got new words may assert in a way that is not known here.
		if old.assertions > 0 && now.assertions == 0 && len(now.words.without(old.words)) <= 1 && before.language != &rust {
			c.emptied = append(c.emptied, weakening{path: f.newPath, name: name, reason: events.ReasonFewerAssertions, lost: []wordSet{old.words}, needed: 1})
		}
	}
}

func (c *change) findings(read reader) ([]events.Finding, error) {
	found := slices.Concat(c.weakenings(), c.emptied)
	removed, err := removedCode(read, found, c.after)
	return perFile(slices.DeleteFunc(found, func(w weakening) bool { return w.followsCode(removed) })), err
}

// perFile gives each file one finding, for the first of deleted, skipped and fewer assertions that it has.
func perFile(found []weakening) (findings []events.Finding) {
	const mostNamed = 3
	byFile := map[string][]weakening{}
	for _, w := range found {
		byFile[w.path] = append(byFile[w.path], w)
	}
	order := []events.Reason{events.ReasonTestDeleted, events.ReasonTestSkipped, events.ReasonFewerAssertions}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		worst := slices.MinFunc(byFile[name], func(a, b weakening) int {
			return cmp.Compare(slices.Index(order, a.reason), slices.Index(order, b.reason))
		})
		var names []string
		for _, w := range byFile[name] {
			if w.reason == worst.reason && w.name != "" {
				names = append(names, text.Head(w.name, 60))
			}
		}
		if len(names) > mostNamed {
			names = append(names[:mostNamed], "…")
		}
		findings = append(findings, events.Finding{Flag: events.FlagTestsWeakened, Reason: worst.reason, Path: name, Detail: strings.Join(names, ", ")})
	}
	return findings
}
