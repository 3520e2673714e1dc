package todo

import (
	"slices"
	"strings"
	"unicode"

	"nightledger.example/ledger/internal/text"
)

var (
	// The groups: a bullet, a number with a space, and a Japanese number.
	marker = text.Pattern(`^(?:([-*+](?:[\s　]|$)|[・●□☐])|(\d{1,9}[.)](?:[\s　]|$)|[①-⑳])|([0-9０-９]{1,9}[．）、]|[０-９]{1,9}[.)]))`)
	// The groups: the marks before "Task", and its number.
	taskHeading = text.Pattern(`(?i)^([*_]*(?:(?:[✅☑✔⛔🔲⬜□☐]|\[[ xX-]\])[\x{fe0e}\x{fe0f}]?[\s　]*[*_]*|~~)?)(?:task|タスク)[\s　]*-?([0-9０-９]+(?:\.\d+)*)[\s　]*[:：]`)

	openBoxes   = []string{"[ ]", "[]", "[　]", "［ ］", "［　］", "□", "☐", "🔲", "⬜\ufe0f", "⬜\ufe0e", "⬜"}
	tickedBoxes = []string{"[x]", "[X]", "［x］", "[ｘ]", "☑"}
	// Tools use these for work that has begun or is queued.
	startedBoxes = []string{"[~]", "[/]", "[>]"}
)

// item is an entry of a list, or a "Task N:" heading with its section.
type item struct {
	line  *line
	first string
	body  []string
	// labelBelow is a label on the line directly after the item. It is no part of the
	// item, but counts for its ID, so that stored histories still match.
	labelBelow string

	indent   int
	numbered bool
	// level is that of a task heading, and 0 for an item of a list.
	level int
	// list numbers the item's list, and part is the phase or step of the plan that holds it.
	list  int
	part  string
	place place
	// project is as in an [Entry].
	project string

	// note marks an entry that is no task. inDone marks one in a done section.
	note, inDone bool
	// blocked is true if a body line says so.
	blocked bool
	// ticked and unticked count the boxes in the body. firstUnticked is a line number.
	ticked, unticked, firstUnticked int
}

func (it *item) text() string {
	first := strings.TrimPrefix(trim(it.first), "[ ]")
	return trim(strings.Join(append([]string{first}, it.body...), "\n"))
}

// box is the state of a checkbox.
type box int

const (
	noBox box = iota
	openBox
	tickedBox
	// dashBox is "[-]": declined in some tools, and in progress in others.
	dashBox
	// checkMark is a leading ✅ or ✔. Ordinary notes use them too.
	checkMark
)

// boxOf returns the checkbox that s starts with.
func boxOf(s string) box {
	s = strings.TrimLeft(s, " \t　*_")
	starts := func(mark string) bool {
		// "[x](url)" is a link.
		rest, ok := strings.CutPrefix(s, mark)
		return ok && !strings.HasPrefix(rest, "(http")
	}
	switch {
	case slices.ContainsFunc(openBoxes, starts), slices.ContainsFunc(startedBoxes, starts):
		return openBox
	case slices.ContainsFunc(tickedBoxes, starts):
		return tickedBox
	case starts("[-]"):
		return dashBox
	case starts("✅"), starts("✔"):
		return checkMark
	}
	return noBox
}

// listLine is a line split at its list marker.
type listLine struct {
	indent int
	// rest follows the marker, or the indent if there is no marker.
	rest             string
	isItem, numbered bool
	box              box
}

func splitLine(s string) listLine {
	var l listLine
	l.indent, l.rest = indentOf(s)
	// These boxes are their own markers, and stay in the text for the title to be read.
	if strings.HasPrefix(l.rest, "☑") || strings.HasPrefix(l.rest, "🔲") || strings.HasPrefix(l.rest, "⬜") {
		l.isItem = true
		l.box = boxOf(l.rest)
		return l
	}
	// The usual bullet needs no pattern.
	if rest, ok := strings.CutPrefix(l.rest, "- "); ok {
		return listLine{indent: l.indent, rest: rest, isItem: true, box: boxOf(rest)}
	}
	const longestMarker = 32
	m := marker().FindStringSubmatch(l.rest[:min(len(l.rest), longestMarker)])
	// "１．５倍" is a number, not item 1.
	if m == nil || m[3] != "" && strings.IndexFunc(l.rest[len(m[0]):], unicode.IsDigit) == 0 {
		return l
	}
	l.isItem = true
	l.numbered = m[1] == ""
	l.rest = l.rest[len(m[0]):]
	l.box = max(boxOf(m[0]), boxOf(l.rest))
	return l
}

func indentOf(s string) (columns int, rest string) {
	rest = strings.TrimLeft(s, " \t　")
	for _, r := range s[:len(s)-len(rest)] {
		switch r {
		case '\t':
			columns += 4
		case '　':
			columns += 2
		default:
			columns++
		}
	}
	return columns, rest
}

// cutTask splits the heading "✅ Task 3: Title" into "✅ Title" and "3". The number is "" for any other heading.
func cutTask(heading string) (first, number string) {
	const longestLabel = 100
	m := taskHeading().FindStringSubmatch(heading[:min(len(heading), longestLabel)])
	if m == nil {
		return heading, ""
	}
	return m[1] + trim(heading[len(m[0]):]), text.Fold(m[2])
}

// firstLine returns the text of an item's first line, without its marker or task label.
func firstLine(visible string, isHeading bool) string {
	if !isHeading {
		return splitLine(visible).rest
	}
	if level, heading := cutHeading(visible); level > 0 {
		visible = heading
	}
	first, _ := cutTask(visible)
	return first
}

// isRule reports whether a line is a horizontal rule, such as "---" or "* * *".
func isRule(s string) bool {
	s = strings.Trim(s, " \t")
	return s != "" && strings.Contains("-*_", s[:1]) && strings.Trim(s, s[:1]+" ") == "" && strings.Count(s, s[:1]) >= 3
}

// usesBoxes reports whether a file has a checkbox that is not nested in another item.
func usesBoxes(lines []line) bool {
	outer := -1
	for i := range lines {
		if lines[i].level > 0 {
			outer = -1
			continue
		}
		l := splitLine(lines[i].visible)
		if !l.isItem || outer >= 0 && l.indent > outer {
			continue
		}
		if l.box != noBox && l.box != checkMark {
			return true
		}
		outer = l.indent
	}
	return false
}
