// Package kinds classifies what a piece of work asks for, so that a request for
// words only can go to a model that has neither files nor tools.
//
// The verbs of the request decide, in English or Japanese; nouns, modifiers
// and quoted or pasted material do not. Work sent to a model that can only talk
// is lost, while the reverse only costs allowance, so a doubtful text is implement.
package kinds

import (
	"cmp"

	"nightledger.example/ledger/events"
)

// All lists the kinds.
var All = []events.Kind{
	events.KindImplement, events.KindVerify,
	events.KindInvestigate, events.KindClassify, events.KindSummarize,
}

// Of returns the kind of the work that text asks for.
func Of(text string) events.Kind {
	var r request
	r.read(text)
	switch {
	case r.changes:
		return events.KindImplement
	case r.runs:
		return events.KindVerify
	}
	switch cmp.Or(r.topic, r.fallback) {
	case research, explain:
		return events.KindInvestigate
	case classify:
		return events.KindClassify
	case summarize:
		return events.KindSummarize
	}
	return events.KindImplement
}

// Talk reports whether a kind asks for words only (investigate, classify, summarize).
func Talk(kind events.Kind) bool {
	return kind == events.KindInvestigate || kind == events.KindClassify || kind == events.KindSummarize
}

// An action is what one verb asks for.
type action int

const (
	nothing action = iota
	change
	run
	research
	classify
	summarize
	explain // an answer of no particular kind; the three above take priority

	// The rest depend on their object and are resolved before they are added.
	check   // run, unless the object is something to read
	produce // the kind of the thing to be produced
	arrange // classify, if there are categories
	format  // the form of an answer, or else a change
	neutral // says how to work, not what to do
)

// A request collects the actions of one text.
type request struct {
	changes, runs bool
	topic         action // the first of research, classify and summarize
	fallback      action // explain, once it is seen
}

func (r *request) add(a action) {
	switch a {
	case change:
		r.changes = true
	case run:
		r.runs = true
	case research, classify, summarize:
		r.topic = cmp.Or(r.topic, a)
	case explain:
		r.fallback = explain
	}
}

// asked reports whether anything has been asked for so far.
func (r *request) asked() bool { return *r != request{} }

// takesMaterial reports whether the request is of a kind that comes with pasted material.
func (r *request) takesMaterial() bool { return r.topic == classify || r.topic == summarize }
