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
	RankAlways Rank = iota // repairs, the cost, and the mark of a rehearsal
	RankCause              // the causes, and the first failure
	RankCount              // the counts of what is left
	RankBranch
	RankDetail
	RankResume // long commands, which are useless if they are shortened
)

func (r *Report) add(rank Rank, lines ...string) {
	r.Evidence = append(r.Evidence, lines...)
	r.Ranks = append(r.Ranks, slices.Repeat([]Rank{rank}, len(lines))...)
}

// Text is the message: the headline, then the evidence.
func (r Report) Text() string { return strings.Join(append([]string{r.Headline}, r.Evidence...), "\n") }

// Words produces text in one language.
type Words struct{ text.Lang }

// In returns the Words of a language.
func In(lang text.Lang) Words { return Words{lang} }

// Report describes a verdict: the conclusion and its cause, what failed and why, what
// is left, what it cost, and what was repaired.
func (w Words) Report(host, night string, v events.Verdict) Report {
	r := Report{
		Night: night, Host: host, Level: v.Level, Code: v.Code, Headline: w.Headline(night, v), Counts: v.Counts,
		Items: append([]events.Outcome{}, v.Items...), Evidence: []string{}, Repairs: []string{}, Spent: v.Spent, Shifted: v.Shifted,
	}
	var causes, remarks, stuck, jobs []string
	for _, note := range v.Evidence {
		switch line := text.Line(w.Note(note)); note.Topic {
		case events.TopicJobFailed, events.TopicJobMissed, events.TopicOverdue, events.TopicAhead, events.TopicTaskWaits:
			jobs = append(jobs, line)
		case events.TopicStuck:
			stuck = append(stuck, line)
		case events.TopicWarning, events.TopicAlone, events.TopicUnhealed, events.TopicSlept, events.TopicLimit, events.TopicWaited, events.TopicRequests:
			remarks = append(remarks, line)
		default:
			causes = append(causes, line)
		}
	}
	for _, repair := range v.Repairs {
		if line := w.Repair(repair); !slices.Contains(r.Repairs, line) {
			r.Repairs = append(r.Repairs, line)
		}
	}
	r.add(RankCause, causes...)
	r.add(RankDetail, w.limitJobLines(jobs)...)
	if failures := w.failures(v); len(failures) > 0 {
		r.add(RankCause, failures[0])
		r.add(RankDetail, failures[1:]...)
	}
	r.add(RankResume, w.resumes(v)...)
	r.add(RankDetail, w.limitLines(stuck, len(stuck))...)
	r.add(RankDetail, remarks...)
	r.add(RankCount, w.left(v)...)
	work := w.work(v)
	branches := len(w.work(withoutAnswers(v)))
	r.add(RankBranch, work[:branches]...)
	r.add(RankDetail, work[branches:]...)
	r.add(RankAlways, w.spent(v.Spent)...)
	r.add(RankAlways, r.Repairs...)
	if len(r.Repairs) > 0 {
		r.add(RankDetail, w.F("The next scheduled run tries again.", "次回のスケジュール実行で再試行します。"))
	}
	if v.Shifted {
		r.add(RankAlways, w.F("Rehearsal: the clock was shifted with LEDGER_NOW.", "リハーサル: LEDGER_NOW で時計をずらした実行です。"))
	}
	return r
}

func withoutAnswers(v events.Verdict) events.Verdict {
	v.Items = slices.Clone(v.Items)
	for i := range v.Items {
		v.Items[i].Answered = false
	}
	return v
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
