package notifier

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/notifier/wording"
)

// message is a report, and the language in which to say that it was cut.
type message struct {
	wording.Report
	lang text.Lang
}

// title names the sender, for a channel that shows it apart from the text.
func (m message) title() string { return strings.TrimSpace("Nightledger " + text.Line(m.Host)) }

// lines returns the headline and then the evidence, as valid UTF-8 without control codes.
func (m message) lines() []string {
	lines, _ := m.rankedLines()
	return lines
}

func (m message) rankedLines() (lines []string, ranks []wording.Rank) {
	lines = []string{text.Line(m.Headline)}
	ranks = []wording.Rank{wording.RankAlways}
	for i, evidence := range m.Evidence {
		rank := wording.RankDetail
		if i < len(m.Ranks) {
			rank = m.Ranks[i]
		} else if strings.HasPrefix(evidence, "🔧") {
			rank = wording.RankAlways
		}
		for line := range strings.SplitSeq(text.Plain(evidence), "\n") {
			lines = append(lines, line)
			ranks = append(ranks, rank)
		}
	}
	return lines, ranks
}

// cut returns as much of the message as fits. fits must measure the lines as they
// will be sent, escapes included, so that no escape is ever cut in two.
//
// It keeps the headline first, and then lines by rank and from the top. One of
// them may be shortened, and those that remain keep their order.
func (m message) cut(fits func(lines []string) bool) []string {
	lines, ranks := m.rankedLines()
	if fits(lines) {
		return lines
	}
	notice := m.lang.F("… Cut to fit. `ledger status` shows the whole verdict.", "… 長いため省略しました。判定の全文は `ledger status` で確認できます。")
	if !fits([]string{lines[0], notice}) && fits([]string{lines[0], "…"}) {
		return []string{lines[0], "…"}
	}
	ranked := make([]int, len(lines))
	for i := range ranked {
		ranked[i] = i
	}
	order.By(ranked, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	// keep returns the best n lines, with some characters of the next.
	keep := func(n, characters int) []string {
		kept := make([]string, len(lines))
		for _, i := range ranked[:n] {
			kept[i] = lines[i]
		}
		if characters > 0 {
			kept[ranked[n]] = text.Head(lines[ranked[n]], characters)
		}
		return append(slices.DeleteFunc(kept, func(line string) bool { return line == "" }), notice)
	}
	whole := sort.Search(len(lines)-1, func(n int) bool { return !fits(keep(n+1, 0)) })
	characters := sort.Search(len(lines[ranked[whole]]), func(n int) bool { return !fits(keep(whole, n+1)) })
	// A few characters of a line are useless, and part of a command must not be pasted.
	if characters < 20 && whole > 0 || ranks[ranked[whole]] == wording.RankResume {
		characters = 0
	}
	return keep(whole, characters)
}

// within returns the message as one text of at most limit units, once it is escaped.
func (m message) within(limit int, units func(string) int, escape func(string) string) string {
	render := func(lines []string) string { return escape(strings.Join(lines, "\n")) }
	return render(m.cut(func(lines []string) bool { return units(render(lines)) <= limit }))
}

// payload returns the message as JSON of at most limit bytes in all.
func payload[T any](m message, limit int, build func(lines []string) T) []byte {
	return encode(build(m.cut(func(lines []string) bool { return len(encode(build(lines))) <= limit })))
}

func noEscape(s string) string { return s }

func byteCount(s string) int { return len(s) }

func utf16Count(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}
