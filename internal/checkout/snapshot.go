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
	"slices"
	"strings"

	"nightledger.example/ledger/internal/sys/git"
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
	// tips are the commits of the local branches.
	tips []string

	// These are set by [Checkout.Start]. folder holds a copy of the index. verbatim has the ID
	// of each dirty file's content without git's conversions, such as that of line ends.
	folder   string
	verbatim map[string]string
	// byChecks holds the files that checks had made by then.
	byChecks map[string]stamp
}

// Start is the snapshot before an item. It also holds what [Checkout.MoveAside] needs to go
// back to it, until [State.Close].
func (c *Checkout) Start(ctx context.Context) (*State, error) {
	s, err := c.snapshot(ctx, nil, false)
	if err != nil {
		return nil, err
	}
	s.byChecks = maps.Clone(c.byChecks)
	s.folder, err = os.MkdirTemp("", "nightledger-index-")
	if err != nil {
		return nil, err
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
	return c.snapshot(ctx, earlier, false)
}

// AfterCheck is [Checkout.Snapshot] after a check. This and later snapshots leave out the check's new files.
func (c *Checkout) AfterCheck(ctx context.Context, earlier *State) (*State, error) {
	return c.snapshot(ctx, earlier, true)
}

func (c *Checkout) snapshot(ctx context.Context, earlier *State, afterCheck bool) (*State, error) {
	now, err := c.status(ctx)
	if err != nil {
		return nil, err
	}
	s := &State{status: now, unsaved: map[string]stamp{}}
	if earlier != nil {
		c.keepIgnoreRules(ctx, s, earlier)
	}
	for path, e := range s.dirty {
		if afterCheck && e.untracked && earlier.dirty[path] == (entry{}) {
			c.byChecks[path] = e.stamp
		}
		if e.untracked && c.byChecks[path] == e.stamp {
			delete(s.dirty, path)
		}
	}
	// Most checks change nothing that git sees.
	if afterCheck && s.head == earlier.head && s.branch == earlier.branch && maps.Equal(s.dirty, earlier.dirty) {
		s.Commit, s.Tree, s.unsaved, s.tips = earlier.Commit, earlier.Tree, earlier.unsaved, earlier.tips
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
	for _, path := range slices.SortedFunc(maps.Keys(s.dirty), func(a, b string) int { return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(a, b)) }) {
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
	g, done, err := c.scratchIndex()
	if err != nil {
		return err
	}
	defer done()
	if err := copyIndex(c.index(), g.Index); err != nil {
		return err
	}
	var staged string
	if s.staged && !s.unmerged {
		if staged, err = commitIndex(ctx, g, "The index\n", s.head); err != nil {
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
	err = errors.Join(g.UpdateIndex(ctx, missing, "--force-remove"), g.UpdateIndex(ctx, present, "--add", "--remove", "--replace"))
	if err != nil {
		return err
	}
	if s.Tree, err = g.Run(ctx, "write-tree"); err != nil {
		return err
	}
	s.Commit, err = g.Commit(ctx, s.Tree, "The checkout's files, with uncommitted and untracked ones\n", s.head, staged)
	return err
}

// scratchIndex returns a git whose index is a temporary file, which does not exist yet.
func (c *Checkout) scratchIndex() (g git.Dir, done func(), err error) {
	folder, err := os.MkdirTemp("", "nightledger-index-")
	g = c.Git.Unnamed()
	g.Index = filepath.Join(folder, "index")
	// A split index would write its shared part into the user's repository.
	g.Options = []string{"-c", "core.splitIndex=false"}
	return g, func() { _ = os.RemoveAll(folder) }, err
}

func commitIndex(ctx context.Context, g git.Dir, message string, parents ...string) (string, error) {
	tree, err := g.Run(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	return g.Commit(ctx, tree, message, parents...)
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
