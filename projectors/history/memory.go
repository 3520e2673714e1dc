package history

import (
	"cmp"
	"slices"

	"nightledger.example/ledger/events"
)

// Memory is what an item's attempts have left since its last success, and what a person has said.
// The fold never changes one, and makes a new one instead.
type Memory struct {
	// Summary is the agent's last summary. Failure is the error of the last attempt, unless that was a check's.
	Summary string `json:"summary,omitempty"`
	Failure string `json:"failure,omitempty"`
	// Check is the last check that failed, unless it has passed since. It ran in CheckNight.
	Check      events.Checked `json:"check,omitzero"`
	CheckNight string         `json:"check_night,omitempty"`
	// Branch holds the unfinished work, and is empty for work that was left in the checkout.
	// Change and MovedAside are as in [events.Exit].
	Branch     string         `json:"branch,omitempty"`
	Change     *events.Change `json:"change,omitempty"`
	MovedAside bool           `json:"moved_aside,omitempty"`
	// Answers are oldest first.
	Answers []events.Answer `json:"answers,omitempty"`
}

// mostAnswers is how many of the latest answers are kept.
const mostAnswers = 20

func (m *Memory) copy() *Memory { return new(*cmp.Or(m, &Memory{})) }

func (m *Memory) after(exit events.Exit) *Memory {
	next := m.copy()
	next.Summary = cmp.Or(exit.Summary, next.Summary)
	// A usage limit, a failed login and a failure to launch say nothing about the work.
	if !slices.Contains([]events.Reason{events.ReasonLimit, events.ReasonAllowanceOff, events.ReasonAuth, events.ReasonLaunch}, exit.Reason) {
		next.Failure = exit.Detail
	}
	if exit.Reason == events.ReasonCheck && next.Check.Result != "" {
		next.Failure = ""
	}
	if b := exit.Branch; b != nil && b.Files > 0 {
		next.Branch, next.Change, next.MovedAside = b.Name, exit.Change, exit.MovedAside
	} else if exit.Change != nil {
		next.Branch, next.Change, next.MovedAside = "", exit.Change, false
	}
	if next.Summary+next.Failure+next.Branch == "" && next.Change == nil && m == nil {
		return nil
	}
	return next
}

func (m *Memory) answered(a events.Answer) *Memory {
	next := m.copy()
	next.Answers = append(slices.Clone(next.Answers[max(0, len(next.Answers)+1-mostAnswers):]), a)
	return next
}

// checked returns the record after a check of the item's work. Of two checks that fail in one attempt, it keeps the first.
func (r Record) checked(night string, check events.Checked) Record {
	next := r.Memory.copy()
	switch {
	case check.Result == events.CheckFailed && next.Check.Attempt != check.Attempt:
		next.Check, next.CheckNight = check, night
	case check.Result == events.CheckPassed && next.Check.Stage == check.Stage:
		next.Check, next.CheckNight = events.Checked{}, ""
	default:
		return r
	}
	r.Memory = next
	return r
}
