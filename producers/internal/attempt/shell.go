package attempt

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// Shell is a command from the settings: a prepare step, a worktree's setup or a check.
type Shell struct {
	Command, Dir string
	Env          []string
	Timeout      time.Duration
	// Output names its files in the night's output folder.
	Output string
	// Item is the item that it checks, if any.
	Item string
}

// Run returns "" if the command passed, and otherwise its last words and how it ended.
func (s Shell) Run(ctx context.Context, rec *workspace.Recorder) (failure string, elapsed time.Duration) {
	env := slices.Concat(git.Unpinned(rec.Config.Environ()), variables(rec), s.Env)
	// The shell fills in ${NAME} itself, so that a value is never read as a command.
	for _, name := range config.References(s.Command) {
		if value := rec.Config.Lookup(name); value != "" {
			env = append(env, name+"="+value)
		}
		if runtime.GOOS == "windows" {
			s.Command = strings.ReplaceAll(s.Command, "${"+name+"}", "%"+name+"%")
		}
	}
	child, err := run(ctx, rec, s.Output, s.Item, proc.Spec{Shell: s.Command, Dir: s.Dir, Env: env}, proc.Watch{Timeout: s.Timeout})
	switch {
	case err != nil:
		return err.Error(), 0
	case errors.Is(child.Ended, proc.ErrTimeout):
		child.State = outOfTime(rec.Config.Lang, s.Timeout)
	case child.Code == 0:
		return "", child.Elapsed
	}
	// A test runner tells its failures on stdout, and a build tool on stderr.
	end := func(stream string) string { return text.Tail(text.LastLines(stream, 4), longestDetail/6) }
	return explain(strings.TrimSpace(end(child.stdout)+"\n"+end(child.stderr)), child.State), child.Elapsed
}
