package app

import (
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/issues"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/batch"
)

// checkSources adds the findings on each [[source]]: whether a plan could read it, and for a forge
// the token's rights, the label and the push.
func checkSources(ctx context.Context, w *workspace.Workspace, plan batch.Plan, report *CheckReport) {
	say, trackers := words(w), issues.Open(w)
	for _, fault := range plan.Faults {
		report.add("source", CheckProblem, say.Note(fault.Note()))
	}
	for _, source := range w.Config.Sources {
		if slices.ContainsFunc(plan.Faults, func(f events.SourceFault) bool { return f.Source == source.Name }) {
			continue
		}
		var problems []error
		if at := slices.IndexFunc(trackers, func(t *issues.Tracker) bool { return t.Key == source.Key }); at >= 0 {
			dir, project := batch.Request{Settings: w.Config.Night}.PlaceOf(w.Config, source)
			problems = trackers[at].Check(ctx, dir, project.Base)
		}
		for _, problem := range problems {
			report.add("source", CheckProblem, source.Name+": "+problem.Error())
		}
		items := slices.DeleteFunc(slices.Clone(plan.Items), func(item batch.Item) bool { return item.Source != source.Name })
		strangers := slices.DeleteFunc(slices.Clone(plan.Dropped), func(d events.Dropped) bool { return d.Source != source.Name || d.Reason != events.ReasonUntrusted })
		tested := ""
		if source.PullRequests {
			tested = say.F(" The token may comment, push and open pull requests.", "トークンでコメント、push、プルリクエストの作成ができます。")
		} else if source.IsForge() {
			tested = say.F(" The token may comment.", "トークンでコメントできます。")
		}
		if len(problems) == 0 {
			report.add("source", CheckOK, say.F("%s has %s to run.%s", "%s で実行する項目は%sです。%s", source.Name, say.Count(len(items), "item"), tested))
		}
		if len(strangers) > 0 {
			report.add("source", CheckNote, say.Note(events.Note{Topic: events.TopicUntrusted, Subject: source.Name, Number: len(strangers)}))
		}
	}
}
