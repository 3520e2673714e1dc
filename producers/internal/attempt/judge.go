package attempt

import (
	"cmp"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/kinds"
)

// judgeStop gives the status of an agent that did not finish.
func (a *Attempt) judgeStop(result agents.Result) {
	switch result.Stop {
	case agents.Interrupted:
		a.SetStatus(events.StatusInterrupted, "", "")
	case agents.TimedOut:
		a.SetStatus(events.StatusTimeout, "", result.Detail)
	case agents.Stalled:
		a.SetStatus(events.StatusTimeout, events.ReasonStalled, result.Detail)
	default:
		a.setFailure(*result.Failure)
	}
}

// judgeWork gives an agent with tools that finished the first status that fits. file and
// fileErr are from reading its result file. changed asks git, and is called only if needed.
func (a *Attempt) judgeWork(result agents.Result, file *resultFile, fileErr error, changed func() bool) {
	switch {
	case file != nil || fileErr != nil:
		a.judgeResultFile(file, fileErr)
		if a.Exit.Status == events.StatusSuccess && result.Unfinished != "" && !result.MayBeFinished {
			a.SetStatus(events.StatusIncomplete, events.ReasonUnfinished, result.Unfinished)
		}
	case result.Failure != nil:
		a.setFailure(*result.Failure)
	case result.Plain != nil:
		a.Exit.Summary = text.LastLines(*result.Plain, 3)
		if kinds.Talk(a.Work.Kind) {
			a.Exit.Summary = strings.TrimSpace(*result.Plain)
		}
		a.SetStatus(events.StatusSuccess, "", "")
	case !changed():
		a.SetStatus(events.StatusEmpty, "", result.Unfinished)
	case result.Unfinished != "":
		a.SetStatus(events.StatusIncomplete, events.ReasonUnfinished, result.Unfinished)
	default:
		a.SetStatus(events.StatusSuccess, "", "")
	}
}

// judgeResultFile gives the status that a result file states, or the error of reading it.
func (a *Attempt) judgeResultFile(file *resultFile, err error) {
	if err != nil {
		a.SetStatus(events.StatusFailure, events.ReasonResult, err.Error())
		return
	}
	a.Exit.Summary = cmp.Or(file.Summary, a.Exit.Summary)
	switch question := file.question(); {
	case *file.Completed:
		a.SetStatus(events.StatusSuccess, "", "")
	case question != "" && a.Work.Source == events.SourceNight:
		a.Exit.Question = question
		a.SetStatus(events.StatusIncomplete, events.ReasonQuestion, "")
	default:
		a.SetStatus(events.StatusIncomplete, "", "")
	}
}

// judgeAnswer gives the status of an agent without tools that finished.
func (a *Attempt) judgeAnswer(result agents.Result) {
	// A task may itself be about the word, and then the answer may repeat it.
	refused := result.Reply == needsTools || strings.Contains(result.Reply, needsTools) && !strings.Contains(a.task()+a.attachments(), needsTools)
	switch {
	case result.Reply == "":
		a.SetStatus(events.StatusEmpty, "", result.Detail)
	case refused:
		a.SetStatus(events.StatusEmpty, "", a.rec.Config.Lang.F("it cannot be done without files or tools; attach what it needs, or choose a coding agent",
			"ファイルやツールがないと実行できません。必要な資料を添付するか、コーディングエージェントを選んでください"))
	default:
		a.Exit.Summary = result.Reply
		a.Exit.Answered = true
		a.SetStatus(events.StatusSuccess, "", result.Detail)
	}
}

func (a *Attempt) setFailure(failure agents.Failure) {
	a.SetStatus(events.StatusFailure, failure.Reason, failure.Text)
	a.Exit.Unusable = failure.Unusable
	switch failure.Reason {
	case events.ReasonLimit:
		a.Exit.Status = events.StatusDeferred
		a.until = new(events.At(failure.Until.In(a.rec.Config.Zone)))
	case events.ReasonAllowanceOff:
		a.Exit.Unusable = true
		a.Exit.Detail += a.rec.Config.Lang.F(" (waiting does not help; ask the account's admin to allow usage for %s)",
			"（待っても解除されません。%s の利用枠をアカウントの管理者に依頼してください）", a.agent.Name)
		// The next night runs an item again. Other work has no later time to wait for.
		if a.Work.Source == events.SourceNight {
			a.Exit.Status = events.StatusDeferred
		}
	default:
	}
}
