// Package batch plans a night and works through it, one item at a time.
package batch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/kinds"
	"nightledger.example/ledger/producers/internal/todo"
	"nightledger.example/ledger/projectors/history"
)

// Request is what a run was asked to do.
type Request struct {
	// Settings is the [night] table, with the flags applied.
	Settings        config.Night
	Redo, Scheduled bool
	// Began fixes the run's night and deadline, however long it takes to start.
	Began time.Time
}

// Times returns the night that the run belongs to, and its deadline.
func (r Request) Times(w *workspace.Workspace) (night string, deadline time.Time) {
	nights := w.Config.Nights()
	if !r.Scheduled {
		return nights.Of(r.Began).Name, r.Settings.Deadline.After(r.Began, nights.Zone)
	}
	due := nights.Started(r.Began.Add(calendar.Early))
	return due.Name, r.Settings.Deadline.After(due.Start, nights.Zone)
}

// Workdir returns the folder in which the run's children work.
func (r Request) Workdir() string { return cmp.Or(r.Settings.Workdir, filepath.Dir(r.Settings.Todo)) }

// Obstacle returns what aborts the run before its prepare steps, which may take minutes, or
// nil. They may also write the TODO file, so only [MakePlan] asks that it be there.
func (r Request) Obstacle() *events.Boot {
	if info, err := os.Stat(r.Settings.Todo); err == nil && info.Size() > todo.MaxSize {
		return &events.Boot{Phase: events.PhaseAbort, Reason: events.ReasonTodoTooBig, Subject: r.Settings.Todo}
	}
	if dir := r.Settings.Workdir; dir != "" {
		if err := disk.Enterable(dir); err != nil {
			return &events.Boot{Phase: events.PhaseAbort, Reason: events.ReasonWorkdir, Subject: dir, Detail: err.Error()}
		}
	}
	return nil
}

// Fits reports whether an item may start with this much time left.
func (r Request) Fits(left time.Duration) bool {
	return left >= min(r.Settings.MinSlot, r.Settings.Timeout)
}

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
	// Unready says, for each of night.agents that cannot be started, why.
	Unready []string `json:"unready,omitempty"`
	// Warnings name the settings that will not do what they seem to.
	Warnings []string `json:"warnings,omitempty"`
}

// Item is an item to run.
type Item struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text"`
	Line  int    `json:"line"`
	// Tried counts the earlier nights that tried it without a success.
	Tried int         `json:"tried,omitempty"`
	Kind  events.Kind `json:"kind"`
	// These are set by lines in the item's body, and Fault says what is wrong with one.
	Workdir   string `json:"workdir,omitempty"`
	Agent     string `json:"agent,omitempty"`
	TimeoutMS int64  `json:"timeout_ms,omitempty"`
	Fault     string `json:"fault,omitempty"`
}

// MakePlan reads the TODO file and the history, and records nothing. If there can
// be no plan, it returns the abort that says why.
func MakePlan(ctx context.Context, w *workspace.Workspace, r Request) (Plan, *events.Boot) {
	file, abort := readTodo(r.Settings, w.Now())
	if abort != nil {
		return Plan{}, abort
	}
	p := Plan{Todo: r.Settings.Todo, Items: []Item{}, Dropped: []events.Dropped{}, Background: file.Background}
	// One file has one history, by whichever link or spelling it is reached.
	if resolved, err := filepath.EvalSymlinks(p.Todo); err == nil {
		p.Todo = resolved
	}
	p.Night, p.Deadline = r.Times(w)
	p.Slots = int(max(0, p.Deadline.Sub(w.Now())) / r.Settings.Timeout)
	known := w.History(ctx).Files[hash(p.Todo)]
	var stuck []Item
	for _, entry := range file.Entries {
		id := hash(p.Todo + "\x00" + entry.Text)
		item := Item{ID: id, Title: entry.Title, Text: entry.Text, Line: entry.Line, Tried: known[id].TriedBefore(p.Night)}
		switch {
		case entry.Dropped == events.ReasonBlocked:
			p.drop(item, entry.Dropped)
		case entry.Dropped != "":
			p.drop(Item{Title: item.Title, Line: item.Line}, entry.Dropped)
		case known[id].Finished && !r.Redo:
			p.drop(item, events.ReasonFinished)
		case known[id].Tried >= history.Patience:
			stuck = append(stuck, item)
		default:
			p.Items = append(p.Items, item)
		}
	}
	p.Items = append(p.Items, stuck...)
	if count := r.Settings.Count; count > 0 && count < len(p.Items) {
		for _, item := range p.Items[count:] {
			p.drop(item, events.ReasonCount)
		}
		p.Items = p.Items[:count]
	}
	for i := range p.Items {
		p.Items[i].Kind = kinds.Of(p.Items[i].Text)
		p.Items[i].override(w.Config, r.Settings.Todo)
	}
	for _, name := range r.Settings.Agents {
		if err := agents.Ready(w.Config.Agents[name], w.Config.Lang); err != nil {
			p.Unready = append(p.Unready, err.Error())
		}
	}
	p.warn(w.Config, r)
	slices.SortFunc(p.Dropped, func(a, b events.Dropped) int { return a.Line - b.Line })
	return p, nil
}

func (p *Plan) warn(settings *config.Config, r Request) {
	seen := map[string]bool{}
	for _, item := range p.Items {
		if dir := cmp.Or(item.Workdir, r.Workdir()); r.Settings.Worktree && item.Fault == "" && !seen[dir] {
			if seen[dir] = true; git.Root(dir) == "" {
				p.Warnings = append(p.Warnings, settings.Lang.F("night.worktree is set, but %s is in no git repository: items there will fail",
					"night.worktree が有効ですが、%s は git リポジトリの中にないため、そこでの項目は失敗します", dir))
			}
		}
	}
	for _, name := range r.Settings.Agents {
		if agent := settings.Agents[name]; r.Settings.BudgetUSD > 0 && agent.Kind != config.KindClaude && agent.InputUSD+agent.OutputUSD == 0 {
			p.Warnings = append(p.Warnings, settings.Lang.F("%s tells no cost, so budget.night_usd does not count it; set agents.%[1]s.usd_per_million_in and _out",
				"%s は費用を報告しないため、budget.night_usd に算入されません。agents.%[1]s.usd_per_million_in と _out を設定してください", name))
		}
	}
}

// Locate returns where an agent would be found now, or why it cannot be started.
func Locate(settings *config.Config, agent string) (string, error) {
	return agents.Locate(settings.Agents[agent], settings.Lang)
}

func hash(s string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(s))) }

func (p *Plan) drop(item Item, reason events.Reason) {
	p.Dropped = append(p.Dropped, events.Dropped{ID: item.ID, Title: item.Title, Reason: reason, Line: item.Line})
}

func readTodo(settings config.Night, now time.Time) (todo.File, *events.Boot) {
	abort := &events.Boot{Phase: events.PhaseAbort, Subject: settings.Todo}
	source, err := text.ReadFile(settings.Todo, todo.MaxSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		abort.Reason = events.ReasonTodoMissing
	case errors.Is(err, text.ErrTooBig):
		abort.Reason = events.ReasonTodoTooBig
	case err != nil:
		abort.Reason, abort.Detail = events.ReasonTodoUnreadable, err.Error()
	default:
		if file := todo.Parse(source, settings.Headings, now); file.Understood {
			return file, nil
		}
		abort.Reason = events.ReasonTodoUnknown
	}
	return todo.File{}, abort
}
