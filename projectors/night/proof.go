package night

import (
	"slices"

	"nightledger.example/ledger/events"
)

func (n *Night) applyProof(e events.Event) {
	switch data := e.Data.(type) {
	case events.Checked:
		// A task's check is no sign of a run.
		if run := n.runs[e.Run]; run != nil {
			run.Last = e.Time
		}
		if data.Stage == events.StageBaseline && data.Result == events.CheckFailed {
			n.Baselines = append(n.Baselines, data)
		}
		if item := n.items[data.Item]; item != nil && data.Result == events.CheckFailed && data.Stage.JudgesWork() {
			item.FailedCheck = data.Detail
		}
	case events.Flagged:
		n.pending[data.Attempt] = data.Findings
	case events.Destroyed:
		n.Destroyed = append(n.Destroyed, data)
	case events.Withheld:
		// An item keeps the outcome that an earlier run of the night gave it.
		if n.item(data.Item).Status == events.StatusUnprocessed {
			item := n.setOutcome(e, data.Item, events.Outcome{Status: events.StatusUnprocessed, Reason: data.Reason, Detail: data.Detail})
			item.Folder = data.Folder
		}
	}
}

// settleFlags gives an item the flags of an attempt. On a branch, the last attempt's change has
// all of the work. In the checkout, what an earlier attempt did is still there, so its flags stay.
func (n *Night) settleFlags(item *Item, exit events.Exit) {
	var findings []events.Finding
	replaced := exit.Change != nil && item.Branch != nil
	for _, earlier := range n.findings[item.ID] {
		if !replaced && (earlier.Flag != events.FlagReviewer || exit.Change == nil) || earlier.Flag == events.FlagOutside {
			findings = append(findings, earlier)
		}
	}
	flags := exit.Flags.List()
	for _, finding := range n.pending[exit.Attempt] {
		if !slices.Contains(findings, finding) {
			findings = append(findings, finding)
		}
	}
	if len(findings)+len(flags) == 0 && item.Flags == "" {
		return
	}
	for _, finding := range findings {
		flags = append(flags, finding.Flag)
	}
	n.findings[item.ID] = findings
	item.Flags = events.FlagsOf(flags...)
}

// Findings returns the causes of an item's flags.
func (n *Night) Findings(item string) []events.Finding { return n.findings[item] }
