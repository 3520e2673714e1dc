// Package posts folds a host's nights into what it owes to forges, and what it awaits from them.
package posts

import (
	"slices"
	"time"

	"nightledger.example/ledger/events"
)

// Posts is the fold's state. It can be saved as JSON.
type Posts struct {
	// Outcomes are oldest first. Each is still owed a post, or awaits a person.
	Outcomes []Outcome `json:"outcomes,omitempty"`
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
	// Commented and Closed are set once the forge has the comment, and once the pull request is closed.
	Commented bool `json:"commented,omitempty"`
	Closed    bool `json:"closed,omitempty"`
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
	case o.Pull > 0 && !o.Closed && o.Decision == events.Rejected:
		return events.PostClose
	}
	return ""
}

// InReview reports whether its pull request awaits a decision.
func (o Outcome) InReview() bool { return o.Pull > 0 && o.Decision == "" }

// keptNights is how long an outcome without an open pull request is kept.
const keptNights = 90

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
		p.update(data.Item, func(o *Outcome) { o.posted(data) })
	case events.Reviewed:
		p.update(data.Item, func(o *Outcome) {
			if o.Attempt == data.Attempt && o.Decision == "" {
				o.Decision, o.Closed = data.Decision, data.Pull > 0
			}
		})
	case events.Answer:
		p.update(data.Item, func(o *Outcome) { o.Asking = false })
	default:
		return
	}
	p.Outcomes = slices.DeleteFunc(p.Outcomes, func(o Outcome) bool { return o.Owed() == "" && !o.InReview() && !o.Asking })
}

func (p *Posts) add(next Outcome) {
	night, _ := time.Parse(time.DateOnly, next.Night)
	oldest := night.AddDate(0, 0, -keptNights).Format(time.DateOnly)
	p.Outcomes = slices.DeleteFunc(p.Outcomes, func(o Outcome) bool {
		// Another agent took the item over in the same run, and the outcome is that one's.
		handedOver := o.Item == next.Item && o.Run == next.Run && !o.Commented
		return handedOver || o.Night < oldest && !o.InReview()
	})
	p.update(next.Item, func(o *Outcome) {
		o.Asking = false
		if next.Offer != nil && o.Offer != nil && o.Decision == "" {
			o.Decision = events.Rejected
		}
	})
	p.Outcomes = append(p.Outcomes, next)
}

func (p *Posts) update(item string, change func(*Outcome)) {
	for i := range p.Outcomes {
		if p.Outcomes[i].Item == item {
			change(&p.Outcomes[i])
		}
	}
}

func (o *Outcome) posted(post events.Posted) {
	switch {
	case post.Attempt != o.Attempt:
	case post.Post == events.PostPull:
		o.Pull, o.URL = post.Pull, post.URL
	case post.Post == events.PostComment:
		o.Commented = true
	case post.Post == events.PostClose:
		o.Closed = true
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
