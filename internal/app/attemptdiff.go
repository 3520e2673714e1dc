package app

import (
	"context"
	"errors"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/review"
)

// A diff lists diffFiles files at a time, and comes with about diffLines of their lines.
const (
	diffFiles = 50
	diffLines = 1500
)

// AttemptDiff is an attempt's change, for a page.
type AttemptDiff struct {
	// Night and Attempt are as in [DiffOptions].
	Night, Attempt, Title, Repo string
	FileList
}

// DiffOptions chooses a page of a change's files, or with File a part of one file. Both count from 1.
type DiffOptions struct {
	Night, Attempt string
	Page           int
	// File is the Key of a [ChangedFile].
	File string
	Part int
}

// ErrNoChange means that there is no such attempt or file, or that the attempt changed nothing.
var ErrNoChange = errors.New("no such change is on record")

// DiffOf returns the change of an attempt that began or ended in a night. It records nothing.
func DiffOf(ctx context.Context, w *workspace.Workspace, o DiffOptions) (AttemptDiff, error) {
	if !events.ValidNight(o.Night) {
		return AttemptDiff{}, ErrNoChange
	}
	d := AttemptDiff{Night: o.Night, Attempt: o.Attempt}
	var work review.Work
	var findings []events.Finding
	for _, night := range []string{o.Night, addNights(o.Night, 1)} {
		for _, e := range w.Log.Skim(ctx, w.Config.Host, night, events.TypeSpawn, events.TypeExit, events.TypeFlagged) {
			if spawn, ok := e.Data.(events.Spawn); ok && spawn.Attempt == o.Attempt {
				d.Title = spawn.Title
			} else if flagged, ok := e.Data.(events.Flagged); ok && flagged.Attempt == o.Attempt {
				findings = flagged.Findings
			} else if exit, ok := e.Data.(events.Exit); ok && exit.Attempt == o.Attempt {
				work.Exit = exit
			}
		}
	}
	if work.Change == nil {
		return d, ErrNoChange
	}
	c := recordedChange(w, work.Exit)
	if work.Offer != nil && w.Review(ctx).Waits(o.Attempt) {
		c = waitingChange(ctx, w, work)
	}
	c.findings = append(findings, c.findings...)
	d.Repo = work.Repo
	files, err := c.files(ctx)
	if err != nil {
		return d, commitsGone(w, work.Repo)
	}
	d.FileList = listFiles(files, o.Page, diffFiles)
	if o.File == "" {
		c.readFirstParts(ctx, d.Files, diffLines)
		return d, nil
	}
	d.Files = slices.DeleteFunc(files, func(f *ChangedFile) bool { return f.Key != o.File })
	if len(d.Files) == 0 {
		return d, ErrNoChange
	}
	d.Page, d.Pages = 1, 1
	c.readPart(ctx, d.Files, o.Part)
	return d, nil
}

// waitingChange returns what `accept` would take, which includes a person's commits on the work's branch.
func waitingChange(ctx context.Context, w *workspace.Workspace, work review.Work) change {
	c := recordedChange(w, work.Exit)
	if amended, err := c.repo.Amended(ctx, []review.Work{work}); err == nil {
		return recordedChange(w, amended[0].Exit)
	}
	return c
}

// readFirstParts reads the lines of the first files, up to about a number of lines, and returns how
// many it read. It passes over a long file, unless that is flagged.
func (c change) readFirstParts(ctx context.Context, files []*ChangedFile, room int) (lines int) {
	var chosen []*ChangedFile
	planned := 0
	for _, file := range files {
		size := file.Added + file.Removed
		if size > 0 && planned < room && (size < partLines || file.Flags != "") {
			chosen = append(chosen, file)
			// Changed lines come with some lines of context.
			planned += min(partLines, 2*size+6)
		}
	}
	c.readPart(ctx, chosen, 1)
	for _, file := range chosen {
		lines += len(file.Part.Lines)
		// Another file may have made the patch too large, so this one is left to be read alone.
		if len(file.Part.Lines) == 0 {
			file.Part = nil
		}
	}
	return lines
}
