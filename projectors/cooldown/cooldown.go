// Package cooldown folds usage limits into the agents that may not start yet.
//
// The fold does not depend on the order of its events, and an event may be given twice,
// so a reader can simply read the recent nights again. No limit outlasts [Days].
package cooldown

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/order"
)

// Days is how many nights back a limit may still apply: a reset time is accepted up to 35 days ahead,
// and a night is named by a date up to two days before its end.
const Days = 38

// Types returns the types of event that the fold takes.
func Types() []events.Type { return []events.Type{events.TypeDeferred, events.TypeCleared} }

// Cooldown is an agent that may not start.
type Cooldown struct {
	Agent  string        `json:"agent"`
	Until  time.Time     `json:"until"`
	Reason events.Reason `json:"reason"`
}

// Cooldowns is the fold's state. Its zero value is ready for use.
type Cooldowns struct {
	// Both are by the ID of the event that recorded the limit.
	limits  map[string]Cooldown
	cleared map[string]bool
}

// Apply takes an event.
func (c *Cooldowns) Apply(e events.Event) {
	if c.limits == nil {
		c.limits = map[string]Cooldown{}
		c.cleared = map[string]bool{}
	}
	switch data := e.Data.(type) {
	case events.Deferred:
		if data.Reason == events.ReasonLimit && data.Until != nil {
			c.limits[e.ID] = Cooldown{data.Agent, data.Until.Time, data.Reason}
		}
	case events.Cleared:
		for _, id := range data.Limits {
			c.cleared[id] = true
		}
	}
}

// Active returns each agent that is in a cooldown at a time, by name, in that time's zone.
func (c *Cooldowns) Active(now time.Time) []Cooldown {
	latest := map[string]Cooldown{}
	for id, limit := range c.limits {
		if !c.cleared[id] && limit.Until.After(now) && limit.Until.After(latest[limit.Agent].Until) {
			limit.Until = limit.Until.In(now.Location())
			latest[limit.Agent] = limit
		}
	}
	active := slices.AppendSeq([]Cooldown{}, maps.Values(latest))
	order.By(active, func(a, b Cooldown) int { return cmp.Compare(a.Agent, b.Agent) })
	return active
}

// Clear returns the event that would end an agent's cooldown. It names no limits if
// there is none.
func (c *Cooldowns) Clear(agent string, now time.Time) events.Cleared {
	cleared := events.Cleared{Agent: agent}
	for id, limit := range c.limits {
		if limit.Agent == agent && !c.cleared[id] && limit.Until.After(now) {
			cleared.Limits = append(cleared.Limits, id)
		}
	}
	slices.Sort(cleared.Limits)
	return cleared
}
