// Package flags reads a change in a git repository for what a person should look at before a
// merge. docs/flags.md has the rules. It streams the change, so its memory does not depend on
// the size of a file or on their number.
package flags

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/flags/weakened"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/sys/git"
)

// Rules are the settings that flags depend on.
type Rules struct {
	// Checks are the item's check commands. They run in Folder, which is relative to the top of the repository.
	Checks []string
	Folder string
	// Protect is night.protect.
	Protect []string
	Masker  *redact.Masker
}

const (
	// mostFindings is how many findings one flag keeps.
	mostFindings = 20
	// groupSize is how many changed files are read at a time.
	groupSize = 2000
	// mostSources is how many changed source files are searched for weakened tests.
	mostSources = 5000
)

type reader struct {
	Rules
	repo git.Dir
	from string
	// scripts holds the checks by the files that they run.
	scripts map[string]string
	// folders holds each folder with the name of a folder of dependencies, and whether it is new.
	folders map[string]bool
	found   map[events.Flag][]events.Finding
}

// Work is what an item has done.
type Work struct {
	Change events.Change
	// History is the range of its commits. A secret or a large file in one of them counts, even if a later one removes it.
	History events.Change
	// Unsaved holds the sizes of further new files, which no commit has. Only their names and sizes count.
	Unsaved map[string]int64
}

// Read returns the findings of some work. With an error, they are incomplete.
func Read(ctx context.Context, repo git.Dir, work Work, rules Rules) ([]events.Finding, error) {
	change, unsaved := work.Change, work.Unsaved
	r := &reader{Rules: rules, repo: repo, from: change.From, folders: map[string]bool{}, found: map[events.Flag][]events.Finding{}}
	r.scripts = scriptsOf(rules.Checks, rules.Folder)
	var group, sources []git.FileChange
	var err error
	readGroup := func() {
		err = errors.Join(err, r.readProtected(ctx, group), r.readSettings(ctx, group), r.readContents(ctx, group))
		group = group[:0]
	}
	add := func(file git.FileChange) {
		r.readName(file)
		inDependencies := r.inNewDependencies(ctx, file.New.Path)
		if !inDependencies && len(sources) < mostSources && (weakened.Reads(file.Old.Path) || weakened.Reads(file.New.Path)) {
			sources = append(sources, file)
		}
		group = append(group, file)
		if len(group) == groupSize {
			readGroup()
		}
	}
	diffErr := repo.Diff(ctx, change.From, change.To, add)
	for _, path := range slices.Sorted(maps.Keys(unsaved)) {
		add(git.FileChange{New: git.Blob{Path: path}})
		r.readSize(path, 0, unsaved[path])
	}
	readGroup()
	weaker, testsErr := weakened.Find(ctx, repo, sources)
	for _, finding := range weaker {
		r.add(finding)
	}

	err = errors.Join(err, r.readHistory(ctx, work))

	var all []events.Finding
	for _, flag := range slices.Sorted(maps.Keys(r.found)) {
		all = append(all, r.found[flag]...)
	}
	return all, cmp.Or(diffErr, err, testsErr)
}

// readHistory reads each commit for secrets and bulk.
func (r *reader) readHistory(ctx context.Context, work Work) error {
	const mostCommits = "--max-count=200"
	if work.History.From == "" || work.History.To == "" {
		return nil
	}
	list, err := r.repo.Run(ctx, "rev-list", "--no-merges", "--min-parents=1", mostCommits, work.History.To, "^"+work.History.From)
	commits := strings.Fields(list)
	if len(commits) == 1 && work.History == work.Change {
		return err
	}
	markers := r.found[events.FlagConflictMarkers]
	for _, commit := range commits {
		var files []git.FileChange
		diffErr := r.repo.Diff(ctx, commit+"^", commit, func(file git.FileChange) {
			r.readName(file)
			if !r.inNewDependencies(ctx, file.New.Path) && len(files) < groupSize {
				files = append(files, file)
			}
		})
		err = errors.Join(err, diffErr, r.readContents(ctx, files))
	}
	// Markers that a later commit removed do no harm.
	r.found[events.FlagConflictMarkers] = markers
	return err
}

// add keeps a finding, unless its flag already names the file, or has enough findings.
func (r *reader) add(f events.Finding) {
	known := r.found[f.Flag]
	if len(known) < mostFindings && !slices.ContainsFunc(known, func(other events.Finding) bool { return other.Path == f.Path }) {
		r.found[f.Flag] = append(known, f)
	}
}
