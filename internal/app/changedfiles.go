package app

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/workspace"
)

// FileKind is how a file changed.
type FileKind string

// The kinds. They are git's letters.
const (
	FileAdded    FileKind = "A"
	FileDeleted  FileKind = "D"
	FileRenamed  FileKind = "R"
	FileModified FileKind = "M"
	FileRetyped  FileKind = "T"
)

// ChangedFile is a file of a change.
type ChangedFile struct {
	// Key names it in an address. Path is masked, as is OldPath, which is set for a rename.
	Key, Path, OldPath string
	Kind               FileKind
	// OldMode and NewMode are set if they differ.
	OldMode, NewMode string
	Binary           bool
	// Link is set for a symbolic link, whose one line is its target.
	Link           bool
	Added, Removed int
	Flags          events.Flags
	// Part is nil unless its lines were read.
	Part *DiffPart

	// paths are git's own: the new one, and before it the old one of a rename.
	paths        []string
	oldID, newID string
}

// HasLines reports whether its diff has any lines.
func (f *ChangedFile) HasLines() bool { return f.Added+f.Removed > 0 }

// FileList is a page of a change's files, the flagged ones first, with the figures of them all.
type FileList struct {
	Files                 []*ChangedFile
	Count, Added, Removed int
	Page, Pages           int
}

func listFiles(files []*ChangedFile, page, size int) FileList {
	list := FileList{Count: len(files)}
	list.Files, list.Page, list.Pages = pageOf(files, page, size)
	for _, file := range files {
		list.Added += file.Added
		list.Removed += file.Removed
	}
	return list
}

// pageOf returns the page of a list that is nearest to a number, counted from 1.
func pageOf[T any](all []T, wanted, size int) (some []T, page, pages int) {
	pages = max(1, (len(all)+size-1)/size)
	page = max(1, min(wanted, pages))
	return all[(page-1)*size : min(len(all), page*size)], page, pages
}

// change is one attempt's work in a repository.
type change struct {
	events.Change
	repo     landing.Repo
	masker   *redact.Masker
	findings []events.Finding
}

// recordedChange returns the change of an exit that has one, as it was at that time.
func recordedChange(w *workspace.Workspace, exit events.Exit) change {
	c := change{Change: *exit.Change, repo: landing.In(w, exit.Repo), masker: w.Masker}
	if offer := exit.Offer; offer != nil {
		c.From, c.To, c.findings = offer.Parent, offer.Commit, offer.Findings
	}
	return c
}

// diff gives read the output of `git diff-tree` with some options, for some paths or for all.
func (c change) diff(ctx context.Context, options, paths []string, read func(*bufio.Reader) error) error {
	// An imported event could hold an option in place of a commit.
	if _, err := hex.DecodeString(c.From + c.To); err != nil || c.repo.Path == "" {
		return errors.New("the event names no change")
	}
	args := slices.Concat([]string{"--literal-pathspecs", "diff-tree", "-r", "--find-renames"}, options, []string{c.From, c.To, "--"}, paths)
	return c.repo.Read(ctx, "", read, args...)
}

// files lists the change's files, the flagged ones first.
func (c change) files(ctx context.Context) (files []*ChangedFile, err error) {
	err = c.diff(ctx, []string{"-z", "--raw", "--no-abbrev", "--numstat"}, nil, func(list *bufio.Reader) error {
		next := func() string {
			field, _ := list.ReadString(0)
			return strings.TrimSuffix(field, "\x00")
		}
		// Each file has ":OLDMODE NEWMODE OLDID NEWID STATUS" and its paths.
		field := next()
		for ; strings.HasPrefix(field, ":") && strings.Count(field, " ") == 4; field = next() {
			about := strings.Fields(field[1:])
			paths := []string{next()}
			if FileKind(about[4][:1]) == FileRenamed {
				paths = append(paths, next())
			}
			files = append(files, c.newFile(about, paths))
		}
		// Then each has "ADDED\tREMOVED\tPATH", with "-" for a binary file. A rename's paths follow as fields.
		for _, file := range files {
			added, rest, _ := strings.Cut(field, "\t")
			removed, _, _ := strings.Cut(rest, "\t")
			file.Added, _ = strconv.Atoi(added)
			file.Removed, _ = strconv.Atoi(removed)
			file.Binary = added == "-"
			if file.Kind == FileRenamed {
				_, _ = next(), next()
			}
			field = next()
		}
		return nil
	})
	var flagged, others []*ChangedFile
	for _, file := range files {
		if file.Flags != "" {
			flagged = append(flagged, file)
		} else {
			others = append(others, file)
		}
	}
	return append(flagged, others...), err
}

func (c change) newFile(about, paths []string) *ChangedFile {
	oldMode, newMode, kind, path := about[0], about[1], FileKind(about[4][:1]), paths[len(paths)-1]
	f := &ChangedFile{Kind: kind, paths: paths, oldID: about[2], newID: about[3], Link: newMode == "120000"}
	sum := sha256.Sum256([]byte(path))
	f.Key, f.Path = hex.EncodeToString(sum[:8]), readable(c.masker.Lines(), path)
	if kind == FileRenamed {
		f.OldPath = readable(c.masker.Lines(), paths[0])
	}
	if kind != FileAdded && kind != FileDeleted && oldMode != newMode {
		f.OldMode, f.NewMode = oldMode, newMode
	}
	var flags []events.Flag
	for _, finding := range c.findings {
		// A finding's path may be a folder. That of a change outside is in another checkout.
		within := func(path string) bool { return strings.HasPrefix(path+"/", strings.TrimSuffix(finding.Path, "/")+"/") }
		if finding.Flag != events.FlagOutside && slices.ContainsFunc(paths, within) {
			flags = append(flags, finding.Flag)
		}
	}
	f.Flags = events.FlagsOf(flags...)
	return f
}
