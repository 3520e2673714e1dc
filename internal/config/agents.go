package config

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/text"
)

// The kinds of agent. All but KindAPI are programs.
const (
	KindClaude  = "claude"
	KindCodex   = "codex"
	KindGemini  = "gemini-cli"
	KindCommand = "command"
	KindACP     = "acp"
	KindAPI     = "api"
)

// agentKinds are the values of agents.NAME.kind.
var agentKinds = []string{KindClaude, KindCodex, KindGemini, KindCommand, KindACP, KindAPI}

// toolKinds are the values of agents.NAME.allow: the Agent Client Protocol's kinds of tool call.
var toolKinds = []string{"read", "search", "edit", "delete", "move", "execute", "fetch", "switch_mode", "other"}

// WorkdirMark stands for an attempt's working folder in an agent's command, args and mounts.
const WorkdirMark = "{workdir}"

// Agent is an [agents.NAME] table, or a built-in agent.
type Agent struct {
	Name, Kind string
	// Command is the program, which may be a glob, and its first arguments.
	Command []string
	Args    []string
	Env     map[string]string
	// Account, if set, shares the agent's cooldowns and the allowance with the hosts that name it too.
	Account string
	// APIBilling lets the agent have an API key.
	APIBilling bool
	// KeyVariable is where a built-in API's key comes from unless the table has one.
	Key, KeyVariable string
	Model            string
	MaxBudgetUSD     float64
	// InputUSD and OutputUSD price a million tokens, for an agent that reports no cost.
	InputUSD, OutputUSD float64
	// LimitPattern, if set, matches the errors that are usage limits.
	LimitPattern *regexp.Regexp
	// WSL and Mounts say how paths are written for the agent. Mounts maps the host's folders to the agent's.
	WSL    bool
	Mounts map[string]string
	// Allow and Mode apply only to an ACP agent. Allow lists the kinds of tool call that it is granted
	// whatever they name, and Mode is one of its session modes.
	Allow []string
	Mode  string
	// BaseURL and Timeout apply only to an API.
	BaseURL string
	Timeout time.Duration
}

// API reports whether the agent is a model that only returns text.
func (a Agent) API() bool { return a.Kind == KindAPI }

// builtIn holds the agents that need no table.
var builtIn = map[string]Agent{
	"claude":     {Kind: KindClaude},
	"codex":      {Kind: KindCodex},
	"gemini-cli": {Kind: KindGemini},
	"gemini":     {Kind: KindAPI, KeyVariable: "GEMINI_API_KEY", Model: "gemini-3.8-flash", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai"},
	"deepseek":   {Kind: KindAPI, KeyVariable: "DEEPSEEK_API_KEY", Model: "deepseek-flash", BaseURL: "https://api.deepseek.com"},
	"groq":       {Kind: KindAPI, KeyVariable: "GROQ_API_KEY", Model: "openai/gpt-oss-120b", BaseURL: "https://api.groq.com/openai/v1"},
}

// Agent finds an agent by a name that someone typed.
func (c *Config) Agent(typed string) (Agent, error) {
	name := strings.TrimSpace(text.Fold(typed))
	agent, known := c.Agents[name]
	if !known {
		return agent, text.F("%q is not known%s", "%q というエージェントはありません%s", text.Head(typed, 40), text.Suggest(name, slices.Sorted(maps.Keys(c.Agents))))
	}
	return agent, nil
}

// Accounts lists the accounts that agents name, sorted.
func (c *Config) Accounts() (accounts []string) {
	for _, agent := range c.Agents {
		if agent.Account != "" && !slices.Contains(accounts, agent.Account) {
			accounts = append(accounts, agent.Account)
		}
	}
	slices.Sort(accounts)
	return accounts
}

// FirstAccount returns the account of the first program that a delegation tries.
func (c *Config) FirstAccount() string {
	for _, name := range c.Delegate.Agents {
		if agent := c.Agents[name]; !agent.API() {
			return agent.Account
		}
	}
	return ""
}

func (r *reader) agents(f file) {
	r.config.Agents = map[string]Agent{}
	for name := range builtIn {
		r.config.Agents[name] = r.agent(name, agentTable{})
	}
	for _, typed := range slices.Sorted(maps.Keys(f.Agents)) {
		name := text.Fold(typed)
		r.config.Agents[name] = r.agent(name, f.Agents[typed])
	}
}

func (r *reader) agent(name string, typed agentTable) Agent {
	key := "agents." + name + "."
	defaultKind := KindCommand
	if typed.BaseURL != "" {
		defaultKind = KindAPI
	}
	kind := r.word(key+"kind", cmp.Or(typed.Kind, builtIn[name].Kind, defaultKind), agentKinds...)
	a := Agent{Kind: kind}
	if builtIn[name].Kind == kind {
		a = builtIn[name]
	}
	r.conceal(typed.Key)
	a.Name = name
	a.Key = strings.TrimSpace(r.fill(typed.Key)) // An agent without its key is skipped.
	if typed.Key == "" && a.KeyVariable != "" {
		a.Key = strings.TrimSpace(r.config.Lookup(a.KeyVariable))
	}
	r.config.Secrets = append(r.config.Secrets, a.Key)
	a.APIBilling = r.word(key+"billing", cmp.Or(typed.Billing, "subscription"), "subscription", "api") == "api"
	a.Account = strings.TrimSpace(text.Fold(typed.Account))
	if len(a.Account) > 200 {
		r.fail(key+"account", text.F(`it is too long; write a short name, like "team"`, `長すぎます。"team" のような短い名前にしてください`))
	}
	a.Model = cmp.Or(strings.TrimSpace(typed.Model), a.Model)
	a.MaxBudgetUSD = value(r, key+"max_budget_usd", typed.MaxBudgetUSD, parseUSD, 0)
	a.InputUSD = value(r, key+"usd_per_million_in", typed.InputUSD, parseUSD, 0)
	a.OutputUSD = value(r, key+"usd_per_million_out", typed.OutputUSD, parseUSD, 0)
	a.Timeout = value(r, key+"timeout", typed.Timeout, ParseDuration, 3*time.Minute)
	if typed.LimitPattern != "" {
		a.LimitPattern = value(r, key+"limit_pattern", &scalar{typed.LimitPattern}, parsePattern, nil)
	}
	if address := strings.TrimSpace(r.fill(typed.BaseURL)); address != "" {
		a.BaseURL = value(r, key+"base_url", &scalar{address}, parseBaseURL, "")
	}
	if a.MaxBudgetUSD > 0 && kind != KindClaude {
		r.warn(key+"max_budget_usd", text.F("only Claude Code can be given a cap; set usd_per_million_in and _out, and budget.night_usd",
			"上限額を渡せるのは Claude Code だけです。usd_per_million_in と usd_per_million_out、および budget.night_usd を設定してください"))
	}
	if len(typed.Command) > 0 && kind == KindAPI {
		r.warn(key+"command", text.F("an API runs no program; Gemini's CLI is the agent gemini-cli",
			"API はプログラムを実行しません。Gemini の CLI を使うなら、エージェント名は gemini-cli です"))
	}
	if typed.Timeout != nil && kind != KindAPI {
		r.fail(key+"timeout", text.F("only an API has one; set night.timeout, or write a line timeout: in an item",
			"API のエージェントにだけ設定できます。night.timeout を設定するか、項目に timeout: の行を書いてください"))
	}
	r.program(key, typed, &a)
	r.acp(key, typed, &a)
	return a
}

var errOnlyACP = text.F(`only an agent with kind = "acp" has it; give another agent its permission flags in args`,
	`kind = "acp" のエージェントにだけ設定できます。ほかのエージェントには、権限のオプションを args で渡してください`)

// acp reads the keys of an agent that speaks the Agent Client Protocol.
func (r *reader) acp(key string, typed agentTable, a *Agent) {
	for _, kind := range typed.Allow {
		a.Allow = append(a.Allow, r.word(key+"allow", kind, toolKinds...))
	}
	a.Mode = strings.TrimSpace(typed.Mode)
	switch {
	case a.Kind == KindACP && len(a.Command) == 0, a.Kind == KindACP && a.Command[0] == "":
		r.fail(key+"command", text.F(`it is missing; write the command that starts the agent for ACP, like ["gemini", "--acp"]`,
			`設定されていません。エージェントを ACP で起動するコマンドを、["gemini", "--acp"] のように書いてください`))
	case a.Kind == KindACP && typed.Key != "":
		r.warn(key+"key", text.F(`an ACP agent takes its key from a variable; write env = { NAME = "${NAME}" }`,
			`ACP のエージェントはキーを環境変数から読みます。env = { NAME = "${NAME}" } のように書いてください`))
	case a.Kind != KindACP && len(a.Allow) > 0:
		r.fail(key+"allow", errOnlyACP)
	case a.Kind != KindACP && a.Mode != "":
		r.fail(key+"mode", errOnlyACP)
	}
}

// program reads the keys of an agent that is a program.
func (r *reader) program(key string, typed agentTable, a *Agent) {
	for _, word := range typed.Command {
		a.Command = append(a.Command, r.expand(key+"command", word))
	}
	for _, word := range typed.Args {
		a.Args = append(a.Args, r.expand(key+"args", word))
	}
	a.Env = map[string]string{}
	a.Mounts = map[string]string{}
	for variable, typed := range typed.Env {
		a.Env[variable] = r.expand(key+"env", typed)
		if secretName.MatchString(variable) {
			r.conceal(typed)
			r.config.Secrets = append(r.config.Secrets, a.Env[variable])
		}
	}
	for hostPath, agentPath := range typed.Mounts {
		if hostPath != WorkdirMark {
			hostPath = r.path(key+"mounts", hostPath)
		}
		a.Mounts[hostPath] = path.Clean(agentPath)
		if !path.IsAbs(agentPath) {
			r.fail(key+"mounts", text.F(`%s is not a full path; write your folder, and then the agent's, like { '~/src' = '/work' }`,
				"%s は絶対パスではありません。{ '~/src' = '/work' } のように、手元のフォルダ、エージェント側のフォルダの順に書いてください", r.quote(agentPath)))
		}
	}
	program := ""
	if len(a.Command) > 0 {
		program = a.Command[0]
	}
	base := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	a.WSL = *cmp.Or(typed.WSL, new(base == "wsl" || base == "wsl.exe"))
	switch {
	case strings.ContainsAny(program, `/\`):
		a.Command[0] = r.home.Resolve(program)
	case a.Kind == KindCommand && program == "":
		r.fail(key+"command", text.F(`it is missing; write command = ["./my-agent"], or name a built-in agent%v`,
			`設定されていません。command = ["./my-agent"] のように書くか、組み込みのエージェントの名前にしてください%v`, text.Suggest(a.Name, slices.Sorted(maps.Keys(builtIn)))))
	}
}

// agentNames reads a list of agents, or returns defaults if the key is left out.
func (r *reader) agentNames(key string, typed []string, defaults ...string) (names []string) {
	if typed == nil {
		return defaults
	}
	for _, name := range typed {
		if agent, err := r.config.Agent(name); err != nil {
			r.fail(key, err)
		} else {
			names = append(names, agent.Name)
		}
	}
	return names
}

func parsePattern(s string) (*regexp.Regexp, error) {
	pattern, err := regexp.Compile("(?im)" + s)
	switch {
	case err != nil:
		return nil, text.F("%v; write a regular expression in single quotes, like 'quota|out of credits'",
			"%v。正規表現を 'quota|out of credits' のように一重引用符で囲んで書いてください", regexpProblem(err))
	case pattern.MatchString(""):
		return nil, text.F("it matches any error; include words from the limit's message",
			"どのエラーにも一致してしまいます。利用上限のメッセージに含まれる語を入れてください")
	}
	return pattern, nil
}

func parseBaseURL(s string) (string, error) {
	if u, err := url.Parse(s); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", text.F(`this is not a URL; write one like "https://api.example.com/v1"`,
			`URL ではありません。"https://api.example.com/v1" のように書いてください`)
	}
	return strings.TrimSuffix(strings.TrimRight(s, "/"), "/chat/completions"), nil
}
