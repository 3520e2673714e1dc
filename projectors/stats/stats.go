// Package stats folds agents' attempts into figures: the night's items, delegations and
// scheduled tasks alike.
package stats

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"nightledger.example/ledger/events"
)

// Types returns the types of event that the fold takes.
func Types() []events.Type {
	return []events.Type{events.TypeExit, events.TypeDeferred, events.TypeReviewed}
}

// Figures summarizes a set of attempts. Deferred work is not an attempt.
type Figures struct {
	Attempts    int `json:"attempts"`
	Success     int `json:"success"`
	Incomplete  int `json:"incomplete"`
	Empty       int `json:"empty"`
	Failure     int `json:"failure"`
	Timeout     int `json:"timeout"`
	Interrupted int `json:"interrupted"`
	// Deferred counts the times that work reached a usage limit, or was postponed.
	Deferred int `json:"deferred"`
	// FailureRate is the share of attempts that failed or ran out of time.
	FailureRate float64 `json:"failure_rate"`
	// ZeroOutput counts the attempts that were empty, or that read tokens and wrote none.
	ZeroOutput int `json:"zero_output"`
	// MedianOutputTokens covers the attempts that reported their tokens.
	MedianOutputTokens float64 `json:"median_output_tokens"`
	// CostUSD includes what was spent before a limit. Unpriced attempts reported tokens but no cost.
	CostUSD  float64 `json:"cost_usd"`
	Unpriced int     `json:"unpriced"`

	// Proof counts the successes of the nights' items by their proof.
	Proof Proofs `json:"proof"`
	// Flagged and Questions count the attempts that ended with a flag, and with a question.
	Flagged   int `json:"flagged"`
	Questions int `json:"questions"`
	// FixRounds and Reviews are no attempts of their own, but their cost is in CostUSD.
	FixRounds int `json:"fix_rounds"`
	Reviews   int `json:"reviews"`
	// Accepted and Rejected count a person's decisions. CostPerAcceptedUSD is CostUSD for each
	// accepted item, or 0 if there is none.
	Accepted           int     `json:"accepted"`
	Rejected           int     `json:"rejected"`
	CostPerAcceptedUSD float64 `json:"cost_per_accepted_usd"`
}

// Proofs counts successes by their [events.Proof].
type Proofs struct {
	Proven   int `json:"proven"`
	Checked  int `json:"checked"`
	Changed  int `json:"changed"`
	Answered int `json:"answered"`
	Claimed  int `json:"claimed"`
}

func (p *Proofs) add(proof events.Proof) {
	switch proof {
	case events.ProofProven:
		p.Proven++
	case events.ProofChecked:
		p.Checked++
	case events.ProofChanged:
		p.Changed++
	case events.ProofAnswered:
		p.Answered++
	case events.ProofClaimed:
		p.Claimed++
	}
}

// Group is the figures of one agent, or of one kind of work.
type Group struct {
	Name string `json:"name"`
	Figures
}

// Stats is the fold's state. Its zero value is ready for use.
type Stats struct {
	// rejected holds the attempts whose rejection is counted, since reopening takes that back.
	rejected      map[string]bool
	all           tally
	agents, kinds map[string]*tally
}

type tally struct {
	Figures
	outputs []int64
}

// Apply takes an event.
func (s *Stats) Apply(e events.Event) {
	switch data := e.Data.(type) {
	case events.Exit:
		for _, t := range s.tallies(data.Source, data.Agent, data.Kind) {
			t.exit(data)
		}
	case events.Deferred:
		for _, t := range s.tallies(data.Source, data.Agent, data.Kind) {
			t.Deferred++
		}
	case events.Reviewed:
		for _, t := range s.tallies(data.Source, data.Agent, data.Kind) {
			switch {
			case data.Decision == events.Accepted:
				t.Accepted++
			case data.Decision == events.Rejected:
				t.Rejected++
			case s.rejected[data.Attempt]:
				t.Rejected--
			}
		}
		if s.rejected == nil {
			s.rejected = map[string]bool{}
		}
		s.rejected[data.Attempt] = data.Decision == events.Rejected
	}
}

func (s *Stats) tallies(source events.Source, agent string, kind events.Kind) []*tally {
	// Leave out commands, which have no agent and no kind.
	if source == events.SourceExec || source == events.SourceSchedule && kind == "" {
		return nil
	}
	if s.agents == nil {
		s.agents = map[string]*tally{}
		s.kinds = map[string]*tally{}
	}
	name := string(cmp.Or(kind, "unknown"))
	s.agents[agent] = cmp.Or(s.agents[agent], &tally{})
	s.kinds[name] = cmp.Or(s.kinds[name], &tally{})
	return []*tally{&s.all, s.agents[agent], s.kinds[name]}
}

func (t *tally) exit(exit events.Exit) {
	hasTokens := exit.InputTokens+exit.OutputTokens > 0
	t.CostUSD += exit.CostUSD
	if hasTokens && exit.CostUSD == 0 {
		t.Unpriced++
	}
	if exit.Round > 0 {
		t.FixRounds++
	}
	if exit.Source == events.SourceReview {
		t.Reviews++
	}
	if exit.Status == events.StatusDeferred || exit.Continued || exit.Source == events.SourceReview {
		return
	}
	t.Attempts++
	t.Proof.add(exit.Proof)
	if exit.Flags != "" {
		t.Flagged++
	}
	if exit.Question != "" {
		t.Questions++
	}
	switch exit.Status {
	case events.StatusSuccess:
		t.Success++
	case events.StatusIncomplete:
		t.Incomplete++
	case events.StatusEmpty:
		t.Empty++
	case events.StatusTimeout:
		t.Timeout++
	case events.StatusInterrupted:
		t.Interrupted++
	default:
		t.Failure++
	}
	if hasTokens {
		t.outputs = append(t.outputs, exit.OutputTokens)
	}
	if exit.Status == events.StatusEmpty || hasTokens && exit.OutputTokens == 0 {
		t.ZeroOutput++
	}
}

func (t *tally) figures() Figures {
	f := t.Figures
	f.CostUSD = math.Round(f.CostUSD*1e6) / 1e6
	if f.Accepted > 0 {
		f.CostPerAcceptedUSD = math.Round(f.CostUSD/float64(f.Accepted)*1e6) / 1e6
	}
	if f.Attempts > 0 {
		f.FailureRate = float64(f.Failure+f.Timeout) / float64(f.Attempts)
	}
	if n := len(t.outputs); n > 0 {
		slices.Sort(t.outputs)
		f.MedianOutputTokens = float64(t.outputs[(n-1)/2]+t.outputs[n/2]) / 2
	}
	return f
}

// Total returns the figures of all attempts.
func (s *Stats) Total() Figures { return s.all.figures() }

// ByAgent returns the figures of each agent, by name.
func (s *Stats) ByAgent() []Group { return groups(s.agents) }

// ByKind returns the figures of each kind of work, by name.
func (s *Stats) ByKind() []Group { return groups(s.kinds) }

func groups(tallies map[string]*tally) []Group {
	all := []Group{}
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		all = append(all, Group{name, tallies[name].figures()})
	}
	return all
}

// Result reports whether an event is a real result: an agent's work that ended as a
// success or as incomplete.
func Result(e events.Event) bool {
	exit, ok := e.Data.(events.Exit)
	return ok && exit.Source != events.SourceExec && exit.Source != events.SourceReview && (exit.Source != events.SourceSchedule || exit.Kind != "") && (exit.Status == events.StatusSuccess || exit.Status == events.StatusIncomplete)
}
