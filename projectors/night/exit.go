package night

import (
	"slices"
	"time"

	"nightledger.example/ledger/events"
)

func (n *Night) exit(e events.Event, exit events.Exit) {
	if exit.Offer != nil {
		n.Offers = append(n.Offers, exit)
	}
	if exit.Refused != "" && exit.Source != events.SourceDelegate {
		n.Refusals = append(n.Refusals, exit)
	}
	switch exit.Source {
	case events.SourceSchedule, events.SourceExec:
		key := string(exit.Source) + " " + exit.Item
		if exit.Slot != nil {
			key += exit.Slot.At.UTC().Format(time.DateTime)
		}
		if _, known := n.jobs[key]; !known {
			n.jobs[key] = len(n.Jobs)
			n.Jobs = append(n.Jobs, exit)
		}
		n.Jobs[n.jobs[key]] = exit
	case events.SourceNight:
		outcome := events.Outcome{
			Status: exit.Status, Reason: exit.Reason, Agent: exit.Agent, Detail: exit.Detail, Answered: exit.Answered, Resume: exit.Resume,
			Proof: exit.Proof, Check: exit.Check, Question: exit.Question, Rounds: exit.Round,
		}
		if outcome.Detail == "" || exit.Answered {
			outcome.Detail = exit.Summary
		}
		if exit.Offer != nil && exit.Offer.NightBranch != "" {
			outcome.Landed = exit.Offer.Commit
		}
		item := n.setOutcome(e, exit.Item, outcome)
		item.run.setOpen(exit.Source, exit.Item, nil)
		item.Repo = exit.Repo
		n.settleFlags(item, exit)
		// An attempt that never reached the branch does not hide an earlier one's work on it.
		if exit.Branch != nil || item.Branch != nil && (item.Branch.Repo == "" || item.MovedAside && exit.Change != nil) {
			item.Branch = exit.Branch
			item.MovedAside = exit.MovedAside
		}
		n.spend(exit)
		if exit.Reason == events.ReasonAuth || exit.Status == events.StatusSuccess || exit.Status == events.StatusIncomplete {
			n.LoggedOut = slices.DeleteFunc(n.LoggedOut, func(out events.Exit) bool { return out.Agent == exit.Agent })
		}
		if exit.Unusable || exit.Status == events.StatusSuccess || exit.Status == events.StatusIncomplete {
			n.Unusable = slices.DeleteFunc(n.Unusable, func(out events.Exit) bool { return out.Agent == exit.Agent })
		}
		if exit.Unusable {
			n.Unusable = append(n.Unusable, exit)
		}
		if exit.Reason == events.ReasonAuth {
			n.LoggedOut = append(n.LoggedOut, exit)
		}
	case events.SourceReview:
		n.run(e).setOpen(exit.Source, exit.Item, nil)
		n.spend(exit)
	case events.SourceDelegate:
	}
}

func (n *Night) spend(exit events.Exit) {
	n.Spent.CostUSD += exit.CostUSD
	n.Spent.EstimatedUSD += exit.EstimatedUSD
	n.HighestUSD[exit.Agent] = max(n.HighestUSD[exit.Agent], exit.CostUSD)
	n.Spent.InputTokens += exit.InputTokens
	n.Spent.OutputTokens += exit.OutputTokens
	n.Spent.ElapsedMS += exit.ElapsedMS
	if exit.CostUSD == 0 && (exit.InputTokens+exit.OutputTokens > 0 || exit.Status == events.StatusTimeout || exit.Status == events.StatusInterrupted) {
		n.Spent.Unpriced++
	}
}
