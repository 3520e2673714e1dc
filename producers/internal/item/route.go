package item

import (
	"errors"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/kinds"
)

// Route says who may do a piece of work.
type Route struct {
	// Only, if set, is the one agent to use, whatever the work.
	Only string
	// Cheap go before Agents for work that asks for words only.
	Cheap, Agents []string
}

// Route sets the item's agents. A model without tools gets only work that asks for words, unless
// it is asked for by name, since its answer would pass for a success.
func (it *Item) Route(settings *config.Config, route Route) {
	if it.Job != nil {
		it.Agents = []config.Agent{{Name: config.KindCommand}}
		return
	}
	names, needsTools := route.Agents, true
	switch {
	case route.Only != "":
		names, needsTools = []string{route.Only}, false
	case kinds.Talk(it.Kind):
		names, needsTools = slices.Concat(route.Cheap, route.Agents), false
	}
	for i, name := range names {
		agent := settings.Agents[name]
		able := !needsTools || agents.DriverOf(agent, settings).Capabilities().Tools
		if able && !slices.Contains(names[:i], name) {
			it.Agents = append(it.Agents, agent)
		}
	}
	if len(it.Agents) > 0 {
		return
	}
	table := "night"
	if it.Source == events.SourceDelegate {
		table = "delegate"
	}
	it.Agents = []config.Agent{{Name: "none"}}
	it.Fault = errors.New(settings.Lang.F(
		"this needs an agent that can change files and run commands; add claude, codex or gemini-cli to %s.agents",
		"ファイルの変更やコマンドの実行ができるエージェントが必要です。%s.agents に claude、codex、gemini-cli のいずれかを追加してください", table))
}

func (it *Item) agent(name string) config.Agent {
	return it.Agents[slices.IndexFunc(it.Agents, func(agent config.Agent) bool { return agent.Name == name })]
}

// needsAgent is false for a job, and for an item that fails before an agent starts.
func (it *Item) needsAgent() bool { return it.Job == nil && it.Fault == nil }

func (it *Item) deferral(agent string, reason events.Reason, until *events.Time) events.Deferred {
	return events.Deferred{Source: it.Source, Item: it.ID, Agent: agent, Reason: reason, Until: until, Kind: it.Kind, Slot: it.Slot}
}
