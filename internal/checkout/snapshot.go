package checkout

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nightledger.example/ledger/internal/order"
)

// A snapshot adds its files to the user's repository, so it has limits. It takes the smallest first.
const (
	largestFile = 100 << 20
	mostBytes   = 512 << 20
	mostFiles   = 20_000
)

// State is the checkout at one time.
type State struct {
	// Commit has the files, tracked or not, as its Tree. Its first parent is HEAD, if it is not
	// HEAD itself. A further parent has the index.
	Commit, Tree string
	status
	// unsaved holds the dirty paths that Tree lacks: those past a limit, unreadable files, and repositories.
	unsaved map[string]stamp
	// indexCommit has the index, if anything is staged.
	indexCommit string
	// tips are the commits of the local branches.
	tips []string

	// These are set by [Checkout.Start]. folder holds a copy of the index. verbatim has the ID
	// of each dirty file's content without git's conversions, such as that of line ends.
	folder   string
	verbatim map[string]string
	// stash holds the stash's entries, and taken is the time by the file system's clock.
	stash []string
	taken time.Time
}

// Start is the snapshot before an item. It also holds what [Checkout.MoveAside] needs to go
// back to it, until [State.Close].
func (c *Checkout) Start(ctx context.Context) (*State, error) {
	s, err := c.snapshot(ctx, nil, afterAgent)
	if err != nil {
		return nil, err
	}
	s.stash = c.stash(ctx)
	s.folder, err = os.MkdirTemp("", "nightledger-index-")
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(s.folder); err == nil {
		s.taken = info.ModTime()
	}
	err = errors.Join(copyIndex(c.index(), s.index()), c.hashVerbatim(ctx, s))
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close removes the temporary files of [Checkout.Start].
func (s *State) Close() { _ = os.RemoveAll(s.folder) }

func (s *State) index() string    { return filepath.Join(s.folder, "index") }
func (c *Checkout) index() string { return filepath.Join(c.gitDir, "index") }

// Snapshot is the snapshot after an agent. It judges the files that earlier knew as earlier did,
// whatever the agent did to .gitignore.
func (c *Checkout) Snapshot(ctx context.Context, earlier *State) (*State, error) {
	return c.snapshot(ctx, earlier, afterAgent)
}

// AfterChecks is [Checkout.Snapshot] after checks. Their new untracked files are nobody's work from then on.
func (c *Checkout) AfterChecks(ctx context.Context, earlier *State) (*State, error) {
	return c.snapshot(ctx, earlier, afterChecks)
}

// AfterFirstChecks is [Checkout.AfterChecks] before the agent. An untracked file that these checks
// rewrite, such as last night's coverage report, is theirs too.
func (c *Checkout) AfterFirstChecks(ctx context.Context, earlier *State) (*State, error) {
	return c.snapshot(ctx, earlier, afterFirstChecks)
}

// step is what came before a snapshot.
type step int

const (
	afterAgent step = iota
	afterChecks
	afterFirstChecks
)

// dirtyEntry is a look-up in a state that may be nil.
func (s *State) dirtyEntry(path string) (e entry, found bool) {
	if s != nil {
		e, found = s.dirty[path]
	}
	return e, found
}

func (c *Checkout) snapshot(ctx context.Context, earlier *State, after step) (*State, error) {
	now, err := c.status(ctx)
	if err != nil {
		return nil, err
	}
	s := &State{status: now, unsaved: map[string]stamp{}}
	if earlier != nil {
		c.keepIgnoreRules(ctx, s, earlier)
	}
	for path, e := range s.dirty {
		if known, was := earlier.dirtyEntry(path); e.untracked && (after == afterFirstChecks && known != e || after == afterChecks && !was) {
			c.byChecks[path] = true
		}
	}
	// Most checks change nothing that git sees.
	if after != afterAgent && s.head == earlier.head && s.branch == earlier.branch && maps.Equal(s.dirty, earlier.dirty) {
		s.Commit, s.Tree, s.indexCommit, s.unsaved, s.tips = earlier.Commit, earlier.Tree, earlier.indexCommit, earlier.unsaved, earlier.tips
		return s, nil
	}
	tips, _ := c.Git.Run(ctx, "show-ref", "--heads", "--hash") // It fails where there is no commit yet.
	s.tips = strings.Fields(tips)
	if len(s.dirty) == 0 && !s.staged && s.head != "" {
		s.Commit, s.Tree = s.head, c.Git.Resolve(ctx, s.head+"^{tree}")
		return s, nil
	}
	return s, c.commit(ctx, s, c.choose(s, earlier))
}

// keepIgnoreRules takes back the effect of a changed .gitignore on the files that were there before.
func (c *Checkout) keepIgnoreRules(ctx context.Context, s, earlier *State) {
	for path, e := range earlier.dirty {
		if e.untracked && s.wasIgnored(path) {
			e.stamp = c.stamp(ctx, path)
			s.dirty[path] = e
		}
	}
	for path, e := range s.dirty {
		if e.untracked && earlier.dirty[path] == (entry{}) && earlier.wasIgnored(path) {
			delete(s.dirty, path)
			s.ignored[path] = true
		}
	}
}

// choose returns the dirty paths to take from the folder, and notes the others as unsaved.
func (c *Checkout) choose(s, earlier *State) (chosen []string) {
	if earlier == nil {
		earlier = &State{}
	}
	// A file that the earlier snapshot has comes first, or it would seem to be deleted.
	weight := func(path string) int64 {
		if _, known := earlier.dirty[path]; known {
			return 0
		}
		return s.dirty[path].size
	}
	var total int64
	for _, path := range order.Sorted(maps.Keys(s.dirty), func(a, b string) int { return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(a, b)) }) {
		e := s.dirty[path]
		_, wasUnsaved := earlier.unsaved[path]
		tooMuch := e.size > largestFile || total+e.size > mostBytes || len(chosen) >= mostFiles
		switch {
		case !e.inFolder:
		case e.stamp == stamp{}:
			chosen = append(chosen, path)
		case wasUnsaved || tooMuch || !c.canStore(path, e.mode):
			s.unsaved[path] = e.stamp
		default:
			chosen = append(chosen, path)
			total += e.size
		}
	}
	return chosen
}

func (c *Checkout) canStore(path string, mode fs.FileMode) bool {
	if !mode.IsRegular() {
		return mode&fs.ModeSymlink != 0
	}
	file, err := os.Open(c.file(path))
	if err != nil {
		return false
	}
	return file.Close() == nil
}

// commit writes the snapshot's commit, from a copy of the index.
func (c *Checkout) commit(ctx context.Context, s *State, paths []string) error {
	g, done, err := c.Git.Unnamed().WithScratchIndex()
	if err != nil {
		return err
	}
	defer done()
	if err := copyIndex(c.index(), g.Index); err != nil {
		return err
	}
	if s.staged && !s.unmerged {
		if s.indexCommit, err = g.CommitIndex(ctx, "The index\n", s.head); err != nil {
			return err
		}
	}
	var present, missing []string
	for _, path := range paths {
		if s.dirty[path].stamp == (stamp{}) {
			missing = append(missing, path)
		} else {
			present = append(present, path)
		}
	}
	err = errors.Join(g.UpdateIndex(ctx, missing, "--force-remove"), g.Add(ctx, present))
	if err != nil {
		return err
	}
	if s.Tree, err = g.Run(ctx, "write-tree"); err != nil {
		return err
	}
	s.Commit, err = g.Commit(ctx, s.Tree, "The checkout's files, with uncommitted and untracked ones\n", s.head, s.indexCommit)
	return err
}

// copyIndex copies an index to a new file, if it exists. It keeps the file's time, by which git
// knows the entries whose own times it cannot trust.
func copyIndex(from, to string) error {
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// quoted writes a path as git reads it from a line.
var quoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

func (c *Checkout) hashVerbatim(ctx context.Context, s *State) error {
	var paths []string
	var list strings.Builder
	for path, e := range s.dirty {
		if _, unsaved := s.unsaved[path]; !unsaved && e.stamp != (stamp{}) && e.mode.IsRegular() && e.size <= largestFile {
			paths = append(paths, path)
			list.WriteString(`"` + quoted.Replace(path) + "\"\n")
		}
	}
	if len(paths) == 0 {
		return nil
	}
	ids, err := c.Git.Pipe(ctx, list.String(), "hash-object", "-w", "--no-filters", "--stdin-paths")
	s.verbatim = map[string]string{}
	for i, id := range strings.Fields(ids) {
		s.verbatim[paths[i]] = id
	}
	return err
}
