// Package night folds one night's events into its runs and its items.
//
//	n := night.Fold(events)
//	counts := n.Counts(now)
package night

import (
	"slices"
	"time"

	"nightledger.example/ledger/events"
)

// Night is what happened in one host's night.
type Night struct {
	// Runs are in the order in which they began, and Items in which they were planned.
	Runs  []*Run
	Items []*Item
	// Jobs holds the last exit of each exec job, and of each occurrence of a scheduled task.
	Jobs    []events.Exit
	Missed  []events.Missed
	Snags   []events.Snag
	Probes  []Probe
	Repairs []events.Repair
	Losses  []events.Loss
	// LoggedOut holds, for each agent, a failed login that no later result cleared.
	LoggedOut []events.Exit
	// Unusable holds, for each agent, an exit which found it unusable and which no later result cleared.
	Unusable []events.Exit
	// Refusals holds the exits of the items and tasks whose agent was refused a permission.
	Refusals []events.Exit
	// HighestUSD holds the highest cost of an attempt, by agent.
	HighestUSD map[string]float64
	// Limits holds each agent's latest usage limit, and Waits the waits for a limit to end.
	Limits []events.Deferred
	Waits  []events.Wait
	// Baselines holds the runs of night.check that failed before an agent, and Destroyed the losses of uncommitted work.
	Baselines []events.Checked
	Destroyed []events.Destroyed
	// Offers holds the exits whose work was offered for review, those of tasks too.
	Offers      []events.Exit
	Bases       []events.Based
	GitWarnings []events.GitWarning
	// SourceFaults holds each source's latest fault of each kind. Proposals are those that still
	// wait, and Pulls the pull requests that were opened.
	SourceFaults []events.SourceFault
	Proposals    []events.Added
	Pulls        []events.Posted
	// Alone is the first event that records that shared limits were decided without the cluster.
	Alone *events.Event
	Spent events.Spent
	Slept time.Duration
	// Shifted is whether any event was recorded under LEDGER_NOW.
	Shifted bool

	// findings holds the causes of each item's flags, and pending those whose attempt has no exit yet.
	findings, pending map[string][]events.Finding

	runs  map[string]*Run
	items map[string]*Item
	jobs  map[string]int
	// positions numbers the events from 1.
	positions map[string]int
}

// Run is one launch.
type Run struct {
	ID string
	// First and Last are the times of its first and last events.
	First, Last time.Time
	PID         int
	// Scheduled is whether a scheduler started it.
	Scheduled   bool
	Warnings    []events.Boot
	Abort, Exit *events.Boot
	// Manifest has the items of its parts too.
	Manifest *events.Manifest
	Cut      bool
	End      *events.BatchEnd
	// Open is the latest of the items' attempts that have no exit. [Run.AllOpen] has the others.
	Open *events.Spawn
	open []events.Spawn

	parts events.ManifestPart
	// waitEnd is the end of its latest wait.
	waitEnd                 time.Time
	position, abortPosition int
}

// Item is a piece of the night's work.
type Item struct {
	events.Outcome
	// Tried counts the earlier nights that tried it without a success.
	Tried int
	// Repo is as in the last attempt's exit. Folder is that of an item that was withheld.
	Repo, Folder string
	// FailedCheck is the Detail of the last check that failed on its work.
	FailedCheck string
	run         *Run
}

// Probe is a probe, with the runs that had begun when it was taken.
type Probe struct {
	events.Probe
	saw int
}

// Saw reports whether the run had begun when the probe was taken.
func (p Probe) Saw(r *Run) bool { return r.position <= p.saw }

// Fold reads a night's events, in log order. Any prefix of them gives a consistent Night.
func Fold(all []events.Event) *Night {
	n := &Night{HighestUSD: map[string]float64{}, runs: map[string]*Run{}, items: map[string]*Item{}, jobs: map[string]int{}, findings: map[string][]events.Finding{}, pending: map[string][]events.Finding{}, positions: make(map[string]int, len(all))}
	for i, e := range all {
		n.positions[e.ID] = i + 1
		n.Shifted = n.Shifted || e.Shifted
		n.apply(e)
	}
	for _, r := range n.Runs {
		for _, open := range r.open {
			n.Spent.EstimatedUSD += open.EstimatedUSD
		}
	}
	return n
}

func (n *Night) apply(e events.Event) {
	switch data := e.Data.(type) {
	case events.Boot:
		n.boot(n.run(e), data, n.positions[e.ID])
	case events.ManifestPart:
		parts := &n.run(e).parts
		parts.Items = append(parts.Items, data.Items...)
		parts.Dropped = append(parts.Dropped, data.Dropped...)
	case events.Manifest:
		r := n.run(e)
		data.Items = slices.Concat(data.Items, r.parts.Items)
		data.Dropped = slices.Concat(data.Dropped, r.parts.Dropped)
		r.Manifest = &data
		for _, planned := range data.Items {
			item := n.item(planned.ID)
			item.Title = planned.Title
			item.Tried = planned.Tried
		}
	case events.Spawn:
		if data.Source == events.SourceReview {
			n.run(e).setOpen(data.Source, data.Item, &data)
		}
		if data.Source == events.SourceNight {
			item := n.setOutcome(e, data.Item, events.Outcome{Status: events.StatusRunning, Agent: data.Agent, Rounds: data.Round})
			item.run.setOpen(data.Source, data.Item, &data)
			if item.Title == "" {
				item.Title = data.Title
			}
			if data.Branch != "" && item.Branch == nil {
				item.Branch = &events.Branch{Name: data.Branch}
			}
		}
	case events.Exit:
		n.exit(e, data)
	case events.Deferred:
		if data.Source == events.SourceNight {
			n.setOutcome(e, data.Item, events.Outcome{Status: events.StatusDeferred, Reason: data.Reason, Agent: data.Agent, Until: data.Until})
		}
		if data.Source == events.SourceNight && data.Reason == events.ReasonLimit {
			n.Limits = append(slices.DeleteFunc(n.Limits, func(l events.Deferred) bool { return l.Agent == data.Agent }), data)
		}
	case events.Checked, events.Flagged, events.Withheld, events.Destroyed:
		n.applyProof(e)
	case events.Based:
		n.Bases = append(n.Bases, data)
	case events.GitWarning:
		n.GitWarnings = append(n.GitWarnings, data)
	case events.SourceFault, events.Posted, events.Added, events.Approved, events.Removed:
		n.applySources(data)
	case events.Missed:
		n.Missed = append(n.Missed, data)
	case events.Snag:
		n.Snags = append(n.Snags, data)
	case events.Wait:
		n.Waits = append(n.Waits, data)
		n.run(e).waitEnd = data.Until.Time
	case events.Sleep:
		if n.items[data.Item] != nil {
			n.Slept += time.Duration(data.SleptMS) * time.Millisecond
		}
	case events.DeadlineCut:
		n.run(e).Cut = true
	case events.BatchEnd:
		n.run(e).End = &data
	case events.Probe:
		saw, known := n.positions[data.After]
		if !known && data.After != "" {
			saw = n.positions[e.ID]
		}
		n.Probes = append(n.Probes, Probe{data, saw})
	case events.CutOff:
		if n.Alone == nil {
			n.Alone = &e
		}
	case events.Repair:
		n.Repairs = append(n.Repairs, data)
	case events.Loss:
		n.Losses = append(n.Losses, data)
	}
}

func (n *Night) run(e events.Event) *Run {
	r := n.runs[e.Run]
	if r == nil {
		r = &Run{ID: e.Run, First: e.Time, position: n.positions[e.ID]}
		n.runs[e.Run] = r
		n.Runs = append(n.Runs, r)
	}
	r.Last = e.Time
	return r
}

func (n *Night) boot(r *Run, boot events.Boot, position int) {
	switch boot.Phase {
	case events.PhaseStart:
		r.PID = boot.PID
		r.Scheduled = boot.Scheduled
	case events.PhaseWarn:
		r.Warnings = append(r.Warnings, boot)
	case events.PhaseAbort:
		r.Abort = &boot
		r.abortPosition = position
	case events.PhaseExit:
		r.Exit = &boot
	}
}

func (n *Night) item(id string) *Item {
	item := n.items[id]
	if item == nil {
		item = &Item{Outcome: events.Outcome{ID: id, Status: events.StatusUnprocessed}}
		n.items[id] = item
		n.Items = append(n.Items, item)
	}
	return item
}

// setOutcome makes an outcome the item's latest.
func (n *Night) setOutcome(e events.Event, id string, outcome events.Outcome) *Item {
	item := n.item(id)
	outcome.ID = id
	outcome.Title = item.Title
	outcome.Branch = item.Branch
	outcome.MovedAside = item.MovedAside
	outcome.Flags = item.Flags
	item.Outcome = outcome
	item.run = n.run(e)
	return item
}
