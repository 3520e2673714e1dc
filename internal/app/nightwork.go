package app

import (
	"cmp"
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/transcript"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/night"
	"nightledger.example/ledger/projectors/timeline"
)

// Work is an item, or one run of a task, a job or a delegation.
type Work struct {
	events.Outcome
	Attempts  []*Attempt
	Findings  []events.Finding
	CostUSD   float64
	ElapsedMS int64
	// Results has an element for each time that it ran and left a change or a branch.
	Results []*Result
	// Answer is what a person has since answered to its question.
	Answer string
}

// Attempt is one round of a [Work], or the review of one.
type Attempt struct {
	timeline.Attempt
	Checks []events.Checked
	// Transcript is the end of the standard output. Cut is whether there is more before it.
	Transcript []transcript.Entry
	Cut        bool
	// Streams are the ends of the other streams.
	Streams []workspace.Stream
}

// Result is what an attempt left in a repository.
type Result struct {
	events.Exit
	// Files is nil if the repository was not read. Gone means that it no longer has the commits, and
	// Moved that the reason is that it has left its folder.
	Files       *FileList
	Gone, Moved bool
	// Fate is empty for work that was not offered for review. Decision is set if it was decided.
	Fate     Fate
	Decision *events.Reviewed
}

// newNightReport draws the timeline from some events, and sorts its attempts into works.
func newNightReport(w *workspace.Workspace, judged JudgedNight, all []events.Event, alive timeline.Liveness) NightReport {
	r := NightReport{JudgedNight: judged}
	r.Runs, r.Others = timeline.FoldWith(all, w.Now(), alive)
	checks, findings := map[string][]events.Checked{}, map[string][]events.Finding{}
	for _, e := range all {
		if check, ok := e.Data.(events.Checked); ok {
			checks[check.Attempt] = append(checks[check.Attempt], check)
		} else if flagged, ok := e.Data.(events.Flagged); ok {
			findings[flagged.Attempt] = flagged.Findings
		}
	}
	folded, items := night.Fold(all), map[string]*Work{}
	for _, outcome := range judged.Verdict.Items {
		items[outcome.ID] = &Work{Outcome: outcome, Findings: folded.Findings(outcome.ID)}
		if outcome.Question != "" {
			items[outcome.ID].Answer = judged.answerTo(outcome.ID, outcome.Question)
		}
		r.Items = append(r.Items, items[outcome.ID])
	}
	for _, a := range r.Runs.Attempts {
		if item := items[a.Item]; item != nil {
			item.add(a, checks[a.Attempt])
		}
	}
	jobs := map[string]*Work{}
	for _, a := range r.Others.Attempts {
		if a.Round == 0 || jobs[a.Item] == nil {
			jobs[a.Item] = &Work{}
			r.Jobs = append(r.Jobs, jobs[a.Item])
		}
		job := jobs[a.Item]
		job.Outcome = events.Outcome{ID: a.Item, Title: a.Title, Status: a.Status, Reason: a.Reason, Proof: a.Proof, Flags: a.Flags, Rounds: a.Round}
		job.Findings = findings[a.Attempt]
		job.add(a, checks[a.Attempt])
	}
	r.readOutput(w)
	return r
}

func (work *Work) add(a timeline.Attempt, checks []events.Checked) {
	work.Attempts = append(work.Attempts, &Attempt{Attempt: a, Checks: checks})
	work.CostUSD += a.CostUSD
	// A review runs within the attempt that it reviews.
	if a.Source == events.SourceReview {
		return
	}
	work.ElapsedMS += cmp.Or(a.ElapsedMS, a.End.Sub(a.Start).Milliseconds())
	if !a.Continued && (a.Change != nil || a.Branch != nil) {
		result := &Result{Exit: a.Exit}
		if a.Offer != nil {
			result.Fate = FateUndecided
		}
		work.Results = append(work.Results, result)
	}
}

func (r *NightReport) results() (all []*Result) {
	for _, work := range slices.Concat(r.Items, r.Jobs) {
		all = append(all, work.Results...)
	}
	return all
}

// A report lists up to maxReportFiles files for each of its first maxReportChanges changes.
const (
	maxReportChanges = 100
	maxReportFiles   = 30
)

// readFiles asks git which files the results changed.
func (r *NightReport) readFiles(ctx context.Context, w *workspace.Workspace) {
	changed := slices.DeleteFunc(r.results(), func(result *Result) bool { return result.Change == nil })
	for _, result := range changed[:min(len(changed), maxReportChanges)] {
		files, err := recordedChange(w, result.Exit).files(ctx)
		result.Gone = err != nil
		result.Moved = result.Gone && landing.In(w, result.Repo).Moved() != nil
		if err == nil {
			result.Files = new(listFiles(files, 1, maxReportFiles))
		}
	}
}
