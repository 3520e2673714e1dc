// Package git runs ledger's own git commands.
package git

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
)

// timeout allows for the checkout of a large repository.
const timeout = 10 * time.Minute

// Root returns the top of the work tree that holds dir, or "".
func Root(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Unpinned returns env without the variables that tie git to one repository, as it sets
// them for a hook.
func Unpinned(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	})
}

// bigFile is the size above which git streams a file into a pack.
const bigFile = 4 << 20

// overrides replace the user's settings that would make a command hang, fail or hide files.
var overrides = []string{
	// Nobody is there to answer a hook or to unlock a key, and a file system monitor may hang.
	"core.hooksPath=" + os.DevNull, "commit.gpgSign=false", "core.fsmonitor=",
	"gc.auto=0", "maintenance.auto=false", "submodule.recurse=false", "log.showSignature=false",
	"core.longPaths=true", "core.safecrlf=false", "core.ignoreStat=false", "i18n.commitEncoding=UTF-8",
	// A worktree's reflog shows which commits an agent made.
	"core.logAllRefUpdates=true",
	// Git does not sync loose objects by default, so a power cut could empty a new commit.
	"core.fsync=committed", "core.fsyncMethod=fsync",
	// Git streams a file above the threshold, and maps packs in small windows. Both bound its memory.
	"core.bigFileThreshold=" + strconv.Itoa(bigFile), "core.packedGitWindowSize=4m", "core.packedGitLimit=16m", "core.deltaBaseCacheLimit=16m",
}

// Dir is a folder to run git in, and the environment for it.
type Dir struct {
	Path string
	Env  []string
	// Options go before the subcommand, such as --git-dir.
	Options []string
	// Index, if set, is the index file to use in place of the checkout's.
	Index string
	// Outlives lets a command finish even if this process is killed. It does that only if it prints nothing.
	Outlives bool
}

// Run returns what a command printed, without its last newline.
func (d Dir) Run(ctx context.Context, args ...string) (string, error) {
	out, err := d.Pipe(ctx, "", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// Pipe gives a command its standard input, and returns exactly what it printed.
func (d Dir) Pipe(ctx context.Context, input string, args ...string) (string, error) {
	var stdout strings.Builder
	err := d.Stream(ctx, strings.NewReader(input), &stdout, args...)
	return stdout.String(), err
}

// Stream runs a command whose input or output may be too large to hold in memory.
func (d Dir) Stream(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	argv := []string{"git", "--no-optional-locks"}
	for _, setting := range overrides {
		argv = append(argv, "-c", setting)
	}
	env := Unpinned(d.Env)
	if d.Index != "" {
		env = append(env, "GIT_INDEX_FILE="+d.Index)
	}
	var stderr strings.Builder
	spec := proc.Spec{
		Argv: slices.Concat(argv, d.Options, args), Dir: d.Path, Env: env,
		Stdin: stdin, Stdout: stdout, Stderr: &stderr, Peer: d.Outlives,
	}
	result, err := proc.Run(ctx, spec, proc.Watch{Clock: clock.System{}, Timeout: timeout})
	if err == nil && result.Code != 0 {
		err = fmt.Errorf("git %s: %s", args[0], cmp.Or(cause(stderr.String()), result.State))
	}
	return err
}

// cause returns the two lines of git's error output that say what failed. Advice follows them.
func cause(stderr string) string {
	var said strings.Builder
	for line := range strings.Lines(stderr) {
		if !strings.HasPrefix(line, "hint:") {
			said.WriteString(line)
		}
		if strings.HasPrefix(line, "fatal:") {
			break
		}
	}
	return text.LastLines(said.String(), 2)
}

// Read runs a command, and gives read its output as it comes. read need not read to the end.
func (d Dir) Read(ctx context.Context, input string, read func(*bufio.Reader) error, args ...string) error {
	from, to := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- d.Stream(ctx, strings.NewReader(input), to, args...)
		_ = to.Close()
	}()
	err := read(bufio.NewReaderSize(from, 64<<10))
	_, _ = io.Copy(io.Discard, from)
	return cmp.Or(<-ended, err)
}

// List runs a command that ends each entry with NUL, and returns the entries.
func (d Dir) List(ctx context.Context, args ...string) ([]string, error) {
	out, err := d.Pipe(ctx, "", args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// Resolve returns the ID of the object that a name stands for, or "".
//
//go:noinline
func (d Dir) Resolve(ctx context.Context, name string) string {
	id, _ := d.Run(ctx, "rev-parse", "--verify", "--quiet", name)
	return id
}

// Change is a path that differs between HEAD, the index and the folder.
type Change struct {
	// Code is git's two letters, for the index and the folder. An untracked file has "??".
	Code string
	// Path ends with a slash for an untracked repository.
	Path string
}

// Status lists every changed or untracked file that git does not ignore.
func (d Dir) Status(ctx context.Context) ([]Change, error) {
	entries, err := d.List(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none")
	var changes []Change
	for _, entry := range entries {
		if len(entry) > len("XY ") {
			changes = append(changes, Change{Code: entry[:2], Path: entry[3:]})
		}
	}
	return changes, err
}
