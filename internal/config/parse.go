package config

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
)

// Source is the text of the two files.
type Source struct {
	TOML    string `json:"toml"`
	Secrets string `json:"secrets"`
}

// Error is everything that is wrong with the settings, a line for each.
type Error struct {
	problems []string
	// OnlyChannels means that the only problems are unset variables of the channels or the
	// heartbeat. A child of ledger is never given those.
	OnlyChannels bool
}

func (e *Error) Error() string { return strings.Join(e.problems, "\n") }

type reader struct {
	home     home.Dir
	source   Source
	lines    map[string]int
	config   *Config
	problems []string
	masker   *redact.Masker
	// lang is the language of the messages, and hasMessages whether there are any.
	lang        text.Lang
	hasMessages bool
	// halted means that the file was read only in part, so later problems may be false.
	halted bool
	// unsetChannels counts the problems that [Error.OnlyChannels] is about.
	unsetChannels int
}

// parse returns the settings as far as they can be read. The error lists the caller's
// problems first, and then those of the two files.
func parse(dir home.Dir, source Source, problems ...error) (*Config, error) {
	r := read(dir, source, text.English, nil, problems)
	if !r.hasMessages {
		return r.config, nil
	}
	// The language is known only now, so a second pass writes the messages.
	if len(r.problems) == 0 {
		return read(dir, source, language(r.config.Lang), nil, nil).config, nil
	}
	// So are the secrets. A message shortens the value that it quotes, and part of a secret cannot be masked.
	configured := languageOfBroken(dir, source)
	r = read(dir, source, language(configured), redact.New(r.config.Secrets...), problems)
	r.config.Lang = configured
	return r.config, &Error{r.problems[:min(len(r.problems), maxProblems)], r.unsetChannels == len(r.problems)}
}

func read(dir home.Dir, source Source, lang text.Lang, masker *redact.Masker, problems []error) *reader {
	r := &reader{home: dir, source: source, lang: lang, masker: masker, config: &Config{Source: source, Zone: time.Local}}
	for _, problem := range problems {
		r.report(problem)
	}
	r.limitSecrets()
	r.readSecrets()
	f := r.decode()
	r.general(f)
	r.agents(f)
	r.night(f)
	r.landing(f)
	r.projects(f)
	r.sources(f)
	r.delegate(f)
	r.channels(f)
	r.log(f)
	return r
}

// say returns a message in the user's language.
func (r *reader) say(message error) string {
	r.hasMessages = true
	return r.lang.Error(message)
}

// report adds a problem that names its own file.
func (r *reader) report(problem error) { r.problems = append(r.problems, r.say(problem)) }

func (r *reader) failAt(line int, problem error) {
	place := r.home.Settings()
	if line > 0 {
		place = fmt.Sprintf("%s:%d", place, line)
	}
	if len(r.problems) < maxProblems && !r.halted {
		r.problems = append(r.problems, place+": "+text.Head(r.masker.Text(r.say(problem)), 1000))
	}
}

// halt reports a problem that ends the reading of the file, and suppresses all later ones.
func (r *reader) halt(line int, problem error) {
	r.failAt(line, problem)
	r.halted = true
}

// quote returns a typed value for a message: masked, and then shortened.
func (r *reader) quote(typed string) string {
	return strconv.Quote(text.Head(r.masker.Text(typed), 40))
}

func (r *reader) maskAll(typed []string) (masked []string) {
	for _, s := range typed {
		masked = append(masked, r.masker.Text(s))
	}
	return masked
}

// agentList reads a list of agents. It masks the unknown names, which an error quotes.
func (r *reader) agentList(key string, typed []string, otherwise ...string) []string {
	names := slices.Clone(typed)
	for i, name := range names {
		if _, known := r.config.Agents[strings.TrimSpace(text.Fold(name))]; known {
			continue
		}
		names[i] = r.masker.Text(name)
		// Each suggestion compares the name with every agent, so the list ends where the error would.
		if i >= maxProblems {
			names = names[:i+1]
			break
		}
	}
	return r.agentNames(key, names, otherwise...)
}

// fail reports a key at its line, or at that of the table that it is missing from.
func (r *reader) fail(key string, err error) {
	at := strings.ToLower(key)
	for at != "" && r.lines[at] == 0 {
		at = at[:max(0, strings.LastIndexAny(at, ".["))]
	}
	r.failAt(r.lines[at], fmt.Errorf("%s: %w", key, err))
}

func (r *reader) warn(key string, problem error) {
	r.config.Warnings = append(r.config.Warnings, key+": "+r.say(problem))
}

// value reads an optional scalar.
func value[T any](r *reader, key string, s *scalar, parse func(string) (T, error), otherwise T) T {
	if s == nil {
		return otherwise
	}
	v, err := parse(s.text)
	if err != nil {
		_, maskedErr := parse(r.masker.Text(s.text))
		r.fail(key, cmp.Or(maskedErr, err))
		return otherwise
	}
	return v
}

// number reads an optional whole number from 0 to most.
func (r *reader) number(key string, typed *int, otherwise, most int) int {
	if typed == nil {
		return otherwise
	}
	if *typed < 0 || *typed > most {
		r.fail(key, text.F("write a number from 1 to %d, or 0 to turn it off", "1 から %d の数を書いてください。0 にすると無効になります", most))
		return otherwise
	}
	return *typed
}

// word reads one of a few words, in any case.
func (r *reader) word(key, typed string, choices ...string) string {
	word := strings.TrimSpace(text.Fold(typed))
	if !slices.Contains(choices, word) {
		r.fail(key, text.F("%s is not known%s", "%s は使えません%s", r.quote(typed), text.Suggest(word, choices)))
	}
	return word
}

func (r *reader) path(key, typed string) string {
	return r.home.Resolve(r.expand(key, strings.TrimSpace(typed)))
}

func (r *reader) general(f file) {
	c := r.config
	if f.Language != "" {
		var ok bool
		c.Lang, ok = text.ParseLang(f.Language)
		if !ok {
			r.fail("language", text.F(`%s is not known; write "en" or "ja"`, `%s は使えません。"en" か "ja" と書いてください`, r.quote(f.Language)))
		}
	}
	if f.Timezone != "" {
		c.Zone = value(r, "timezone", &scalar{f.Timezone}, loadZone, c.Zone)
	}
	if host := strings.TrimSpace(f.Host); events.ValidName(host) {
		c.Host = host
	} else if host != "" {
		r.fail("host", text.F(`%s is not a plain name; use up to 64 letters, digits, "-" and "_"`,
			`%s は名前に使えません。英数字、"-"、"_" の64文字以内にしてください`, r.quote(host)))
	}
	if f.Heartbeat != "" {
		c.Heartbeat = r.address("heartbeat", f.Heartbeat)
	}
	if address := strings.TrimSpace(r.expand("web.url", f.Web.URL)); address != "" {
		u, err := url.Parse(address)
		if err != nil || !isHTTP(address) || u.User != nil || u.RawQuery != "" || u.Fragment != "" || strings.Trim(u.Path, "/") != "" {
			r.fail("web.url", text.F(`write the address at which you open the page, like "https://desk.example.net:8080", without a path or a token`,
				`画面を開くときのアドレスを、"https://desk.example.net:8080" のようにパスもトークンも付けずに書いてください`))
		} else {
			c.WebURL = strings.TrimRight(address, "/")
		}
	}
	days := *cmp.Or(f.Retention.Days, new(30))
	if days < 0 || days > 36500 {
		r.fail("retention.days", text.F("write a number of days up to 36500, or 0 to keep output for ever",
			"36500 までの日数を書いてください。0 にすると出力を無期限に保存します"))
		days = 0
	}
	c.Retention = time.Duration(days) * 24 * time.Hour
}

func (r *reader) night(f file) {
	typed := f.Night
	n := Night{
		Enabled:       typed.Enabled == nil || *typed.Enabled,
		Start:         value(r, "night.start", typed.Start, calendar.ParseTimeOfDay, 30),
		Deadline:      value(r, "night.deadline", typed.Deadline, calendar.ParseTimeOfDay, 7*60+30),
		Verify:        value(r, "night.verify", typed.Verify, calendar.ParseTimeOfDay, 7*60+45),
		Count:         value(r, "night.count", typed.Count, ParseCount, 0),
		Timeout:       value(r, "night.timeout", typed.Timeout, ParseDuration, 35*time.Minute),
		MinSlot:       value(r, "night.min_slot", typed.MinSlot, ParseDuration, 10*time.Minute),
		Stall:         value(r, "night.stall", typed.Stall, ParseDuration, 15*time.Minute),
		BudgetUSD:     value(r, "budget.night_usd", f.Budget.NightUSD, parseUSD, 0),
		Todo:          r.path("night.todo", cmp.Or(typed.Todo, "todo.md")),
		Agents:        r.agentList("night.agents", typed.Agents, "claude"),
		Headings:      typed.Headings,
		Prepare:       typed.Prepare,
		Check:         strings.TrimSpace(typed.Check),
		Worktree:      typed.Worktree,
		WorktreeSetup: strings.TrimSpace(typed.WorktreeSetup),
		Route:         typed.Route,
		WaitForReset:  typed.WaitForReset == nil || *typed.WaitForReset,
		FixRounds:     r.number("night.fix_rounds", typed.FixRounds, 2, 20),
		Breaker:       r.number("night.breaker", typed.Breaker, 3, 1000),
		MaxTries:      r.number("night.max_tries", typed.MaxTries, 5, 1000),
		TrustClaims:   typed.TrustClaims,
		Protect:       typed.Protect,
	}
	if strings.TrimSpace(typed.Reviewer) != "" {
		n.Reviewer = strings.Join(r.agentList("night.reviewer", []string{typed.Reviewer}), "")
	}
	if typed.Workdir != "" {
		n.Workdir = r.path("night.workdir", typed.Workdir)
	}
	if n.Start == n.Verify {
		r.fail("night.verify", text.F("it is the same as night.start; set it a little after night.deadline",
			"night.start と同じ時刻です。night.deadline の少し後にしてください"))
	}
	for i, step := range n.Prepare {
		if strings.TrimSpace(step.Run) == "" {
			r.fail(fmt.Sprintf("night.prepare[%d]", i+1), text.F(`it has no command; write { run = "git fetch" }`,
				`コマンドがありません。{ run = "git fetch" } のように書いてください`))
		}
	}
	if typed.Agents != nil && len(typed.Agents) == 0 {
		r.fail("night.agents", text.F(`it is empty; write ["claude"], or set night.enabled = false`,
			`空です。["claude"] のように書くか、night.enabled = false にしてください`))
	}
	r.config.Night = n
}

func (r *reader) delegate(f file) {
	d := Delegate{
		Agents: r.agentList("delegate.agents", f.Delegate.Agents, "codex", "claude"),
		Cheap:  r.agentList("delegate.cheap", f.Delegate.Cheap, "gemini", "deepseek", "groq"),
		PerDay: *cmp.Or(f.Budget.UnattendedPerDay, new(8)),
	}
	if d.PerDay < 0 {
		r.fail("budget.unattended_per_day", text.F("write a number from 0", "0 以上の数を書いてください"))
	}
	r.config.Delegate = d
}
