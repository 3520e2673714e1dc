package attempt

import (
	"errors"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/agents"
)

func newAttempt(work Work) *Attempt {
	return &Attempt{Work: work, rec: &workspace.Recorder{Workspace: &workspace.Workspace{Config: &config.Config{Zone: time.UTC}}}}
}

func statusOf(a *Attempt) string { return string(a.Exit.Status) + "/" + string(a.Exit.Reason) }

func TestTheStatusOfAnAgentThatFinished(t *testing.T) {
	done, notDone := &resultFile{Completed: new(true)}, &resultFile{Completed: new(false)}
	refused, limit := &agents.Failure{Reason: events.ReasonBlocked}, &agents.Failure{Reason: events.ReasonLimit}
	for name, c := range map[string]struct {
		result  agents.Result
		file    *resultFile
		fileErr error
		changed bool
		want    string
	}{
		"a bad result file outranks a change":       {fileErr: errors.New("not JSON"), changed: true, want: "failure/result"},
		"a result file outranks a refused tool":     {result: agents.Result{Failure: refused}, file: done, want: "success/"},
		"a result file outranks a change":           {file: notDone, changed: true, want: "incomplete/"},
		"unfinished work outranks a result file":    {result: agents.Result{Unfinished: "in a tool call"}, file: done, want: "incomplete/unfinished"},
		"a result file outranks a lost last event":  {result: agents.Result{Unfinished: "broke off", MayBeFinished: true}, file: done, want: "success/"},
		"a limit outranks plain text":               {result: agents.Result{Failure: limit, Plain: new("limit reached")}, want: "deferred/limit"},
		"a refused tool outranks a change":          {result: agents.Result{Failure: refused}, changed: true, want: "failure/blocked"},
		"plain text":                                {result: agents.Result{Plain: new("done")}, want: "success/"},
		"a change":                                  {changed: true, want: "success/"},
		"a lost last event outranks a change":       {result: agents.Result{Unfinished: "broke off", MayBeFinished: true}, changed: true, want: "incomplete/unfinished"},
		"no change":                                 {result: agents.Result{Reply: "All done!"}, want: "empty/"},
		"no change outranks the unfinished message": {result: agents.Result{Unfinished: "in a tool call"}, want: "empty/"},
	} {
		a := newAttempt(Work{})
		a.judgeWork(c.result, c.file, c.fileErr, func() bool { return c.changed })
		if got := statusOf(a); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTheStatusOfAnAgentThatDidNotFinish(t *testing.T) {
	failed := func(reason events.Reason) agents.Result {
		return agents.Result{Stop: agents.Failed, Failure: &agents.Failure{Reason: reason}}
	}
	for _, c := range []struct {
		source   events.Source
		result   agents.Result
		want     string
		unusable bool
	}{
		{result: agents.Result{Stop: agents.Interrupted}, want: "interrupted/"},
		{result: agents.Result{Stop: agents.TimedOut}, want: "timeout/"},
		{result: agents.Result{Stop: agents.Stalled}, want: "timeout/stalled"},
		{result: failed(events.ReasonLimit), want: "deferred/limit"},
		{result: failed(events.ReasonAuth), want: "failure/auth"},
		{result: failed(events.ReasonTransient), want: "failure/transient"},
		{source: events.SourceNight, result: failed(events.ReasonAllowanceOff), want: "deferred/allowance-off", unusable: true},
		{source: events.SourceDelegate, result: failed(events.ReasonAllowanceOff), want: "failure/allowance-off", unusable: true},
	} {
		a := newAttempt(Work{Source: c.source})
		a.judgeStop(c.result)
		if got := statusOf(a); got != c.want || a.Exit.Unusable != c.unusable || (a.until != nil) != (c.want == "deferred/limit") {
			t.Errorf("got %s and %+v, want %s", got, a.Exit, c.want)
		}
	}
}

func TestTheStatusOfAModelsAnswer(t *testing.T) {
	for _, c := range []struct{ prompt, reply, want string }{
		{"Why?", "Because.", "success/"},
		{"Why?", "", "empty/"},
		{"Why?", "Sorry: " + needsTools, "empty/"},
		{"What is " + needsTools + "?", needsTools + " is a marker.", "success/"},
		{"What is " + needsTools + "?", needsTools, "empty/"},
	} {
		a := newAttempt(Work{Prompt: c.prompt})
		a.judgeAnswer(agents.Result{Reply: c.reply})
		if got := statusOf(a); got != c.want || a.Exit.Answered != (c.want == "success/") {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
