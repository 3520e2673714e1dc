// Package agents runs agents. A [Driver] starts one kind of agent and reports how it ended, in
// terms that are the same for all kinds. A driver records no event and gives no status.
//
// The CLI driver runs programs. Each built-in CLI is a file with its [cli] value and the
// reader of its events. The ACP driver talks to a program in the Agent Client Protocol, in the
// files named acp*.go. The API driver asks a model behind an OpenAI-compatible API.
package agents

import (
	"context"
	"os"
	"slices"
	"time"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/producers/internal/child"
	"nightledger.example/ledger/producers/internal/pathmap"
)

// Driver runs one agent.
type Driver interface {
	// Ready returns the agent's program or model, or why it cannot start, with the fix.
	Ready() (location string, err error)
	Capabilities() Capabilities
	// Run gives the agent a prompt once. It returns an error only if the agent could not start.
	// When it returns, nothing that it started is running.
	Run(context.Context, Request) (Result, error)
}

// Capabilities says what an agent can do.
type Capabilities struct {
	// Tools is whether it can change files and run commands. Without tools it can only answer.
	Tools bool
	// ReportsCost is whether it reports its cost with no prices in the settings.
	ReportsCost bool
	// Timeout, if set, bounds all of an attempt's runs.
	Timeout time.Duration
	// Resume is whether it can go on in an earlier session.
	Resume bool
}

// Request is one run of an agent.
type Request struct {
	// Attempt is the attempt's ID.
	Attempt string
	// Prompt has its paths as the agent spells them. Task is the user's own text in it, which
	// is never taken for the agent's error if the agent repeats it.
	Prompt, Task string
	// Timeout is for this run. AttemptTimeout is for all of the attempt's runs, and only for messages.
	Timeout, AttemptTimeout time.Duration
	// Child runs processes and keeps the output. It also has the clock and the masker.
	Child child.Runner

	// The rest is set for an agent with tools.

	Dir string
	// Stall is how long an agent that streams its progress may be silent.
	Stall time.Duration
	// Env holds ledger's own variables, and GitEnv those for the agent's git. [Request.Environ]
	// builds a process's whole environment from them.
	Env, GitEnv []string
	// Scratch is a folder that a sandboxed agent can read, for the driver's own files.
	Scratch string
	// Checks are the commands that will judge the work.
	Checks []string
	// Poll records the agent's progress messages. A driver calls it often while the agent runs.
	Poll func()
	// Session, if set, is the session to go on in. It needs [Capabilities.Resume], and the same Dir.
	Session *Session
}

// Environ returns the environment for an agent's process. inherited is normally
// [config.Config.Environ], and own has the agent's variables from the settings.
func (r Request) Environ(agent config.Agent, inherited, own []string) []string {
	paths := pathmap.For(agent, r.Dir)
	own = slices.Concat(own, r.Env)
	// An agent's login shell may reset PATH, and so lose `ledger emit`.
	if self, err := os.Executable(); err == nil && !paths.Foreign() {
		own = append(own, "LEDGER_PROGRAM="+self)
	}
	return slices.Concat(git.Unpinned(inherited), r.GitEnv, paths.Environ(own, os.Getenv("WSLENV")))
}

// Stop is why a run ended.
type Stop int

// The ways to end.
const (
	// Finished means that the agent ended by itself and reported no error.
	Finished Stop = iota
	// Failed means that [Result.Failure] says what went wrong.
	Failed
	// Interrupted means that the context ended.
	Interrupted
	TimedOut
	Stalled
)

// Result is how a run ended.
type Result struct {
	Stop Stop
	// Code is the exit code, or -1 for a process that was killed.
	Code    int
	Elapsed time.Duration
	// Usage is this run's alone, also in a resumed session.
	Usage Usage
	// SessionLost means that the agent could not resume [Request.Session], and did no work.
	SessionLost bool
	// Reply is the agent's last answer.
	Reply string
	// Detail explains a timeout or a stall, or why a reply is empty or cut short.
	Detail string
	// Failure must be set with Failed, and a limit must have its Until. With Finished it applies only if the agent wrote no result file.
	Failure *Failure
	// Session is the session's ID. ResumeCommand, followed by such an ID, continues it by hand.
	Session       string
	ResumeCommand []string
	// OpaqueSession means that the ID is never put on a command line, and so may be any text.
	OpaqueSession bool
	// Refused lists the permissions that ledger refused the agent, masked, on one line.
	Refused string

	// Unfinished says how the agent's events show that its work was not over, or is empty.
	Unfinished string
	// MayBeFinished is set with Unfinished if a wrapper may only have left out the last event.
	MayBeFinished bool
	// Plain is the end of the output of a program that printed text and no events, or nil. With no
	// result file, such text counts as a success.
	Plain *string
	// Mentions are pieces of the agent's text that may name its result file, oldest first.
	Mentions []string
}

// drivers holds the constructors by kind. Each driver's file adds its own in init.
var drivers = map[string]func(config.Agent, *config.Config) Driver{}

// DriverOf returns an agent's driver. An agent whose kind has no driver of its own is run as a CLI.
func DriverOf(agent config.Agent, settings *config.Config) Driver {
	if construct := drivers[agent.Kind]; construct != nil {
		return construct(agent, settings)
	}
	return cliDriver{agent, settings}
}
