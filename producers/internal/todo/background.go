package todo

import (
	"slices"
	"strings"

	"nightledger.example/ledger/internal/text"
)

var dates = text.Pattern(`\d{1,4}[-/.年]\d{1,2}(?:[-/.月]\d{1,2}日?)?|\d{1,2}月\d{1,2}日|\d{1,2}:\d\d`)

func isBackground(heading string) bool {
	return slices.Contains(backgroundWords, nameOf(text.Fold(headingStart(heading))))
}

// backgroundReader follows the headings of the top block.
type backgroundReader struct {
	names *classifier
	// headings and labels hold the names seen so far.
	headings, labels map[string]bool
	// labelRepeated is true once a label has come twice. Later labels belong to single parts of the plan.
	labelRepeated bool
	// level is that of the current background section, and skipBelow that of a
	// section of tasks inside it. Each is 0 outside such a section.
	level, skipBelow int
}

// background returns the background sections of the top block, which ends where a
// heading first repeats, or at the second NEXT-SESSION marker. Tasks under such a
// heading are left out, since a prompt holds no item but its own.
func background(lines []line, names *classifier) string {
	r := backgroundReader{names: names, headings: map[string]bool{}, labels: map[string]bool{}}
	var kept []string
	markers := 0
	for i := range lines {
		l := &lines[i]
		if l.startsBlock() {
			markers++
		}
		repeated := l.level > 0 && r.enter(l)
		if markers == 2 || repeated {
			break
		}
		switch {
		case isRule(l.visible):
			r.leave(labelLevel)
		case r.level == 0 || r.skipBelow > 0 || l.hidden:
		case l.code:
			kept = append(kept, l.raw)
		default:
			kept = append(kept, l.visible)
		}
	}
	return trim(strings.Join(kept, "\n"))
}

// enter moves on to a heading's section, and reports whether the heading repeats an earlier one.
func (r *backgroundReader) enter(l *line) (repeated bool) {
	if _, number := cutTask(l.heading); number != "" && l.level != labelLevel {
		r.leave(labelLevel)
		return false
	}
	folded := text.Fold(headingStart(l.heading))
	if strings.ContainsAny(folded, "0123456789") {
		folded = dates().ReplaceAllString(folded, " ")
	}
	name := nameOf(folded)
	if l.level == labelLevel {
		r.labelRepeated = r.labelRepeated || r.labels[name]
		r.labels[name] = true
	} else {
		repeated = r.headings[name]
		r.headings[name] = true
	}
	r.leave(l.level)
	switch kind := r.names.kind(l.heading); {
	case r.level == 0 && slices.Contains(backgroundWords, name) && (l.level != labelLevel || !r.labelRepeated):
		r.level = l.level
	case r.level > 0 && r.skipBelow == 0 && (kind.opens() || kind == done):
		r.skipBelow = l.level
	}
	return repeated
}

// leave ends the sections that a heading of this level ends.
func (r *backgroundReader) leave(level int) {
	if level <= r.level {
		r.level = 0
	}
	if level <= r.skipBelow {
		r.skipBelow = 0
	}
}
