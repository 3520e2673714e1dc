package jsonedit

import "strings"

func (d *Document) pastBlanks(at int) int {
	return len(d.text) - len(strings.TrimLeftFunc(d.text[at:], isBlank))
}

func (d *Document) beforeBlanks(at int) int { return len(strings.TrimRightFunc(d.text[:at], isBlank)) }

func (d *Document) pastLineEnd(at int) int {
	if strings.HasPrefix(d.text[at:], "\r\n") {
		return at + 2
	}
	return at + 1
}

// pastComments passes the comments that follow on a line, and reports whether the last
// of them runs to its end.
func (d *Document) pastComments(at int) (past int, lineComment bool) {
	for {
		next := d.pastBlanks(at)
		n := commentLength(d.text[next:])
		if n == 0 {
			return at, lineComment
		}
		at = next + n
		lineComment = d.text[next+1] == '/'
	}
}

func (d *Document) beginsLine(at int) bool {
	at = d.beforeBlanks(at)
	return at > 0 && (d.text[at-1] == '\n' || d.text[at-1] == '\r')
}

func (d *Document) endsLine(at int) bool {
	at = d.pastBlanks(at)
	return at < len(d.text) && (d.text[at] == '\n' || d.text[at] == '\r')
}

// indent returns the blanks that begin the line that holds an offset.
func (d *Document) indent(at int) string {
	start := strings.LastIndexAny(d.text[:at], "\r\n") + 1
	return strings.TrimPrefix(d.text[start:d.pastBlanks(start)], "\ufeff")
}
