package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/view/console"
)

type addInput struct {
	Title   string   `json:"title" jsonschema:"what is to be done, in one line"`
	Body    string   `json:"body,omitempty" jsonschema:"all that an agent without this conversation needs to do it"`
	Check   string   `json:"check,omitempty" jsonschema:"a shell command that fails now and must pass afterwards; it proves the work"`
	Workdir string   `json:"workdir,omitempty" jsonschema:"the absolute path of the project's folder; without it, the item runs in the project where this server was started, or else in the night's default folder"`
	After   []string `json:"after,omitempty" jsonschema:"the ids or titles of queued items that must be done first"`
}

type addResult struct {
	ID       string `json:"id,omitempty"`
	Workdir  string `json:"workdir" jsonschema:"where it will run"`
	Proposed bool   `json:"proposed" jsonschema:"it runs only once the user accepts it"`
	Message  string `json:"message" jsonschema:"what to tell the user"`
}

func add(ctx context.Context, c call, in addInput) (addResult, error) {
	from, _ := os.Getwd()
	item, err := app.Add(ctx, c.w, app.AddOptions{
		Title: in.Title, Body: in.Body, Check: in.Check, Workdir: in.Workdir, From: from, After: in.After, ProposedBy: app.CallingItem(ctx, c.w),
	})
	if err != nil {
		return addResult{}, err
	}
	say := c.say()
	message := console.Added(say, item)
	switch outlook := app.ReadOutlook(ctx, c.w); {
	case item.Proposed:
		message += say.F(" While one of ledger's own agents runs, every item from an agent is a proposal; `ledger review` shows it.",
			"ledger のエージェントが動いている間は、エージェントからの項目はすべて提案になります。`ledger review` で確認できます。")
	case item.LeftOut != "":
	case outlook.Killswitch:
		message += " " + say.Killswitch(c.w.Home.Killswitch())
	case !outlook.Installed || outlook.NextNight == nil:
		message += say.F(" No night is scheduled, so it runs at the next `ledger run`.", "夜間の実行は予定されていないため、次の `ledger run` で実行します。")
	}
	message = strings.Join(append([]string{message}, item.Warnings...), "\n")
	return addResult{item.ID, c.field(item.Workdir), item.Proposed, c.clip(message, longestLine)}, nil
}

type delegateInput struct {
	Prompt  string      `json:"prompt" jsonschema:"the whole task; the agent sees nothing of this conversation"`
	Workdir string      `json:"workdir,omitempty" jsonschema:"the absolute path of the folder to work in; by default where this server was started"`
	Kind    events.Kind `json:"kind,omitempty" jsonschema:"implement, verify, investigate, classify or summarize; by default it is read from the prompt"`
	Agent   string      `json:"agent,omitempty" jsonschema:"the name of the one agent to use"`
	Timeout string      `json:"timeout,omitempty" jsonschema:"such as 10m"`
}

type delegateResult struct {
	Status  events.Status `json:"status" jsonschema:"success, incomplete, empty, failure, timeout, interrupted, or deferred if no agent could start now"`
	Reason  events.Reason `json:"reason,omitempty"`
	Agent   string        `json:"agent,omitempty"`
	Summary string        `json:"summary,omitempty" jsonschema:"the agent's summary or answer; the logs tool has all of a long one"`
	Detail  string        `json:"detail,omitempty"`
	Refused string        `json:"refused,omitempty" jsonschema:"the permissions that the agent asked for and did not get"`
	Until   *time.Time    `json:"until,omitempty" jsonschema:"when deferred work can be tried again"`
}

// longestAnswer is in characters.
const longestAnswer = 8000

func (s *server) delegate(ctx context.Context, c call, in delegateInput) (result delegateResult, err error) {
	work := app.Delegation{Prompt: in.Prompt, Dir: in.Workdir, Agent: in.Agent, Kind: in.Kind}
	if in.Timeout != "" {
		work.Timeout, err = config.ParseDuration(in.Timeout)
		if err != nil {
			return result, fmt.Errorf("timeout: %w", err)
		}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(s.attended, stop)()
	// On Linux the end of one agent would end the background processes of another.
	select {
	case s.delegating <- struct{}{}:
		defer func() { <-s.delegating }()
	case <-ctx.Done():
		return result, ctx.Err()
	}
	ended, err := app.DelegateText(ctx, c.w, work, c.progress(ctx))
	if err != nil {
		// The tool's inputs are named as the command's flags are.
		return result, errors.New(strings.TrimPrefix(c.w.Config.Lang.Error(err), "--"))
	}
	result = delegateResult{
		Status: ended.Status, Reason: ended.Reason, Agent: ended.Agent,
		Summary: c.clip(ended.Summary, longestAnswer), Detail: c.clip(ended.Detail, longestError), Refused: c.clip(ended.Refused, longestError),
	}
	if ended.Until != nil {
		result.Until = &ended.Until.Time
	}
	return result, nil
}

// progress returns an observer that reports each event to a client that asked for progress.
func (c call) progress(ctx context.Context) app.Observer {
	var count atomic.Int64
	return func(e events.Event, _ error) {
		if token := c.request.Params.GetProgressToken(); token != nil {
			_ = c.request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(count.Add(1)), Message: c.field(c.say().Event(e))})
		}
	}
}
