// Package git runs git on ledger's own account.
package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
)

// patience allows for the checkout of a large repository.
const patience = 10 * time.Minute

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

// Dir is a folder to run git in, and the environment for it.
type Dir struct {
	Path string
	Env  []string
}

// Run returns what a command printed, without its last newline. No hook runs, and
// nothing is signed: nobody is there to answer either.
func (d Dir) Run(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	quiet := []string{
		"git", "--no-optional-locks", "-c", "core.hooksPath=" + os.DevNull, "-c", "commit.gpgSign=false",
		"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "core.longPaths=true",
	}
	result, err := proc.Run(ctx, proc.Spec{Argv: append(quiet, args...), Dir: d.Path, Env: Unpinned(d.Env), Stdout: &stdout, Stderr: &stderr},
		proc.Watch{Clock: clock.System{}, Timeout: patience})
	if err == nil && result.Code != 0 {
		err = fmt.Errorf("git %s: %s", args[0], cmp.Or(text.LastLines(stderr.String(), 2), result.State))
	}
	return strings.TrimSuffix(stdout.String(), "\n"), err
}
