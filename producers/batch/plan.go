// Package batch plans a night and works through it.
package batch

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/issues"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/kinds"
	"nightledger.example/ledger/producers/internal/source"
	"nightledger.example/ledger/projectors/history"
)

// mostClassified is how many bytes of item text a plan classifies, since that is slow. Later
// items get the kind that any agent with tools can do.
const mostClassified = 256 << 10

// Plan is what a run would do. It is what `plan --json` prints.
type Plan struct {
	Night    string    `json:"night"`
	Deadline time.Time `json:"deadline"`
	// Slots is how many items fit before the deadline if each takes its whole timeout.
	Slots      int              `json:"slots"`
	Todo       string           `json:"todo"`
	Items      []Item           `json:"items"`
	Dropped    []events.Dropped `json:"dropped"`
	Background string           `json:"background,omitempty"`
	// Unread are the lists that gave no item, and Empty is true if the file has no text.
	Unread []events.Unread `json:"unread"`
	Empty  bool            `json:"empty,omitempty"`
	// Unready says, for each of night.agents that cannot be started, why.
	Unready []string `json:"unready,omitempty"`
	// Warnings name the settings that will not do what they seem to.
	Warnings []string `json:"warnings,omitempty"`

	// Bases are the commits that worktrees would start from. [Plan.FindBases] sets them.
	Bases []events.Based `json:"bases,omitempty"`

	// Sources names those that were read. Faults are about the others, and Items has nothing of those.
	Sources []string             `json:"sources"`
	Faults  []events.SourceFault `json:"faults,omitempty"`

	// readings are those of all sources, the TODO file's first. listed is all that they had.
	readings []*reading
	listed   []source.Item
	// records holds what is known of the listed items, and titles names those that others await.
	records  map[string]history.Record
	titles   map[string]string
	trackers issues.Trackers
	claims   *issues.Claims
}

// Item is an item to run.
type Item struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text"`
	// Line is an issue's number, and 0 for an item of `ledger add` or of a command.
	Line int `json:"line"`
	// Source names where it comes from. URL is an issue's page.
	Source string `json:"source"`
	URL    string `json:"url,omitempty"`
	// Tried counts the earlier nights that tried it without a success.
	Tried int         `json:"tried,omitempty"`
	Kind  events.Kind `json:"kind"`
	// These are set by lines in the item's body, and Fault says what is wrong with one.
	Workdir   string `json:"workdir,omitempty"`
	Agent     string `json:"agent,omitempty"`
	TimeoutMS int64  `json:"timeout_ms,omitempty"`
	Check     string `json:"check,omitempty"`
	Fault     string `json:"fault,omitempty"`

	// Project is set by a line, a heading or the workdir.
	Project string `json:"project,omitempty"`
	// Order is a pointer, so that items stay comparable. It is never nil in a plan.
	*Order

	// projectNamed means that a line gave Project.
	projectNamed bool
	memory       *history.Memory
	listed       *source.Item
}

// Order is an item's place among the others.
type Order struct {
	// After lists the items that it comes after. awaits are those that have yet to succeed.
	After  []string `json:"after"`
	awaits []string
}

// TodoID returns the ID of the source of an item to run.
func (i Item) TodoID() string { return i.listed.From.TodoID }

// Place names an item's line, or its issue, or else its source.
func (i Item) Place() string {
	switch {
	case i.listed.From.File != "":
		return fmt.Sprintf("%s:%d", i.listed.From.File, i.Line)
	case i.Line > 0:
		return fmt.Sprintf("%s#%d", i.Source, i.Line)
	}
	return i.Source
}

// MainID identifies the TODO file in the history.
func (p Plan) MainID() string { return p.readings[0].TodoID }

// MakePlan reads the sources and the history, and records nothing. If there can
// be no plan, it returns the abort that says why.
func MakePlan(ctx context.Context, w *workspace.Workspace, r Request) (Plan, *events.Boot) {
	trackers := issues.Open(w)
	var faults []events.SourceFault
	p, abort := planWith(ctx, w, r, trackers, func() *history.History {
		past := landing.Preview(ctx, w)
		if r.Offline {
			return past
		}
		var replies []events.Data
		replies, faults = trackers.Replies(ctx, past)
		for _, reply := range replies {
			past.Apply(events.Event{Night: w.Tonight(), Data: reply})
		}
		return past
	})
	if len(p.Faults) == 0 {
		p.Faults = faults
	}
	return p, abort
}

// PlanWith is [MakePlan] for a caller that reads the history itself.
func PlanWith(ctx context.Context, w *workspace.Workspace, r Request, past func() *history.History) (Plan, *events.Boot) {
	return planWith(ctx, w, r, issues.Open(w), past)
}

func planWith(ctx context.Context, w *workspace.Workspace, r Request, trackers issues.Trackers, readHistory func() *history.History) (Plan, *events.Boot) {
	// The file is read while the store opens.
	main := r.fileReading(w, r.Settings.Todo)
	main.Main = true
	var parsing sync.WaitGroup
	parsing.Go(func() { main.read(ctx) })
	past := readHistory()
	parsing.Wait()

	// The lists are never nil, so that JSON shows [] for an empty one.
	p := Plan{
		Todo: main.Source.(source.TodoFile).Path(), Unread: []events.Unread{}, Sources: []string{}, titles: map[string]string{},
		readings: append([]*reading{main}, r.readOthers(ctx, w, trackers, past)...), trackers: trackers, claims: issues.NewClaims(w),
	}
	if abort := p.gather(w, r, past); abort != nil {
		return Plan{}, abort
	}
	p.records = p.known(past)
	if !r.Offline {
		p.dropClaimed(ctx, w)
		p.restartReopened(ctx, r, past)
	}
	p.Night, p.Deadline = r.Times(w)
	run, dropped, after := r.orderItems(p.Night, p.listed, func(id string) history.Record { return p.records[id] })
	p.Items, p.Dropped = make([]Item, len(run)), append([]events.Dropped{}, dropped...)
	p.Slots = int(max(0, p.Deadline.Sub(w.Now()))/r.Settings.Timeout) * max(1, r.Settings.Parallel)
	classified := 0
	for i, item := range run {
		p.Items[i] = Item{
			ID: item.ID, Title: item.Title, Text: item.Text, Line: item.Line, Source: item.From.Name, URL: item.URL, Project: item.Project, Check: item.Check,
			Tried: p.records[item.ID].TriedBefore(p.Night), Kind: events.KindImplement, Order: &Order{After: []string{}},
			memory: p.records[item.ID].Memory, listed: &run[i],
		}
		if classified < mostClassified {
			p.Items[i].Kind = kinds.Of(item.Text)
			classified += min(len(item.Text), kinds.MostRead)
		}
		p.Items[i].override(w, cmp.Or(item.From.File, r.Settings.Todo))
	}
	p.link(w, r, after, past)
	for _, name := range r.Settings.Agents {
		if _, err := Locate(w.Config, name); err != nil {
			p.Unready = append(p.Unready, err.Error())
		}
	}
	p.warn(w.Config, r)
	return p, nil
}

// warn adds the warnings about settings.
func (p *Plan) warn(settings *config.Config, r Request) {
	seen := map[string]bool{}
	for _, item := range p.Items {
		if dir, _ := r.placeOf(settings, item); item.Fault == "" && !seen[dir] {
			seen[dir] = true
			p.warnOutsideGit(settings.Lang, r.Settings, dir)
		}
	}
	if reviewer := r.Settings.Reviewer; reviewer != "" {
		if _, err := Locate(settings, reviewer); err != nil {
			p.Warnings = append(p.Warnings, "night.reviewer: "+err.Error())
		}
	}
	for _, name := range r.Settings.Agents {
		agent := settings.Agents[name]
		if r.Settings.BudgetUSD > 0 && !agents.DriverOf(agent, settings).Capabilities().ReportsCost && agent.InputUSD+agent.OutputUSD == 0 {
			p.Warnings = append(p.Warnings, settings.Lang.F("%s may report no cost, and budget.night_usd then does not count it; set agents.%[1]s.usd_per_million_in and _out",
				"%s は費用を報告しないことがあり、その場合 budget.night_usd に算入されません。agents.%[1]s.usd_per_million_in と _out を設定してください", name))
		}
	}
}

func (p *Plan) warnOutsideGit(lang text.Lang, settings config.Night, dir string) {
	switch {
	case git.Root(dir) != "":
	case settings.Land || settings.Parallel > 1:
		p.Warnings = append(p.Warnings, lang.F("%s is in no git repository, so items there will fail; correct the workdir, or run `git init` there",
			"%s は git リポジトリの中にないため、そこでの項目は失敗します。workdir を直すか、そこで `git init` を実行してください", dir))
	case settings.Worktree:
		p.Warnings = append(p.Warnings, lang.F("night.worktree is set, but %s is in no git repository: items there will fail",
			"night.worktree が有効ですが、%s は git リポジトリの中にないため、そこでの項目は失敗します", dir))
	case settings.Reviewer != "" || len(settings.Protect) > 0:
		p.Warnings = append(p.Warnings, lang.F("%s is in no git repository, so night.reviewer and night.protect see no change there",
			"%s は git リポジトリの中にないため、night.reviewer と night.protect は変更を確認できません", dir))
	}
}

// Locate returns where an agent would be found now, or why it cannot be started.
func Locate(settings *config.Config, agent string) (string, error) {
	return agents.DriverOf(settings.Agents[agent], settings).Ready()
}
