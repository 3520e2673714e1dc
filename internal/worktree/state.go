package worktree

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
)

// The files beside a worktree's folder have its name and one of these endings.
const (
	stateSuffix = ".json"
	lockSuffix  = ".lock"
	// leftoverSuffix names the folder for the files of a check that was killed.
	leftoverSuffix = ".after-check"
)

// step is what is writing to a worktree.
type step string

const (
	// stepSetup covers the checkout and the setup. The folder has no work in it yet.
	stepSetup step = "setup"
	stepAgent step = "agent"
	stepCheck step = "check"
	// stepIdle is between two steps, and after the last. A change made then is the user's.
	stepIdle step = "idle"
)

// state is the content of the state file. Step is empty if there is no worktree.
type state struct {
	Step   step   `json:"step"`
	Repo   string `json:"repo"`
	GitDir string `json:"git_dir"`
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// NewerBase is the commit that the agent is to merge, if earlier work kept the worktree on an old Base.
	NewerBase string `json:"newer_base,omitempty"`
	// MovedFrom lists the commits that [Tree.Move] left. They need no branch.
	MovedFrom []string `json:"moved_from,omitempty"`
	// Released is the commit at which [Tree.Release] detached HEAD.
	Released string `json:"released,omitempty"`
	// Message is for the commit of what the agent leaves uncommitted.
	Message string `json:"message,omitempty"`

	// Created and Edited hold the fingerprints of the untracked files that the setup made,
	// and of the tracked files that it changed. Repositories holds those of the repositories
	// inside the worktree after the setup.
	Created      map[string]string `json:"created,omitempty"`
	Edited       map[string]string `json:"edited,omitempty"`
	Repositories map[string]string `json:"repositories,omitempty"`
	// Ignored holds the fingerprints of the files and folders that git ignored before the agent.
	Ignored map[string]string `json:"ignored,omitempty"`
	// Uncommitted is set once an agent has left only files that are never committed.
	Uncommitted bool `json:"uncommitted,omitempty"`
	// Conflict is set once an agent's change could not be separated from the setup's.
	Conflict bool `json:"conflict,omitempty"`
	// BeforeCheck lists the paths that differed from HEAD when the check began.
	BeforeCheck []string `json:"before_check,omitempty"`
}

// load locks a worktree and reads its state.
func load(ctx context.Context, path string, env []string, wait time.Duration) (*Tree, error) {
	t := &Tree{path: path, env: env, lock: flock.New(path + lockSuffix)}
	locked, err := t.lock.TryLock()
	if !locked && err == nil {
		waiting, cancel := context.WithTimeout(ctx, wait)
		defer cancel()
		locked, err = t.lock.TryLockContext(waiting, 50*time.Millisecond)
	}
	if !locked {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	t.state = readState(path)
	if t.state.Step == "" {
		t.adopt(ctx)
	}
	if t.state.Created == nil {
		t.state.Created = map[string]string{}
	}
	return t, nil
}

func readState(path string) state {
	var s state
	data, _ := text.ReadBytes(path+stateSuffix, 64<<20)
	if json.Unmarshal(data, &s) != nil {
		return state{}
	}
	return s
}

// begin records a step before it starts.
func (t *Tree) begin(next step) error {
	t.state.Step = next
	data, err := json.Marshal(t.state)
	if err != nil {
		return err
	}
	return atomicfile.Write(t.path+stateSuffix, data)
}

// adopt derives the state of a worktree that has no state file. Format 1 wrote only a file
// named nightledger in the worktree's git folder, with the base and the checkout.
func (t *Tree) adopt(ctx context.Context) {
	if git.Root(t.path) != t.path || isFolder(filepath.Join(t.path, ".git")) {
		return
	}
	inside := git.Dir{Path: t.path, Env: t.env}
	gitDir, err := inside.Run(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return
	}
	s := state{Step: stepIdle, GitDir: gitDir, Repo: filepath.Dir(filepath.Dir(gitDir)), Base: inside.Resolve(ctx, "HEAD")}
	if note, err := os.ReadFile(filepath.Join(gitDir, "nightledger")); err == nil {
		s.Base, s.Repo, _ = strings.Cut(string(note), " ")
	} else if !exists(filepath.Join(gitDir, "index")) {
		// Git writes the index when the checkout is complete.
		s.Step = stepSetup
	}
	night, id := prefix+filepath.Base(filepath.Dir(t.path))+"/", filepath.Base(t.path)
	s.Branch, _ = inside.Run(ctx, "for-each-ref", "--count=1", "--format=%(refname:lstrip=2)", "refs/heads/"+night+"*"+id[:min(len(id), 8)])
	if s.Branch == "" {
		s.Branch = night + id
	}
	t.state = s
	t.state.Ignored = t.ignored(ctx)
}
