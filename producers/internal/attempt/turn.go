package attempt

import (
	"errors"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/kinds"
)

// mostLimits is how often one piece of work may meet one agent's limit. An agent that
// always says "in a second" would otherwise be started until the deadline.
const mostLimits = 3

// Title returns the start of a text, on one line, to name a piece of work in events. It is
// masked before it is cut short, since half of a secret would not be found.
func Title(rec *workspace.Recorder, whole string) string {
	const mostMasked, longest = 16 << 10, 80
	// The masker works line by line, so a long text may be shortened at a line break first.
	if len(whole) > mostMasked {
		rest, _, _ := strings.Cut(whole[mostMasked:], "\n")
		whole = whole[:mostMasked+len(rest)]
	}
	return text.Head(text.Line(rec.Masker.Text(whole)), longest)
}

// Route says who may do a piece of work.
type Route struct {
	// Only, if set, is the one agent to use, whatever the work.
	Only string
	// Cheap go before Agents for work that asks for words only.
	Cheap, Agents []string
}

// Turn is a piece of work on its way through its agents.
type Turn struct {
	Work Work
	// Last is how its latest attempt ended, or nil.
	Last *Outcome

	// agents are those that have not failed it, in order.
	agents []config.Agent
	limits map[string]int
	// triedProgram is whether Last is a program's.
	triedProgram bool
	// claimed holds the accounts on which it has its call, and spent those that had none left.
	claimed map[string]bool
	spent   map[string]*events.Deferred
}

// NewTurn lines up the agents for a piece of work. A model that can only talk is given
// no other work unless it is asked for by name, since its talk would pass for a success.
func NewTurn(settings *config.Config, work Work, route Route) *Turn {
	t := &Turn{Work: work, limits: map[string]int{}, claimed: map[string]bool{}, spent: map[string]*events.Deferred{}}
	if work.Job != nil {
		t.agents = []config.Agent{{Name: config.KindCommand}}
		return t
	}
	names, talk := route.Agents, kinds.Talk(work.Kind)
	if route.Only != "" {
		names = []string{route.Only}
	} else if talk {
		names = slices.Concat(route.Cheap, route.Agents)
	}
	for i, name := range names {
		if agent := settings.Agents[name]; (talk || route.Only != "" || !agent.API()) && !slices.Contains(names[:i], name) {
			t.agents = append(t.agents, agent)
		}
	}
	if len(t.agents) == 0 {
		table := "night"
		if t.agents = []config.Agent{{Name: "none"}}; work.Source == events.SourceDelegate {
			table = "delegate"
		}
		t.Work.Fault = errors.New(settings.Lang.F(
			"this needs an agent that can change files and run commands; add claude, codex or gemini-cli to %s.agents",
			"ファイルの変更やコマンドの実行ができるエージェントが必要です。%s.agents に claude、codex、gemini-cli のいずれかを追加してください", table))
	}
	return t
}

// Over reports whether the work has had its last attempt.
func (t *Turn) Over() bool { return len(t.agents) == 0 }

// note decides whether another agent takes over. After a program has been at the work,
// only a limit, a failed login or an unusable agent passes it on;
// an API model cannot have left it half done.
func (t *Turn) note(outcome Outcome, agent config.Agent, hopeless bool) {
	t.Last, t.triedProgram = &outcome, !agent.API()
	if outcome.Reason == events.ReasonLimit {
		if t.limits[agent.Name]++; t.limits[agent.Name] < mostLimits {
			return
		}
	}
	passes := slices.Contains([]events.Reason{events.ReasonLimit, events.ReasonAuth, events.ReasonLaunch}, outcome.Reason) || outcome.Unusable ||
		agent.API() && outcome.Status != events.StatusSuccess && outcome.Status != events.StatusInterrupted
	t.agents = slices.DeleteFunc(t.agents, func(other config.Agent) bool { return hopeless || !passes || other.Name == agent.Name })
}
