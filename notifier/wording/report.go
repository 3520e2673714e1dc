// Package wording puts verdicts and events into English or Japanese. Other people's
// text passes through it on one line and without escape codes.
package wording

import (
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// Report is a verdict in words. It is what `verify --json` prints.
type Report struct {
	Night    string           `json:"night"`
	Host     string           `json:"host"`
	Level    events.Level     `json:"level"`
	Code     events.Code      `json:"code"`
	Headline string           `json:"headline"`
	Counts   events.Counts    `json:"counts"`
	Items    []events.Outcome `json:"items"`
	Evidence []string         `json:"evidence"`
	Repairs  []string         `json:"repairs"`
	Spent    events.Spent     `json:"spent"`
	Shifted  bool             `json:"shifted,omitempty"`
	// Ranks has the rank of each line of Evidence. It is nil in a report that is not a verdict.
	Ranks []Rank `json:"-"`
}

// Rank orders the lines of a message that does not fit a channel. The lowest is kept longest.
type Rank int

// The ranks.
const (
	RankAlways Rank = iota // repairs, the cost, the next command, and the mark of a rehearsal
	RankCause              // the causes, and the first question, flag and failure
	RankCount              // the counts of what is left
	RankBranch
	RankDetail
	RankResume // long commands, which are useless if they are shortened
)

func (r *Report) add(rank Rank, lines ...string) {
	r.Evidence = append(r.Evidence, lines...)
	r.Ranks = append(r.Ranks, slices.Repeat([]Rank{rank}, len(lines))...)
}

// addFirstAsCause adds lines of which the first is to stay when the others must go.
func (r *Report) addFirstAsCause(others Rank, lines []string) {
	if len(lines) > 0 {
		r.add(RankCause, lines[0])
		r.add(others, lines[1:]...)
	}
}

// Text is the message: the headline, then the evidence.
func (r Report) Text() string { return strings.Join(append([]string{r.Headline}, r.Evidence...), "\n") }

// Words produces text in one language.
type Words struct{ text.Lang }

// In returns the Words of a language.
func In(lang text.Lang) Words { return Words{lang} }

// Report describes a verdict: the conclusion and its cause, what needs the reader, what is left,
// what succeeded, what it cost, what was repaired, and what to do next.
func (w Words) Report(host, night string, v events.Verdict) Report {
	r := Report{
		Night: night, Host: host, Level: v.Level, Code: v.Code, Headline: w.Headline(night, v), Counts: v.Counts,
		Items: append([]events.Outcome{}, v.Items...), Evidence: []string{}, Repairs: []string{}, Spent: v.Spent, Shifted: v.Shifted,
	}
	for _, repair := range v.Repairs {
		if line := w.Repair(repair); !slices.Contains(r.Repairs, line) {
			r.Repairs = append(r.Repairs, line)
		}
	}
	notes := w.sortNotes(v.Evidence)
	r.add(RankCause, notes.causes...)
	r.addFirstAsCause(RankBranch, w.limitLines(notes.questions, len(notes.questions)))
	r.addFirstAsCause(RankBranch, w.limitLines(notes.destroyed, len(notes.destroyed)))
	r.addFirstAsCause(RankBranch, w.limitLines(notes.flags, len(notes.flags)))
	r.add(RankDetail, w.limitJobLines(notes.jobs)...)
	r.addFirstAsCause(RankDetail, w.failures(v))
	r.addFirstAsCause(RankDetail, w.limitLines(notes.claims, len(notes.claims)))
	r.add(RankDetail, w.limitLines(notes.stuck, len(notes.stuck))...)
	r.add(RankDetail, w.limitLines(notes.refusals, len(notes.refusals))...)
	r.add(RankDetail, notes.remarks...)
	r.add(RankCount, w.left(v)...)
	r.add(RankDetail, w.successes(v)...)
	r.add(RankBranch, w.branches(v)...)
	r.add(RankBranch, w.limitLines(notes.landed, len(notes.landed))...)
	r.add(RankAlways, w.spent(v.Spent)...)
	r.add(RankAlways, r.Repairs...)
	if len(r.Repairs) > 0 {
		r.add(RankDetail, w.F("The next scheduled run tries again.", "次回のスケジュール実行で再試行します。"))
	}
	if v.Shifted {
		r.add(RankAlways, w.F("Rehearsal: the clock was shifted with LEDGER_NOW.", "リハーサル: LEDGER_NOW で時計をずらした実行です。"))
	}
	r.add(RankAlways, w.nextCommand(v)...)
	r.add(RankResume, w.resumes(v)...)
	return r
}

// sortedNotes are a verdict's notes in words, by their places in the message.
type sortedNotes struct{ causes, questions, destroyed, flags, jobs, claims, stuck, refusals, remarks, landed []string }

func (w Words) sortNotes(notes []events.Note) (s sortedNotes) {
	var flags []events.Note
	for _, note := range notes {
		switch line := text.Line(w.Note(note)); note.Topic {
		case events.TopicQuestion, events.TopicUnanswered:
			s.questions = append(s.questions, line)
		case events.TopicDestroyed:
			s.destroyed = append(s.destroyed, line)
		case events.TopicFlag:
			flags = append(flags, note)
		case events.TopicJobFailed, events.TopicJobMissed, events.TopicOverdue, events.TopicAhead, events.TopicTaskWaits:
			s.jobs = append(s.jobs, line)
		case events.TopicBase, events.TopicLanded, events.TopicTaskWork, events.TopicPull, events.TopicProposed:
			s.landed = append(s.landed, line)
		case events.TopicClaimed, events.TopicCheckFails, events.TopicDependency:
			s.claims = append(s.claims, line)
		case events.TopicStuck, events.TopicParked:
			s.stuck = append(s.stuck, line)
		case events.TopicRefused:
			s.refusals = append(s.refusals, line)
		case events.TopicWarning, events.TopicAlone, events.TopicUnhealed, events.TopicSlept, events.TopicLimit, events.TopicWaited, events.TopicRequests,
			events.TopicAlreadyFailing, events.TopicMostlyFailed, events.TopicNoneDone:
			s.remarks = append(s.remarks, line)
		default:
			s.causes = append(s.causes, line)
		}
	}
	s.flags = w.flags(flags)
	return s
}

// Repair describes a repair.
func (w Words) Repair(r events.Repair) string {
	what := string(r.Remedy) + " " + r.Subject
	switch r.Remedy {
	case events.RemedyLock:
		what = w.F("removed the dead lock %s", "残っていたロック %s を削除しました", r.Subject)
	case events.RemedyEntry:
		what = w.F("registered the entry %s again", "タスク %s を再登録しました", r.Subject)
	case events.RemedyJournal:
		what = w.F("copied %s back into the journal from the store", "ストアからジャーナルへイベント%sを復元しました", w.Count(r.Events, "event"))
	case events.RemedyStore:
		what = w.F("rebuilt the store from the journal; the damaged one is kept in %s", "ジャーナルからストアを再構築しました（破損したものは %s に保管）", r.Subject)
	}
	return text.Line(w.F("🔧 Repaired: %s", "🔧 自動修復: %s", what))
}
