package todo

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// line is a line of the file.
type line struct {
	number int
	raw    string
	// visible is raw without its comments. It is empty in code and front matter.
	visible string
	// code marks fenced code, and hidden a line that is front matter or all comment.
	code, hidden bool
	// inComment is true if the line starts inside a comment.
	inComment bool
	// level and heading are set for a heading.
	level   int
	heading string
}

var frontKey = text.Pattern(`^[\p{L}\w-]+:`)

// scan finds what is code, comment and heading. A fence or comment that never closes hides nothing.
func scan(source string) ([]line, error) {
	if strings.Count(source, "\n") > maxLines {
		return nil, &LimitError{events.ReasonTodoLines, maxLines}
	}
	if countSymbols(source) > maxSymbols {
		return nil, &LimitError{events.ReasonTodoSymbols, maxSymbols}
	}
	// Text that was pasted from a terminal or a web page reads as if it were typed.
	source = strings.ReplaceAll(text.Plain(source), "\u00a0", " ")
	raws := strings.Split(source, "\n")
	lines := make([]line, len(raws))
	front := frontMatter(raws)
	closes := fenceCloser(raws)
	lastCommentEnd := strings.LastIndex(source, "-->")
	offset, codeUntil, inComment := 0, -1, false
	for i, raw := range raws {
		l := line{number: i + 1, raw: raw, inComment: inComment}
		if !inComment && i > codeUntil && i >= front {
			codeUntil = closes(i)
		}
		switch {
		case i < front:
			l.hidden = true
		case i <= codeUntil:
			l.code = true
		default:
			l.visible, inComment = uncomment(raw, inComment, lastCommentEnd-offset)
			l.hidden = trim(l.visible) == "" && (l.inComment || trim(raw) != "")
			l.level, l.heading = cutHeading(l.visible)
		}
		lines[i] = l
		offset += len(raw) + 1
	}
	return lines, nil
}

// cutHeading returns the level and text of a "#" heading, or 0. Japanese text needs no space after the marks.
func cutHeading(s string) (level int, heading string) {
	marks := strings.TrimLeft(s, " ")
	rest := strings.TrimLeft(marks, "#＃")
	level = utf8.RuneCountInString(marks[:len(marks)-len(rest)])
	if len(s)-len(marks) > 3 || level < 1 || level > 6 || rest == "" || rest[0] < utf8.RuneSelf && rest[0] != ' ' && rest[0] != '\t' {
		return 0, ""
	}
	return level, trim(rest)
}

// masked returns the visible text of the line with its secrets masked, and whether it has any.
func (l *line) masked(mask func(string) string) (visible string, changed bool) {
	visible = mask(l.raw)
	if visible == l.raw {
		return l.visible, false
	}
	if l.visible != l.raw {
		visible, _ = uncomment(visible, l.inComment, len(visible))
	}
	return visible, true
}

// maskedHeading returns the text of a heading or a label with its secrets masked.
func (l *line) maskedHeading(mask func(string) string) string {
	visible, changed := l.masked(mask)
	if !changed {
		return l.heading
	}
	_, heading := cutHeading(visible)
	return cmp.Or(heading, cutLabel(trim(visible)), trim(visible))
}

// startsBlock reports whether the line is the marker between two stacked handoffs.
func (l *line) startsBlock() bool {
	return !l.code && strings.Contains(l.raw, "<!--") && strings.Contains(strings.ToUpper(l.raw), "NEXT-SESSION")
}

// frontMatter returns how many lines of front matter the file begins with.
func frontMatter(raws []string) int {
	if len(raws) > 2 && trim(raws[0]) == "---" && frontKey().MatchString(raws[1]) {
		for i := 2; i < len(raws); i++ {
			if end := trim(raws[i]); end == "---" || end == "..." {
				return i + 1
			}
		}
	}
	return 0
}

// fence returns the run of backticks or tildes that begins a line, and the rest.
func fence(raw string) (mark, rest string) {
	s := trim(raw)
	if strings.HasPrefix(s, "```") || strings.HasPrefix(s, "~~~") {
		rest = strings.TrimLeft(s, s[:1])
		return s[:len(s)-len(rest)], rest
	}
	return "", ""
}

// fenceCloser returns a function that gives the line that closes the fence which
// line i opens, or -1. A search that fails is not repeated, to stay linear.
func fenceCloser(raws []string) func(i int) int {
	// unclosedFrom has, for each fence character, the length from which no fence closes.
	unclosedFrom := map[byte]int{}
	return func(i int) int {
		mark, info := fence(raws[i])
		if mark == "" || strings.Contains(info, mark[:1]) || unclosedFrom[mark[0]] > 0 && len(mark) >= unclosedFrom[mark[0]] {
			return -1
		}
		longest := 0
		for j := i + 1; j < len(raws); j++ {
			if end, rest := fence(raws[j]); end != "" && rest == "" && end[0] == mark[0] {
				if len(end) >= len(mark) {
					return j
				}
				longest = max(longest, len(end))
			}
		}
		unclosedFrom[mark[0]] = longest + 1
		return -1
	}
}

// uncomment removes HTML comments from a line. One opens only outside a code span
// and before lastEnd, where the file's last "-->" is, counted from this line.
func uncomment(raw string, inComment bool, lastEnd int) (visible string, still bool) {
	if !inComment && !strings.Contains(raw, "<!--") {
		return raw, false
	}
	var out strings.Builder
	for i := 0; i < len(raw); {
		rest := raw[i:]
		step := 1
		switch {
		case inComment:
			end := strings.Index(rest, "-->")
			if end < 0 {
				return out.String(), true
			}
			i += end + len("-->")
			inComment = false
			continue
		case strings.HasPrefix(rest, "<!--") && i+len("<!--") <= lastEnd:
			i += len("<!--")
			inComment = true
			continue
		case rest[0] == '`':
			step += strings.IndexByte(rest[1:], '`') + 1
		}
		out.WriteString(rest[:step])
		i += step
	}
	return out.String(), inComment
}
