package git

import (
	"bufio"
	"cmp"
	"context"
	"strconv"
	"strings"

	"nightledger.example/ledger/events"
)

// FileChange is a file that differs between two commits.
type FileChange struct {
	// Old and New are its two sides. One is the zero value for an added or a deleted file.
	Old, New Blob
}

// Path returns the file's latest path.
func (c FileChange) Path() string { return cmp.Or(c.New.Path, c.Old.Path) }

// Blob is a file in a commit.
type Blob struct {
	Path, Mode, ID string
}

// ModeSubmodule is the mode of a link to another repository's commit.
const ModeSubmodule = "160000"

// IsFile reports whether it exists, and is neither a link nor a submodule.
func (b Blob) IsFile() bool { return strings.HasPrefix(b.Mode, "100") }

// Diff calls each for the files that differ between two commits or trees. It reads no file's
// content, so only a file that was moved unchanged counts as renamed.
func (d Dir) Diff(ctx context.Context, from, to string, each func(FileChange)) error {
	// An entry is ":OLDMODE NEWMODE OLDID NEWID STATUS", then its path, then a second for a rename.
	return d.Read(ctx, "", func(list *bufio.Reader) error {
		next := func() string {
			field, _ := list.ReadString(0)
			return strings.TrimSuffix(field, "\x00")
		}
		for {
			about := strings.Fields(strings.TrimPrefix(next(), ":"))
			if len(about) < 5 {
				return nil
			}
			path := next()
			change := FileChange{Old: Blob{path, about[0], about[2]}, New: Blob{path, about[1], about[3]}}
			switch about[4][0] {
			case 'A':
				change.Old = Blob{}
			case 'D':
				change.New = Blob{}
			case 'R':
				change.New.Path = next()
			}
			each(change)
		}
	}, "diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--find-renames=100%", from, to, "--")
}

// Measure counts the files and lines that differ between two commits, into b.
func (d Dir) Measure(ctx context.Context, from, to string, b *events.Branch) {
	changes, _ := d.Run(ctx, "diff-tree", "-r", "--numstat", "--find-renames", from, to, "--")
	for line := range strings.Lines(changes) {
		// A binary file has "-" for both.
		if fields := strings.Fields(line); len(fields) > 2 {
			added, _ := strconv.Atoi(fields[0])
			removed, _ := strconv.Atoi(fields[1])
			b.Files++
			b.Added += added
			b.Removed += removed
		}
	}
}
