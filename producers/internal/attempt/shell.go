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
	"nightledger.example/ledger/producers/internal/child"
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

// Run returns "" if the command passed, and otherwise its last lines and how it ended.
func (s Shell) Run(ctx context.Context, rec *workspace.Recorder) (failure string, elapsed time.Duration) {
	ended, passed := s.run(ctx, rec)
	if passed {
		return "", ended.Elapsed
	}
	// A test runner prints its failures on stdout, and a build tool on stderr.
	end := func(stream string) string { return text.Tail(text.LastLines(stream, 4), longestDetail/6) }
	return child.Explain(strings.TrimSpace(end(ended.Stdout)+"\n"+end(ended.Stderr)), ended.State), ended.Elapsed
}

// run runs the command. If it did not pass, the result's State says how it ended.
func (s Shell) run(ctx context.Context, rec *workspace.Recorder) (ended child.Ended, passed bool) {
	env := slices.Concat(git.Unpinned(rec.Config.Environ()), runVariables(rec), s.Env)
	// The shell fills in ${NAME} itself, so that a value is never read as a command.
	for _, name := range config.References(s.Command) {
		if value := rec.Config.Lookup(name); value != "" {
			env = append(env, name+"="+value)
		}
		if runtime.GOOS == "windows" {
			s.Command = strings.ReplaceAll(s.Command, "${"+name+"}", "%"+name+"%")
		}
	}
	ended, err := childRunner(rec, s.Output, s.Item).Run(ctx, proc.Spec{Shell: s.Command, Dir: s.Dir, Env: env}, proc.Watch{Timeout: s.Timeout})
	switch {
	case err != nil:
		ended.State = err.Error()
	case errors.Is(ended.Ended, proc.ErrTimeout):
		ended.State = child.TimedOut(rec.Config.Lang, s.Timeout)
	}
	return ended, err == nil && ended.Code == 0
}

// step returns a command from the settings, to run in dir. The step's
// name goes into the names of its output files.
func (a *Attempt) step(command, name, dir string, timeout time.Duration) Shell {
	return Shell{Command: command, Dir: dir, Env: a.itemVariables(), Timeout: timeout, Output: a.Exit.Attempt + "." + name, Item: a.Work.ID}
}

// CheckoutVariable tells a worktree's setup where the user's checkout is.
const CheckoutVariable = "LEDGER_CHECKOUT="

// RunSetup runs the setup of the worktree that has dir, and returns how it failed, or "".
func (a *Attempt) RunSetup(ctx context.Context, command, dir string, timeout time.Duration) string {
	name := "setup"
	if dir != a.Work.Dir {
		name = "landing-setup"
	}
	step := a.step(command, name, dir, timeout)
	step.Env = append(step.Env, CheckoutVariable+a.Exit.Repo)
	failure, elapsed := step.Run(ctx, a.rec)
	a.elapsed += elapsed
	if failure == "" {
		return ""
	}
	return "`" + command + "`: " + failure
}
