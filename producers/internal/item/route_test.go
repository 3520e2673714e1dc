package item

import (
	"strings"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/producers/internal/attempt"
)

func TestRoute(t *testing.T) {
	settings := &config.Config{Agents: map[string]config.Agent{
		"claude": {Name: "claude", Kind: config.KindClaude}, "cheap": {Name: "cheap", Kind: config.KindAPI},
	}}
	both := []string{"cheap", "claude"}
	for _, c := range []struct {
		kind  events.Kind
		route Route
		want  string
	}{
		{events.KindImplement, Route{Cheap: both, Agents: both}, "claude"},
		{events.KindSummarize, Route{Cheap: []string{"cheap"}, Agents: []string{"claude", "cheap"}}, "cheap claude"},
		{events.KindImplement, Route{Only: "cheap", Agents: both}, "cheap"},
		{events.KindImplement, Route{Agents: []string{"cheap"}}, "none"},
	} {
		it := &Item{Work: attempt.Work{Kind: c.kind}}
		it.Route(settings, c.route)
		var names []string
		for _, agent := range it.Agents {
			names = append(names, agent.Name)
		}
		if got := strings.Join(names, " "); got != c.want || (it.Fault != nil) != (c.want == "none") {
			t.Errorf("%+v: got %q, %v", c, got, it.Fault)
		}
	}
}
