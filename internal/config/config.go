// Package config reads ledger.toml and secrets.env.
package config

import (
	"time"

	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/text"
)

// Config is the settings, checked, with defaults filled in and paths absolute.
type Config struct {
	Lang      text.Lang
	Zone      *time.Location
	Host      string
	Heartbeat string
	Night     Night
	Delegate  Delegate
	Agents    map[string]Agent
	// Projects are in the order of their names.
	Projects []Project
	// Sources are the [[source]] tables.
	Sources []WorkSource
	// WebURL is the address of `ledger web`, without a slash at its end, or empty.
	WebURL string
	// Log is nil unless the stream is on a cluster.
	Log *Log
	// Notify holds the channels that have all they need. With none, the notifier uses the desktop.
	Notify []Channel
	// lacking holds the names and kinds of the incomplete channels.
	lacking []Channel
	// ChannelsKept means that ledger.toml has lost its channels, and Notify holds the last good ones.
	ChannelsKept bool
	// hasValues is whether ledger.toml sets anything, and keys lists its keys and tables.
	hasValues bool
	keys      []string
	// Retention is how long children's output and worktrees are kept; 0 is for ever.
	Retention time.Duration

	// Secrets are the values to mask, and Private the variables that hold them,
	// which no child inherits.
	Secrets, Private []string
	// Values is secrets.env.
	Values map[string]string
	// Warnings name settings that are not obeyed, and that do not stop a night.
	Warnings []string
	// Source lets another process read exactly these settings.
	Source Source
}

// Night is the [night] table.
type Night struct {
	Enabled                 bool
	Start, Deadline, Verify calendar.TimeOfDay
	// Count is the most items to run; 0 is all.
	Count                   int
	Timeout, MinSlot, Stall time.Duration
	Todo                    string
	// DefaultTodo is the file that Todo is if night.todo is not set, and otherwise empty. That
	// file may be missing where there is other work. HasSources is whether a [[source]] is set.
	DefaultTodo string
	HasSources  bool
	// Workdir is empty for the TODO file's folder.
	Workdir  string
	Headings []string
	Agents   []string
	Prepare  []Step
	Check    string
	// WorktreeSetup is a shell command to run in each new worktree.
	WorktreeSetup                 string
	Worktree, Route, WaitForReset bool
	// BudgetUSD is budget.night_usd; 0 is none.
	BudgetUSD float64
	// FixRounds is how often an agent may try again after a failed check or an objection.
	FixRounds int
	// Breaker is how many equal failures in a row close a folder, and MaxTries after how many
	// nights without a success an item is parked. 0 turns either off.
	Breaker, MaxTries int
	TrustClaims       bool
	// Reviewer is the name of the agent that reviews each change, or empty.
	Reviewer string
	// Protect holds gitignore patterns. A change to a path that matches raises a flag.
	Protect []string
	// Land puts each success on the night branch. It sets Worktree, as does a Parallel above 1.
	Land bool
	// Base and Push are as in a [Project].
	Base, Push string
	Parallel   int
	// MaxWaiting is how much work may wait for review, and WeekUSD is budget.week_usd. 0 turns either off.
	MaxWaiting int
	WeekUSD    float64
	Days       calendar.Weekdays
}

// Step is a shell command that prepares the night.
type Step struct {
	Run      string `toml:"run"`
	Required bool   `toml:"required"`
}

// Delegate is the [delegate] table.
type Delegate struct {
	Agents, Cheap []string
	// PerDay is budget.unattended_per_day.
	PerDay int
}

// Nights returns the calendar of nights.
func (c *Config) Nights() calendar.Nights {
	return calendar.Nights{Zone: c.Zone, Start: c.Night.Start, Verify: c.Night.Verify}
}
