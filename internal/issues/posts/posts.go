// Package posts folds a host's nights into what it owes to forges, and what it awaits from them.
package posts

import (
	"cmp"
	"slices"
	"time"

	"nightledger.example/ledger/events"
)

// Posts is the fold's state. It can be saved as JSON.
type Posts struct {
	// Outcomes are oldest first. Each is still owed a post, awaits a person, or has a pull request that is not merged.
	Outcomes []Outcome `json:"outcomes,omitempty"`
	// Latest is by item.
	Latest map[string]Latest `json:"latest,omitempty"`
}

// Latest is what is kept of an issue's last outcome.
type Latest struct {
	Marker string `json:"marker"`
	// Done is set for a success that was accepted, or left nothing to review.
	Done bool `json:"done,omitempty"`
	// Decided is when a person last decided on the issue's work, if that is known.
	Decided time.Time `json:"decided,omitzero"`
}

func (l Latest) after(at time.Time, d events.Reviewed) Latest {
	l.Done = l.Done || d.Decision == events.Accepted
	if d.ClosedAt != nil {
		l.Decided = d.ClosedAt.Time
	} else if !d.Noticed {
		l.Decided = at
	}
	return l
}

// Outcome is how a run's work on an issue ended. Its Issue is never nil.
type Outcome struct {
	events.Exit
	// Marker is the ID of the exit's event. Nobody outside knows it before the comment is posted.
	Marker string `json:"marker"`
	Night  string `json:"night"`
	Run    string `json:"run"`
	// Pull and URL are set once its pull request is open.
	Pull int    `json:"pull,omitempty"`
	URL  string `json:"url,omitempty"`
	// Commented is set once the forge has the comment. ClosedIn is the night in which the pull request was known to be closed.
	Commented bool   `json:"commented,omitempty"`
	ClosedIn  string `json:"closed_in,omitempty"`
	// InDoubt means that it was closed too long ago to be read, and must be closed again if it was reopened.
	InDoubt bool `json:"in_doubt,omitempty"`
	// Listening is set from when a person closes the pull request until the issue's next outcome.
	// Why holds the reasons that were given for the close.
	Listening bool   `json:"listening,omitempty"`
	Why       string `json:"why,omitempty"`
	// Decision is that on its work. Work that later work replaced counts as rejected.
	Decision events.Decision `json:"decision,omitempty"`
	// Asking is set while its question has no answer.
	Asking bool `json:"asking,omitempty"`
}

// IsOutcome reports whether an exit says something about its issue. A usage limit, a failed login and
// an agent that could not start are the host's trouble, and may come again each night.
func IsOutcome(status events.Status, reason events.Reason) bool {
	return status != events.StatusDeferred && reason != events.ReasonAuth && reason != events.ReasonLaunch
}

// MayPush reports whether its work is to become a pull request.
func (o Outcome) MayPush() bool { return o.Issue.WantsPull() && o.Offer != nil && !o.Offer.Held }

// Owed returns the next post that it is owed, or "".
func (o Outcome) Owed() events.Post {
	switch {
	case o.MayPush() && o.Pull == 0 && o.Decision == "":
		return events.PostPull
	case !o.Commented:
		return events.PostComment
	case o.Pull > 0 && (o.ClosedIn == "" || o.InDoubt) && o.Decision == events.Rejected:
		return events.PostClose
	}
	return ""
}

// InReview reports whether its pull request awaits a decision.
func (o Outcome) InReview() bool { return o.Pull > 0 && o.Decision == "" }

// unmerged reports whether it has a pull request that is open, or could be reopened.
func (o Outcome) unmerged() bool {
	return o.Pull > 0 && (o.ClosedIn == "" || o.Decision != events.Accepted)
}

const (
	// WatchedNights is how long a closed pull request is still read.
	WatchedNights = 14
	// keptNights is how long an outcome is kept, unless its pull request awaits a decision.
	keptNights = 90
)

// Types returns the types of event that the fold takes.
func Types() []events.Type {
	return []events.Type{events.TypeExit, events.TypePosted, events.TypeReviewed, events.TypeAnswer}
}

// Apply takes the next event, oldest night first.
func (p *Posts) Apply(e events.Event) {
	switch data := e.Data.(type) {
	case events.Exit:
		if data.Issue == nil || data.Source != events.SourceNight || data.Continued || !IsOutcome(data.Status, data.Reason) {
			return
		}
		p.add(Outcome{Exit: data, Marker: e.ID, Night: e.Night, Run: e.Run, Asking: data.Question != ""})
	case events.Posted:
		p.update(data.Item, func(o *Outcome) { o.posted(e.Night, data) })
	case events.Reviewed:
		p.update(data.Item, func(o *Outcome) { o.reviewed(e.Night, data) })
		if latest, known := p.Latest[data.Item]; known {
			p.Latest[data.Item] = latest.after(e.Time, data)
		}
	case events.Answer:
		p.update(data.Item, func(o *Outcome) {
			o.Asking = false
			if o.Listening && data.Rejection {
				o.Why += "\n\n" + data.Text
			}
		})
	default:
		return
	}
	p.Outcomes = slices.DeleteFunc(p.Outcomes, func(o Outcome) bool { return o.Owed() == "" && !o.unmerged() && !o.Asking })
}

func (p *Posts) add(next Outcome) {
	night, _ := time.Parse(time.DateOnly, next.Night)
	oldest := night.AddDate(0, 0, -keptNights).Format(time.DateOnly)
	p.Outcomes = slices.DeleteFunc(p.Outcomes, func(o Outcome) bool {
		// Another agent took the item over in the same run, and the outcome is that one's.
		handedOver := o.Item == next.Item && o.Run == next.Run && !o.Commented
		return handedOver || max(o.Night, o.ClosedIn) < oldest && !o.InReview()
	})
	p.update(next.Item, func(o *Outcome) {
		o.Asking, o.Listening, o.Why = false, false, ""
		if next.Offer != nil && o.Offer != nil && (o.Decision == "" || o.unmerged()) {
			o.Decision = events.Rejected
		}
		if next.MayPush() && o.ClosedIn != "" && o.ClosedIn < night.AddDate(0, 0, -WatchedNights).Format(time.DateOnly) {
			o.InDoubt = true
		}
	})
	if p.Latest == nil {
		p.Latest = map[string]Latest{}
	}
	p.Latest[next.Item] = Latest{Marker: next.Marker, Done: next.Status == events.StatusSuccess && next.Offer == nil}
	p.Outcomes = append(p.Outcomes, next)
}

func (p *Posts) update(item string, change func(*Outcome)) {
	for i := range p.Outcomes {
		if p.Outcomes[i].Item == item {
			change(&p.Outcomes[i])
		}
	}
}

// reviewed takes a decision on any work of the outcome's issue.
func (o *Outcome) reviewed(night string, d events.Reviewed) {
	switch own := o.Attempt == d.Attempt; {
	case d.Decision == events.Reopened:
		o.Asking, o.Listening, o.Why = false, false, ""
		if own {
			o.Decision, o.ClosedIn = "", ""
		} else if o.Offer != nil && o.Decision == "" {
			o.Decision = events.Rejected
		}
	case own && o.Decision == "":
		o.Decision = d.Decision
		if d.Pull > 0 {
			o.ClosedIn, o.Listening, o.Why = night, true, d.Why
		}
	}
}

func (o *Outcome) posted(night string, post events.Posted) {
	switch {
	case post.Attempt != o.Attempt:
	case post.Post == events.PostPull:
		o.Pull, o.URL = post.Pull, post.URL
	case post.Post == events.PostComment:
		o.Commented = true
	case post.Post == events.PostClose:
		o.ClosedIn, o.InDoubt = cmp.Or(o.ClosedIn, night), false
	}
}

// Of returns the outcome of an attempt, if it is still kept.
func (p *Posts) Of(attempt string) (Outcome, bool) {
	at := slices.IndexFunc(p.Outcomes, func(o Outcome) bool { return o.Attempt == attempt })
	if at < 0 {
		return Outcome{}, false
	}
	return p.Outcomes[at], true
}
