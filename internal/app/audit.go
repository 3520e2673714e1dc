package app

import (
	"context"
	"fmt"

	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/workspace"
)

// Audit compares the log's two copies, repairs each from the other, and records the repairs. After
// an error, the report covers what could be done.
func Audit(ctx context.Context, w *workspace.Workspace) (LogAudit, error) {
	rec := w.Recorder(w.Tonight())
	report, err := w.Log.Audit(ctx)
	for _, repair := range report.Repairs {
		rec.Record(repair)
	}
	result := LogAudit{report, len(report.Lost) == 0 && err == nil}
	if _, down := w.Log.Health(); down != nil && w.Log.Shared() {
		return result, fleetError(w, down)
	}
	if err != nil {
		return result, fmt.Errorf("%w; the other copy is in use meanwhile, so clear the cause and audit again", err)
	}
	return result, nil
}

// LogAudit is the result of [Audit].
type LogAudit struct {
	store.Report
	// Whole means that both copies were read, and that no event is lost.
	Whole bool `json:"-"`
}
