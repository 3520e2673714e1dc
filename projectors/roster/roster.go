// Package roster folds what hosts have published into who is expected, and when.
package roster

import (
	"maps"
	"slices"

	"nightledger.example/ledger/events"
)

// Types returns the types of event that the fold takes.
func Types() []events.Type { return []events.Type{events.TypeTimes, events.TypeRetired} }

// Roster is the fold's state. It can be saved as JSON, and its zero value is ready for use.
type Roster struct {
	Hosts map[string]Entry `json:"hosts"`
}

// Entry is what is known of one host.
type Entry struct {
	// Times are the host's latest published times, or nil. Since is when it published them.
	Times *events.Times `json:"times,omitempty"`
	Since events.Time   `json:"since,omitzero"`
	// Retired is the night in which it was last retired, if it ever was.
	Retired string `json:"retired,omitempty"`
}

// Apply takes the next event, oldest night first.
func (r *Roster) Apply(e events.Event) {
	if r.Hosts == nil {
		r.Hosts = map[string]Entry{}
	}
	switch data := e.Data.(type) {
	case events.Times:
		// New times can give the present night an earlier name, so the host's own clock decides.
		if entry := r.Hosts[e.Host]; !e.Time.Before(entry.Since.Time) {
			r.Hosts[e.Host] = Entry{&data, events.At(e.Time), entry.Retired}
		}
	case events.Retired:
		entry := r.Hosts[data.Host]
		entry.Retired = max(entry.Retired, data.Night)
		r.Hosts[data.Host] = entry
	}
}

// Names lists the hosts that have published their times, sorted.
func (r *Roster) Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.Hosts)), func(name string) bool { return r.Hosts[name].Times == nil })
}
