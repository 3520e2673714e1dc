package git

import (
	"context"
	"strings"
)

// FileChange is a file that differs between two commits.
type FileChange struct {
	// Old and New are its two sides. The Path of one is empty for an added or a deleted file.
	Old, New Blob
}

// Blob is a file in a commit.
type Blob struct {
	Path, Mode, ID string
}

// IsFile reports whether it exists, and is neither a link nor a submodule.
func (b Blob) IsFile() bool { return strings.HasPrefix(b.Mode, "100") }

// Diff lists the files that differ between two commits or trees. It reads no file's content, so
// only a file that was moved unchanged counts as renamed.
func (d Dir) Diff(ctx context.Context, from, to string) ([]FileChange, error) {
	// An entry is ":OLDMODE NEWMODE OLDID NEWID STATUS", then its path, then a second for a rename.
	fields, err := d.List(ctx, "diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--find-renames=100%", from, to, "--")
	var changes []FileChange
	for len(fields) > 1 {
		about := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		change := FileChange{Old: Blob{fields[1], about[0], about[2]}, New: Blob{fields[1], about[1], about[3]}}
		fields = fields[2:]
		switch about[4][0] {
		case 'A':
			change.Old = Blob{}
		case 'D':
			change.New = Blob{}
		case 'R':
			change.New.Path = fields[0]
			fields = fields[1:]
		}
		changes = append(changes, change)
	}
	return changes, err
}
