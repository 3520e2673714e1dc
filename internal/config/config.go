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
	Agents    map[string]Agent
	Notify    []Channel
	// Retention is how long children's output is kept; 0 is for ever.
	Retention time.Duration

	// Secrets are the values to mask, and Private the variables that hold them,
	// which no child inherits.
	Secrets, Private []string
	// Values is secrets.env.
	Values map[string]string
	// Warnings name settings that are valid but that this build does not obey.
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
	// Workdir is empty for the TODO file's folder.
	Workdir  string
	Headings []string
	Agents   []string
	Prepare  []Step
	Check    string
	// BudgetUSD is budget.night_usd; 0 is none.
	BudgetUSD float64
}

// Step is a shell command that prepares the night.
type Step struct {
	Run      string `toml:"run"`
	Required bool   `toml:"required"`
}

// The kinds of agent that this build can run.
const (
	KindClaude  = "claude"
	KindCommand = "command"
)

// Agent is an [agents.NAME] table, or a built-in agent.
type Agent struct {
	Name, Kind string
	// Command is the program, which may be a glob, and its first arguments.
	Command []string
	Args    []string
	Env     map[string]string
	// APIBilling lets the agent have an API key.
	APIBilling   bool
	Key          string
	Model        string
	MaxBudgetUSD float64
}

// Runnable reports whether this build can run the agent.
func (a Agent) Runnable() bool { return a.Kind == KindClaude || a.Kind == KindCommand }

// KindWebhook is the kind of channel that this build can send to.
const KindWebhook = "webhook"

// Channel is a [[notify]] table.
type Channel struct {
	// Name stays the same when the URL is corrected, so that what is owed arrives.
	Name string `json:"name"`
	Kind string `json:"kind"`
	URL  string `json:"url"`
}

// Nights returns the calendar of nights.
func (c *Config) Nights() calendar.Nights {
	return calendar.Nights{Zone: c.Zone, Start: c.Night.Start, Verify: c.Night.Verify}
}
