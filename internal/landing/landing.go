// Package landing does the git work of landing and review.
//
// The log says which work waits. A night branch is derived from that: it is the base, and one commit
// for each piece of waiting work. An item's exit is therefore recorded before the branch moves, and
// after a kill between the two, [Repair] moves it.
//
// Only [Repo.FastForward] changes the user's checkout or a branch of the user's.
package landing

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
)

// The starts of the names of ledger's branches, and of the refs that keep each offer's commits.
const (
	branchPrefix = "nightledger/"
	workRefs     = "refs/nightledger/work/"
)

// The trailers of an offer's commit.
const (
	attemptTrailer = "Nightledger-Attempt: "
	itemTrailer    = "Nightledger-Item: "
)

// Repo is a checkout of the user's.
type Repo struct {
	git.Dir
	w *workspace.Workspace
}

// In returns the checkout whose top folder is root.
//
//go:noinline
func In(w *workspace.Workspace, root string) Repo {
	// Nobody is there to type a password.
	return Repo{git.Dir{Path: root, Env: append(w.Config.Environ(), "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never")}, w}
}

// NightBranch names a night's branch. An item's branch has an ID in its name, so the two never clash.
func NightBranch(night string) string { return branchPrefix + night + "/all" }

// Lock waits until no other process is landing work in the repository. It fails only if ctx ends.
func (r Repo) Lock(ctx context.Context) (*traces.Lock, error) {
	// In a home that cannot be written there is no lock, and the night goes on without one.
	lock, _ := r.tryLock(ctx, 30*24*time.Hour)
	if ctx.Err() != nil {
		lock.Release()
		return nil, ctx.Err()
	}
	return lock, nil
}

func (r Repo) tryLock(ctx context.Context, wait time.Duration) (*traces.Lock, error) {
	return traces.Acquire(ctx, r.w.Home, fmt.Sprintf("landing-%.8x", sha256.Sum256([]byte(r.Path))), wait)
}

// Message returns the message of an offer's commit. The texts must be masked.
func Message(title, summary, item, attempt string) string {
	return git.Describe(title, summary) + attemptTrailer + attempt + "\n" + itemTrailer + item + "\n"
}

// Keep makes the refs that keep an offer's commit and the agent's own, whatever becomes of its branch.
func (r Repo) Keep(ctx context.Context, night, attempt, commit, branchTip string) error {
	_, err := r.Pipe(ctx, fmt.Sprintf("update %[1]s/commit %s\nupdate %[1]s/branch %[3]s\n", workRefs+night+"/"+attempt, commit, branchTip), "update-ref", "--stdin")
	return err
}

// ref is a ref's commit, and the folder in which it is checked out, if any.
type ref struct {
	commit, checkedOutIn string
	isHEAD               bool
}

// refs returns the refs that have one of some names, or lie under one.
func (r Repo) refs(ctx context.Context, names ...string) (map[string]ref, error) {
	list, err := r.Run(ctx, append([]string{"for-each-ref", "--format=%(refname)%00%(objectname)%00%(HEAD)%00%(worktreepath)"}, names...)...)
	refs := map[string]ref{}
	for line := range strings.SplitSeq(list, "\n") {
		if fields := strings.Split(line, "\x00"); len(fields) == 4 {
			refs[fields[0]] = ref{commit: fields[1], isHEAD: fields[2] == "*", checkedOutIn: fields[3]}
		}
	}
	return refs, err
}

func (r Repo) warning(reason events.Reason, subject, detail string) *events.GitWarning {
	return &events.GitWarning{Repo: r.Path, Reason: reason, Subject: subject, Detail: detail}
}

// Files lists the first of some paths.
func Files(paths []string) string {
	const most = 5
	if len(paths) > most {
		return strings.Join(paths[:most], ", ") + ", …"
	}
	return strings.Join(paths, ", ")
}
