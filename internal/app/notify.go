package app

import (
	"context"
	"errors"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
)

// DecisionsFunc gets the notifier's events after it has tried to send.
type DecisionsFunc func(*workspace.Workspace, []events.Event)

// NotifyProjector returns the projector that sends the verdicts that are still owed.
func NotifyProjector(sent DecisionsFunc) Projector {
	return Projector{
		Name: "notify",
		Pass: func(ctx context.Context, w *workspace.Workspace, rebuild bool) error {
			if rebuild {
				notifier.Forget(w)
			}
			decisions, settled := notifier.Flush(ctx, w, events.NewID())
			sent(w, decisions)
			if !settled {
				return errors.New(words(w).F("a verdict is still owed; `ledger status` shows why", "未送信の判定が残っています。理由は `ledger status` で確認できます"))
			}
			return nil
		},
		Wakes: func(e events.Event) bool { return e.Data.Type() == events.TypeVerdict },
	}
}
