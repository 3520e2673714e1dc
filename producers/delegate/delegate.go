// Package delegate hands one piece of work to the agent that suits its kind.
package delegate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/attempt"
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
	runner, turn := begin(rec, r)
	turn.Work.Timeout = cmp.Or(r.Timeout, rec.Config.Night.Timeout)
	var outcome attempt.Outcome
	for !turn.Over() {
		runner.Refresh(ctx)
		agent, held := runner.Admit(ctx, turn)
		if held != nil {
			outcome = runner.Defer(turn, *held)
		} else if agent.Name != "" {
			turn.Work.Deadline = rec.Now().Add(turn.Work.Timeout)
			outcome = runner.Try(ctx, turn, agent)
		}
	}
	return Result{outcome.Status, outcome.Reason, r.Kind, outcome.Agent, outcome.Whole, outcome.Until, outcome.Detail, outcome.Resume}
}

// Choose returns the agent that would get the work first. It records nothing.
func Choose(ctx context.Context, rec *workspace.Recorder, r Request) Choice {
	runner, turn := begin(rec, r)
	runner.Dry = true
	runner.Refresh(ctx)
	agent, held := runner.Admit(ctx, turn)
	if held != nil {
		return Choice{Kind: r.Kind, Reason: held.Reason, Until: held.Until}
	}
	err := turn.Work.Fault
	if err == nil {
		err = agents.Ready(agent, rec.Config.Lang)
	}
	if err != nil {
		return Choice{Kind: r.Kind, Reason: events.ReasonLaunch, Detail: err.Error()}
	}
	return Choice{Kind: r.Kind, Agent: agent.Name}
}

func begin(rec *workspace.Recorder, r Request) (*attempt.Runner, *attempt.Turn) {
	work := attempt.Work{
		Source: events.SourceDelegate, Origin: r.Origin, Kind: r.Kind, Prompt: r.prompt, Files: r.files, Dir: r.Dir, Retries: r.Retries,
		ID: fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.prompt))), Title: attempt.Title(rec, r.prompt),
	}
	settings := rec.Config
	route := attempt.Route{Only: r.Agent, Cheap: settings.Delegate.Cheap, Agents: settings.Delegate.Agents}
	return attempt.NewRunner(rec, settings.Night), attempt.NewTurn(settings, work, route)
}
