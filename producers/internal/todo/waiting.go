package todo

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"nightledger.example/ledger/internal/text"
)

// mostChecked is how many remarks and dates of one title are checked.
const mostChecked = 50

const (
	blockedMark = `[(\[【]\s*(?:blocked\b|判断待ち|要判断|ブロック中)`
	// Many ordinary remarks begin with these words, so they must stand alone or before a reason.
	heldMark = `[(\[【※]\s*(?:on hold|保留中?|(?:判断|確認|承認|返答|回答)待ち)\s*(?:[)\]】]|[:,、][^)\]】]*[)\]】]?|$)`
	// A date without a year needs "/" or "月", since "1-2" is more often a section number.
	date          = `(?:\d{4}[-/年]\d\d?[-/月]|\d\d?[/月])\d\d?`
	notBeforeDate = date + `日?\s*(?:\([月火水木金土日]\)\s*)?以降|not\s+before:?\s+` + date
)

var (
	// These match at the start of a remark.
	blockedRemark = text.Pattern(`^(?:` + blockedMark + `|` + heldMark + `)`)
	wholeRemark   = text.Pattern(`^(?:` + blockedMark + `[^)\]】]*[)\]】]?|` + heldMark + `|\((?:` + notBeforeDate + `)\))`)
	notBefore     = text.Pattern(notBeforeDate)
	// blockedLine matches a folded body line without its marker. The group is what blocks the item.
	blockedLine = text.Pattern(`^(?:⛔\x{fe0f}?\s*)?[*_]*(?:blocked(?:[ -]by)?|ブロック中)[*_]*\s*:[*_\s]*(.*)$`)
	noBlocker   = text.Pattern(`^\(?(?:(?:none|nothing|no|false|n/a)[*_]*\s*(?:$|[-–—.,;()])|(?:特に)?(?:なし|無し)|[-–—]$)`)
)

// mayWait is a quick test that spares most titles the patterns for waiting.
func (t title) mayWait() bool {
	return slices.ContainsFunc([]string{"⛔", "blocked", "判断", "ブロック中", "保留", "待ち", "hold", "以降", "before"}, func(word string) bool {
		return strings.Contains(t.folded, word)
	})
}

// blocked reports whether the title says that the item waits for a person or a date.
func (t title) blocked(today time.Time) bool {
	if t.setAside || strings.HasPrefix(t.text, "⛔") {
		return true
	}
	if !t.mayWait() {
		return false
	}
	for at := range remarks(t.folded) {
		if blockedRemark().MatchString(t.folded[at:]) {
			return true
		}
	}
	return waitsForDate(t.folded, "以降", today) || waitsForDate(t.folded, "before", today)
}

// remarks yields where each remark that may be a mark starts: at a bracket or "※".
func remarks(folded string) iter.Seq[int] {
	starts := []string{"blocked", "on hold", "not", "判断", "要判断", "ブロック中", "保留", "確認", "承認", "返答", "回答"}
	return func(yield func(int) bool) {
		checked := 0
		for at, r := range folded {
			if r != '(' && r != '[' && r != '【' && r != '※' {
				continue
			}
			inside := strings.TrimLeft(folded[at+utf8.RuneLen(r):], " \t")
			isDate := inside != "" && '0' <= inside[0] && inside[0] <= '9'
			if !isDate && !slices.ContainsFunc(starts, func(word string) bool { return strings.HasPrefix(inside, word) }) {
				continue
			}
			checked++
			if checked > mostChecked || !yield(at) {
				return
			}
		}
	}
}

// withoutRemarks removes the remarks that block an item from a folded title.
func withoutRemarks(folded string) string {
	var out strings.Builder
	copied := 0
	for at := range remarks(folded) {
		if at >= copied {
			out.WriteString(folded[copied:at])
			copied = at + len(wholeRemark().FindString(folded[at:]))
		}
	}
	return out.String() + folded[copied:]
}

// waitsForDate reports whether a date after today stands next to a word in a folded title.
func waitsForDate(folded, word string, today time.Time) bool {
	const reach = 32
	from := 0
	for range mostChecked {
		found := strings.Index(folded[from:], word)
		if found < 0 {
			break
		}
		// The pattern is slow, so it reads only the text around the word.
		start, end := max(from, from+found-reach), from+found+len(word)
		from = end
		if word == "before" {
			end = min(len(folded), end+reach)
		}
		at := notBefore().FindStringIndex(folded[start:end])
		if at != nil && startDay(folded[:start+at[0]], folded[start+at[0]:start+at[1]], today).After(today) {
			return true
		}
	}
	return false
}

// startDay returns the day in a match of [notBeforeDate], or the zero time if it is no date.
func startDay(before, match string, today time.Time) time.Time {
	var numbers []int
	for digits := range strings.FieldsFuncSeq(match, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(digits)
		numbers = append(numbers, n)
	}
	if len(numbers) == 3 {
		return time.Date(numbers[0], time.Month(numbers[1]), numbers[2], 0, 0, 0, 0, today.Location())
	}
	// The end of "v1/2" or "25/1/30" is no month and day.
	if match[0] != 'n' && strings.TrimRightFunc(before, func(r rune) bool { return asciiWord(r) || r == '/' || r == '.' }) != before {
		return time.Time{}
	}
	return nearestDay(time.Month(numbers[0]), numbers[1], today)
}

// nearestDay returns the date with this month and day that is closest to today, or the zero time.
func nearestDay(month time.Month, day int, today time.Time) (nearest time.Time) {
	// Four years each way include a 29 February.
	for year := today.Year() - 4; year <= today.Year()+4; year++ {
		candidate := time.Date(year, month, day, 0, 0, 0, 0, today.Location())
		if candidate.Month() == month && (nearest.IsZero() || candidate.Sub(today).Abs() < nearest.Sub(today).Abs()) {
			nearest = candidate
		}
	}
	return nearest
}

// blocksItem reports whether a body line, without its marker, says that its item is blocked.
func blocksItem(s string) bool {
	const enough = 80
	start := s[:min(len(s), enough)]
	if !strings.ContainsAny(start, ":：") {
		return false
	}
	folded := text.Fold(trim(start))
	if !strings.Contains(folded, "blocked") && !strings.Contains(folded, "ブロック中") {
		return false
	}
	m := blockedLine().FindStringSubmatch(folded)
	return m != nil && !noBlocker().MatchString(m[1])
}
