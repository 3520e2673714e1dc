// Package delegate hands one piece of work to the agent that suits its kind.
package delegate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/internal/item"
)

// Result is how a delegation ended. It is what `delegate --json` prints.
type Result struct {
	Status events.Status `json:"status"`
	Reason events.Reason `json:"reason"`
	Kind   events.Kind   `json:"kind"`
	Agent  string        `json:"agent"`
	// Summary is an agent's own summary, or an API model's whole answer.
	Summary string `json:"summary"`
	// Until is null unless the work is deferred to a known time.
	Until  *events.Time `json:"until"`
	Detail string       `json:"detail,omitempty"`
	Resume string       `json:"resume,omitempty"`
	// Refused is as in [events.Exit].
	Refused string `json:"refused,omitempty"`
}

// Choice is what a delegation would do. It is what `delegate --dry-run --json` prints.
type Choice struct {
	Kind events.Kind `json:"kind"`
	// Agent is empty if none could start now. Then Reason and Until, or Detail, say why.
	Agent  string        `json:"agent"`
	Reason events.Reason `json:"reason,omitempty"`
	Until  *events.Time  `json:"until,omitempty"`
	Detail string        `json:"detail,omitempty"`
}

// Run runs a delegation, and records it.
func Run(ctx context.Context, rec *workspace.Recorder, r Request) Result {
	release := markRunning(ctx, rec)
	defer release()
	it := r.item(rec)
	item.NewRunner(rec, rec.Config.Night).Run(ctx, []*item.Item{it}, item.Options{})
	if held := it.Deferred; held != nil {
		return Result{Status: events.StatusDeferred, Reason: held.Reason, Kind: r.Kind, Agent: held.Agent, Until: held.Until}
	}
	last := it.Last
	return Result{Status: last.Status, Reason: last.Reason, Kind: r.Kind, Agent: last.Agent, Summary: last.Whole, Until: last.Until, Detail: last.Detail, Resume: last.Resume, Refused: last.Refused}
}

// Choose returns the agent that would get the work first. It records nothing.
func Choose(ctx context.Context, rec *workspace.Recorder, r Request) Choice {
	agent, held, err := item.NewRunner(rec, rec.Config.Night).Preview(ctx, r.item(rec))
	switch {
	case held != nil:
		return Choice{Kind: r.Kind, Reason: held.Reason, Until: held.Until}
	case err != nil:
		return Choice{Kind: r.Kind, Reason: events.ReasonLaunch, Detail: err.Error()}
	}
	return Choice{Kind: r.Kind, Agent: agent}
}

func (r Request) item(rec *workspace.Recorder) *item.Item {
	settings := rec.Config
	it := &item.Item{Work: attempt.Work{
		Source: events.SourceDelegate, Origin: r.Origin, Kind: r.Kind, Prompt: r.prompt, Files: r.files, Dir: r.Dir, Retries: r.Retries,
		ID: fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.prompt))), Title: attempt.Title(rec, r.prompt), Timeout: cmp.Or(r.Timeout, settings.Night.Timeout),
	}}
	it.Route(settings, item.Route{Only: r.Agent, Cheap: settings.Delegate.Cheap, Agents: settings.Delegate.Agents})
	return it
}
