package night

import (
	"slices"

	"nightledger.example/ledger/events"
)

func (n *Night) applySources(data events.Data) {
	clearFault := func(source string, reason events.Reason) {
		n.SourceFaults = slices.DeleteFunc(n.SourceFaults, func(f events.SourceFault) bool { return f.Source == source && f.Reason == reason })
	}
	decide := func(item string) {
		n.Proposals = slices.DeleteFunc(n.Proposals, func(a events.Added) bool { return a.Item == item })
	}
	switch data := data.(type) {
	case events.SourceFault:
		clearFault(data.Source, data.Reason)
		n.SourceFaults = append(n.SourceFaults, data)
	case events.Posted:
		// If something is still owed, a new fault follows.
		clearFault(data.Source, events.ReasonUnposted)
		if data.Post == events.PostPull {
			n.Pulls = append(n.Pulls, data)
		}
	case events.Added:
		if data.ProposedBy != "" {
			decide(data.Item)
			n.Proposals = append(n.Proposals, data)
		}
	case events.Approved:
		decide(data.Item)
	case events.Removed:
		decide(data.Item)
	}
}
