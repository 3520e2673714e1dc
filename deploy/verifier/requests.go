package verifier

import (
	"context"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/slots"
)

// maxNewRequests keeps a message short. The next verdict reports the rest.
const maxNewRequests = 10

// reportedRequests folds this host's verdicts into the IDs of the requests that they reported.
type reportedRequests struct {
	IDs map[string]bool `json:"ids"`
}

// Apply takes the next event.
func (r *reportedRequests) Apply(e events.Event) {
	v, own := e.OwnVerdict()
	if !own {
		return
	}
	for _, note := range v.Evidence {
		if note.Topic != events.TopicNewRequest {
			continue
		}
		if r.IDs == nil {
			r.IDs = map[string]bool{}
		}
		r.IDs[note.Subject] = true
	}
}

// newRequests returns the waiting requests that no verdict has reported. The outbox retries
// a verdict until it is delivered, so one verdict is enough.
func newRequests(ctx context.Context, w *workspace.Workspace, waiting []slots.Request) (found []events.NewRequest) {
	if len(waiting) == 0 {
		return nil
	}
	reported := workspace.Recall[reportedRequests](ctx, w, "requests-1", events.TypeVerdict)
	for _, request := range waiting {
		if !reported.IDs[request.ID] && len(found) < maxNewRequests {
			found = append(found, events.NewRequest{ID: request.ID, Verb: request.Verb, Item: request.Item})
		}
	}
	return found
}
