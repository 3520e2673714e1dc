package mcpserver

import (
	"context"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/notifier/wording"
)

func (c call) say() wording.Words { return wording.In(c.w.Config.Lang) }

// flagsOf returns flags as a list of their names.
func flagsOf(flags events.Flags) (names []string) {
	for _, flag := range flags.List() {
		names = append(names, string(flag))
	}
	return names
}

type statusResult struct {
	Night    string        `json:"night,omitempty" jsonschema:"the date of the latest night; absent if none has been judged"`
	Level    events.Level  `json:"level,omitempty" jsonschema:"ok, warn or alarm"`
	Code     events.Code   `json:"code,omitempty"`
	Headline string        `json:"headline,omitempty"`
	Evidence []string      `json:"evidence,omitempty"`
	CostUSD  float64       `json:"cost_usd,omitempty"`
	Items    []itemOutcome `json:"items"`
	Rest
	Waiting    int      `json:"waiting" jsonschema:"how many items wait for the user's review"`
	Running    bool     `json:"running"`
	Killswitch bool     `json:"killswitch"`
	Now        []string `json:"now" jsonschema:"the present state in words: the next run, cooldowns, notifications"`
	Broken     string   `json:"broken,omitempty" jsonschema:"what is wrong with the settings"`
}

type itemOutcome struct {
	ID       string        `json:"id"`
	Title    string        `json:"title"`
	Status   events.Status `json:"status"`
	Reason   events.Reason `json:"reason,omitempty"`
	Proof    events.Proof  `json:"proof,omitempty" jsonschema:"what a success is worth, from most to least: proven, checked, changed, answered, claimed"`
	Flags    []string      `json:"flags,omitempty"`
	Rounds   int           `json:"rounds,omitempty" jsonschema:"how many fix rounds it took"`
	Detail   string        `json:"detail,omitempty" jsonschema:"what went wrong, or else the agent's summary"`
	Question string        `json:"question,omitempty"`
}

func status(ctx context.Context, c call, from From) (statusResult, error) {
	s := app.Status(ctx, c.w)
	result := statusResult{Waiting: len(s.Waiting), Running: s.Running != nil, Killswitch: s.Killswitch, Now: c.notes(append(term.Table(console.StatusRows(c.w, s)), s.FailedSince...), c.field)}
	if c.w.Broken != nil {
		result.Broken = c.clip(c.w.Config.Lang.Error(c.w.Broken), longestError)
	}
	var items []itemOutcome
	if v := s.Verdict; v != nil {
		result.Night, result.Level, result.Code, result.CostUSD = v.Night, v.Level, v.Code, v.Spent.CostUSD
		result.Headline, result.Evidence = c.field(v.Headline), c.notes(v.Evidence, c.sentence)
		for _, o := range v.Items {
			items = append(items, itemOutcome{o.ID, c.field(o.Title), o.Status, o.Reason, o.Proof, flagsOf(o.Flags), o.Rounds, c.field(o.Detail), c.field(o.Question)})
		}
	}
	result.Items, result.Rest = partOf(items, from)
	return result, nil
}

type planResult struct {
	Night    string        `json:"night"`
	Deadline time.Time     `json:"deadline"`
	Workdir  string        `json:"workdir" jsonschema:"where an item runs that names no folder"`
	Items    []plannedItem `json:"items" jsonschema:"those that would run, in order, and then those that are left out"`
	Rest
	Warnings []string `json:"warnings,omitempty"`
}

type plannedItem struct {
	ID      string        `json:"id,omitempty"`
	Title   string        `json:"title,omitempty"`
	Source  string        `json:"source,omitempty"`
	Line    int           `json:"line,omitempty" jsonschema:"its line in a file, or an issue's number"`
	Check   string        `json:"check,omitempty"`
	Workdir string        `json:"workdir,omitempty"`
	LeftOut events.Reason `json:"left_out,omitempty" jsonschema:"why it would not run"`
}

func plan(ctx context.Context, c call, from From) (planResult, error) {
	planned, err := app.Plan(ctx, c.w, app.BatchOptions{})
	if err != nil {
		return planResult{}, err
	}
	p := planned.Plan
	var items []plannedItem
	for _, item := range p.Items {
		items = append(items, plannedItem{ID: item.ID, Title: c.field(item.Title), Source: c.field(item.Source), Line: item.Line, Check: c.field(item.Check), Workdir: c.field(item.Workdir)})
	}
	for _, d := range p.Dropped {
		// A stranger's text reaches no agent.
		if d.Reason == events.ReasonUntrusted {
			d.Title = ""
		}
		items = append(items, plannedItem{ID: d.ID, Title: c.field(d.Title), Source: c.field(d.Source), Line: d.Line, LeftOut: d.Reason})
	}
	result := planResult{Night: p.Night, Deadline: p.Deadline, Workdir: c.field(planned.Workdir), Warnings: c.notes(planned.Warnings, c.field)}
	result.Items, result.Rest = partOf(items, from)
	return result, nil
}

type reviewResult struct {
	Items []waitingItem `json:"items"`
	Rest
}

type waitingItem struct {
	Kind  string `json:"kind" jsonschema:"question, work or proposal"`
	ID    string `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text,omitempty" jsonschema:"the question, the work's summary, or the proposal's body"`
	Check string `json:"check,omitempty" jsonschema:"the command that a proposal would run"`

	Night       string       `json:"night,omitempty"`
	Repo        string       `json:"repo,omitempty"`
	Branch      string       `json:"branch,omitempty"`
	PullRequest string       `json:"pull_request,omitempty"`
	Proof       events.Proof `json:"proof,omitempty"`
	Flags       []string     `json:"flags,omitempty"`
	Findings    []string     `json:"findings,omitempty" jsonschema:"what raised the flags"`
	Files       int          `json:"files,omitempty"`
	Added       int          `json:"added,omitempty"`
	Removed     int          `json:"removed,omitempty"`
}

func review(ctx context.Context, c call, from From) (result reviewResult, _ error) {
	list := app.PreviewReview(ctx, c.w)
	var questions, works, proposals []waitingItem
	for _, q := range list.Questions {
		questions = append(questions, waitingItem{Kind: "question", ID: q.ID, Title: c.field(q.Title), Text: c.field(q.Question)})
	}
	for _, work := range list.Items {
		var findings []string
		for _, finding := range work.Findings {
			findings = append(findings, c.say().Finding(finding))
		}
		works = append(works, waitingItem{
			Kind: "work", ID: work.ID, Title: c.field(work.Title), Text: c.field(work.Summary),
			Night: work.Night, Repo: c.field(work.Repo), Branch: c.field(work.Branch), PullRequest: c.field(work.PullRequest),
			Proof: work.Proof, Flags: flagsOf(work.Flags), Findings: c.notes(findings, c.sentence), Files: work.Files, Added: work.Added, Removed: work.Removed,
		})
	}
	for _, p := range list.Proposals {
		proposals = append(proposals, waitingItem{Kind: "proposal", ID: p.ID, Title: c.field(p.Title), Text: c.field(p.Body), Check: c.field(p.Check)})
	}
	result.Items, result.Rest = partOf(slices.Concat(questions, works, proposals), from)
	return result, nil
}

type diffInput struct {
	Item string `json:"item" jsonschema:"an item's id, or the start of its title"`
	From
}

type diffResult struct {
	Patch string `json:"patch"`
	Rest
}

func diff(ctx context.Context, c call, in diffInput) (diffResult, error) {
	patch, err := app.Diff(ctx, c.w, in.Item)
	if err != nil {
		return diffResult{}, err
	}
	part := &textPart{call: c, from: in.From}
	err = console.WritePatch(ctx, part, term.Into(part), c.w.Masker, patch)
	return diffResult{part.kept.String(), part.rest}, err
}

type logsInput struct {
	Item  string `json:"item,omitempty" jsonschema:"an item's id, or words from its title; by default the latest attempt"`
	Night string `json:"night,omitempty" jsonschema:"look only in the night of this date, as YYYY-MM-DD"`
	From
}

type logsResult struct {
	Night      string        `json:"night"`
	Title      string        `json:"title,omitempty"`
	Status     events.Status `json:"status,omitempty" jsonschema:"absent while it runs"`
	Detail     string        `json:"detail,omitempty" jsonschema:"what went wrong"`
	Transcript string        `json:"transcript"`
	Rest
}

func logs(ctx context.Context, c call, in logsInput) (logsResult, error) {
	output, err := app.Logs(ctx, c.w, app.LogsOptions{Item: in.Item, Night: in.Night})
	if err != nil {
		return logsResult{}, err
	}
	result, part := logsResult{Night: output.Night}, &textPart{call: c, from: in.From}
	if output.Spawn == nil {
		console.Streams(term.Into(part), output.Streams)
	}
	console.Transcript(term.Into(part), c.say(), output.Rounds)
	for _, round := range output.Rounds {
		if round.Spawn.Attempt != output.Spawn.Attempt {
			continue
		}
		result.Title = c.field(round.Spawn.Title)
		if round.Exit != nil {
			result.Status, result.Detail = round.Exit.Status, c.field(round.Exit.Detail)
		}
	}
	result.Transcript, result.Rest = part.kept.String(), part.rest
	return result, nil
}
