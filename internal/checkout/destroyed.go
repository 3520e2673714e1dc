package checkout

import (
	"context"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/sys/git"
)

// mostCompared is how much of a file is searched for the user's lines.
const mostCompared = 1 << 20

// destroyed returns the files whose uncommitted content is in one snapshot and not in a later one.
// Such a file was deleted, was reset to HEAD's version, or has lost most of its uncommitted lines.
func (c *Checkout) destroyed(ctx context.Context, before, after *State) ([]string, error) {
	if len(before.dirty) == 0 || before.Tree == after.Tree {
		return nil, nil
	}
	var touched []git.FileChange
	var added []string
	err := c.Git.Diff(ctx, before.Commit, after.Commit, func(change git.FileChange) {
		_, dirty := before.dirty[change.Old.Path]
		_, unsaved := after.unsaved[change.Old.Path]
		if dirty && !unsaved && !c.byChecks[change.Old.Path] && change.Old.ID != change.New.ID && change.Old.Mode != git.ModeSubmodule {
			touched = append(touched, change)
		} else if change.Old.Path == "" && change.New.IsFile() && len(added) < 50 {
			added = append(added, change.New.ID)
		}
	})
	if err != nil || len(touched) == 0 {
		return nil, err
	}
	committed, err := c.committed(ctx, before)
	if err != nil {
		return nil, err
	}

	var lost []string
	var rewritten []git.FileChange
	for _, change := range touched {
		inHead, uncommitted := committed[change.Old.Path]
		switch {
		case !uncommitted:
		case change.New.ID == inHead.ID && change.New.Path != "", !change.Old.IsFile():
			lost = append(lost, change.Old.Path)
		case change.New.Path == "" || !c.byAgents[change.Old.ID]:
			rewritten = append(rewritten, change)
		}
	}
	for _, change := range rewritten[min(len(rewritten), mostRewritten):] {
		if change.New.Path == "" {
			lost = append(lost, change.Old.Path)
		}
	}
	gone, err := c.lostLines(ctx, rewritten[:min(len(rewritten), mostRewritten)], committed, added)
	lost = append(lost, gone...)
	slices.Sort(lost)
	return lost, err
}

// mostRewritten is how many files are compared line by line. Of the others, only a deletion counts.
const mostRewritten = 500

// committed returns HEAD's version of each file that a snapshot has in another version. It is the
// zero value for a new file.
func (c *Checkout) committed(ctx context.Context, s *State) (map[string]git.Blob, error) {
	head := s.head
	if head == "" {
		head, _ = c.Git.Run(ctx, "mktree")
	}
	blobs := map[string]git.Blob{}
	err := c.Git.Diff(ctx, head, s.Commit, func(change git.FileChange) {
		if change.Old.ID != change.New.ID {
			blobs[change.New.Path] = change.Old
		}
	})
	return blobs, err
}

// lostLines returns the files that have lost most of their uncommitted lines. A line that is now
// in one of the added files was moved.
func (c *Checkout) lostLines(ctx context.Context, changes []git.FileChange, committed map[string]git.Blob, added []string) (lost []string, err error) {
	// own holds the uncommitted lines of each file that are not yet found again, and total how many there were.
	own, total := map[string]lineSet{}, map[string]int{}
	var pairs []git.FileChange
	for _, change := range changes {
		pairs = append(pairs, git.FileChange{Old: committed[change.Old.Path], New: change.Old})
	}
	err = c.Git.ReadPairs(ctx, pairs, mostCompared, func(pair git.FileChange, head, draft string, _ bool) {
		lines := linesOf(draft)
		lines.remove(head)
		lines.limit()
		own[pair.New.Path] = lines
		total[pair.New.Path] = len(lines)
	})
	if err != nil {
		return nil, err
	}

	pairs = nil
	for _, change := range changes {
		pairs = append(pairs, git.FileChange{New: change.New})
	}
	for _, id := range added {
		pairs = append(pairs, git.FileChange{New: git.Blob{Mode: "100644", ID: id}})
	}
	err = c.Git.ReadPairs(ctx, pairs, mostCompared, func(pair git.FileChange, _, now string, _ bool) {
		for path, lines := range own {
			if pair.New.Path == path || pair.New.Path == "" {
				lines.remove(now)
			}
		}
	})
	for _, change := range changes {
		path := change.Old.Path
		emptyAndDeleted := total[path] == 0 && change.New.Path == "" && committed[path].ID == ""
		if emptyAndDeleted || 2*len(own[path]) > total[path] {
			lost = append(lost, path)
		}
	}
	return lost, err
}

// lineSet holds lines by their hashes. Blank lines and spacing do not count.
type lineSet map[uint64]bool

var seed = maphash.MakeSeed()

func hashOf(line string) uint64 { return maphash.String(seed, strings.Join(strings.Fields(line), "")) }

func linesOf(content string) lineSet {
	lines := lineSet{}
	for line := range strings.Lines(content) {
		if strings.TrimSpace(line) != "" {
			lines[hashOf(line)] = true
		}
	}
	return lines
}

func (s lineSet) remove(content string) {
	for line := range strings.Lines(content) {
		if len(s) == 0 {
			return
		}
		delete(s, hashOf(line))
	}
}

// limit keeps a sample of the lines, which bounds the memory for many large files.
func (s *lineSet) limit() {
	const most = 200
	sample := lineSet{}
	for _, hash := range slices.Sorted(maps.Keys(*s))[:min(len(*s), most)] {
		sample[hash] = true
	}
	*s = sample
}
