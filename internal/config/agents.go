package config

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/text"
)

const kindAPI = "api"

// builtIn gives the kind of each agent that needs no table.
var builtIn = map[string]string{
	"claude": KindClaude, "codex": "codex", "gemini-cli": "gemini-cli",
	"gemini": kindAPI, "deepseek": kindAPI, "groq": kindAPI,
}

func (r *reader) agents(f file) {
	r.config.Agents = map[string]Agent{}
	for name, kind := range builtIn {
		r.config.Agents[name] = Agent{Name: name, Kind: kind}
	}
	for _, typed := range slices.Sorted(maps.Keys(f.Agents)) {
		name := text.Fold(typed)
		r.config.Agents[name] = r.agent(name, f.Agents[typed])
	}
	r.agentNames("delegate.agents", f.Delegate.Agents)
	r.agentNames("delegate.cheap", f.Delegate.Cheap)
}

func (r *reader) agent(name string, typed agentTable) Agent {
	key := "agents." + name + "."
	likely := KindCommand
	if typed.BaseURL != "" {
		likely = kindAPI
	}
	r.conceal(typed.Key)
	a := Agent{
		Name:         name,
		Kind:         r.word(key+"kind", cmp.Or(typed.Kind, builtIn[name], likely), KindClaude, KindCommand, "codex", "gemini-cli", kindAPI),
		APIBilling:   r.word(key+"billing", cmp.Or(typed.Billing, "subscription"), "subscription", "api") == "api",
		Key:          r.fill(typed.Key), // An agent without its key is passed over.
		Model:        strings.TrimSpace(typed.Model),
		MaxBudgetUSD: value(r, key+"max_budget_usd", typed.MaxBudgetUSD, parseUSD, 0),
		Env:          map[string]string{},
	}
	r.config.Secrets = append(r.config.Secrets, a.Key)
	for _, word := range typed.Command {
		a.Command = append(a.Command, r.expand(key+"command", word))
	}
	for _, word := range typed.Args {
		a.Args = append(a.Args, r.expand(key+"args", word))
	}
	for variable, typed := range typed.Env {
		if a.Env[variable] = r.expand(key+"env", typed); secretName.MatchString(variable) {
			r.conceal(typed)
			r.config.Secrets = append(r.config.Secrets, a.Env[variable])
		}
	}
	switch {
	case len(a.Command) > 0 && strings.ContainsAny(a.Command[0], `/\`):
		a.Command[0] = r.home.Resolve(a.Command[0])
	case a.Kind == KindCommand && (len(a.Command) == 0 || a.Command[0] == ""):
		r.fail(key+"command", errors.New(`it is missing; write command = ["./my-agent"], or name a built-in agent`+
			suggest(name, slices.Sorted(maps.Keys(builtIn)))))
	}
	return a
}

func (r *reader) agentNames(key string, typed []string) (names []string) {
	known := slices.Sorted(maps.Keys(r.config.Agents))
	for _, name := range typed {
		if name = r.word(key, name, known...); slices.Contains(known, name) {
			names = append(names, name)
		}
	}
	return names
}
