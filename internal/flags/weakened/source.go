package weakened

import (
	"bytes"
	"strings"

	"nightledger.example/ledger/internal/text"
)

// source is a file's text in two forms of the same length. In text the comments are blanks. In
// code the contents of strings are blanks too, so that a bracket or a keyword there is real.
type source struct{ text, code string }

// blank makes the two forms of a file.
func (l *language) blank(file string) source {
	withStrings, code := []byte(file), []byte(file)
	erase := func(from, to int, forms ...[]byte) {
		for _, form := range forms {
			for i := from; i < to; i++ {
				if form[i] != '\n' {
					form[i] = ' '
				}
			}
		}
	}
	for at := 0; at < len(file); {
		if end := l.commentEnd(file, at); end > at {
			erase(at, end, withStrings, code)
			at = end
		} else if end := l.literalEnd(file, code, at); end > at {
			erase(at+1, end-1, code)
			// A literal's inner lines must not look like the end of an indented block.
			code[end-1] = '"'
			copy(code[at:end], strings.ReplaceAll(string(code[at:end]), "\n", " "))
			at = end
		} else {
			at++
		}
	}
	return source{string(withStrings), string(code)}
}

// through returns the position after the first end that follows from, or the file's length.
func through(file string, from int, end string) int {
	at := strings.Index(file[from:], end)
	if at < 0 {
		return len(file)
	}
	return from + at + len(end)
}

func lineEnd(file string, from int) int {
	if at := strings.IndexByte(file[from:], '\n'); at >= 0 {
		return from + at
	}
	return len(file)
}

func lineStart(file string, at int) int { return strings.LastIndexByte(file[:at], '\n') + 1 }

// commentEnd returns the end of the comment that begins at a position, or that position.
func (l *language) commentEnd(file string, at int) int {
	rest := file[at:]
	switch {
	case l.indented && rest[0] == '#', !l.indented && strings.HasPrefix(rest, "//"):
		return lineEnd(file, at)
	case !l.indented && strings.HasPrefix(rest, "/*"):
		return through(file, at+2, "*/")
	case l == &ruby && strings.HasPrefix(rest, "=begin") && (at == 0 || file[at-1] == '\n'):
		return through(file, at, "\n=end")
	}
	return at
}

var (
	character      = text.Pattern(`^'(?:\\[^']{0,9}'?|[^'\\])'`)
	rawString      = text.Pattern(`^r(#*)"`)
	percentLiteral = text.Pattern(`^%[qQwWir]?(?:\([^()]*\)|\[[^][]*\]|\{[^{}]*\}|\|[^|]*\|)`)
	heredoc        = text.Pattern(`^<<[-~]?['"]?([A-Z][A-Z_0-9]*)['"]?`)
)

// literalEnd returns the end of the string, character or regular expression that begins at a
// position, or that position. code is blanked up to there.
func (l *language) literalEnd(file string, code []byte, at int) int {
	rest := file[at:]
	switch c := rest[0]; {
	case l.tripleQuotes && (strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''")):
		return quotedEnd(file, at+3, rest[:3], true)
	case c == '"':
		return max(at, quotedEnd(file, at+1, `"`, l == &rust))
	case c == '\'' && l.singleQuotes:
		return max(at, quotedEnd(file, at+1, "'", false))
	case c == '\'':
		return at + len(character().FindString(rest[:min(len(rest), 14)]))
	case c == '`' && l == &golang:
		return through(file, at+1, "`")
	case c == '`' && l == &javaScript:
		return quotedEnd(file, at+1, "`", true)
	case c == 'r' && l == &rust && (at == 0 || !isWordByte(file[at-1]) || file[at-1] == 'b'):
		if m := rawString().FindStringSubmatch(rest[:min(len(rest), 10)]); m != nil {
			return through(file, at+len(m[0]), `"`+m[1])
		}
	case c == '<' && l == &ruby:
		if m := heredoc().FindStringSubmatch(rest[:min(len(rest), 60)]); m != nil {
			return heredocEnd(file, at, m[1])
		}
	case c == '%' && l == &ruby:
		return at + len(percentLiteral().FindString(rest[:lineEnd(rest, 0)]))
	case c == '/' && l == &ruby && at > 0 && file[at-1] == ' ' && !strings.HasPrefix(rest, "/ "):
		return max(at, quotedEnd(file, at+1, "/", false))
	case c == '/' && (l == &javaScript || l == &ruby):
		// After a value, a slash divides.
		before := bytes.TrimRight(code[:at], " \t")
		if len(before) == 0 || !isWordByte(before[len(before)-1]) && !bytes.ContainsAny(before[len(before)-1:], `)]}"<`) {
			return max(at, quotedEnd(file, at+1, "/", false))
		}
	}
	return at
}

// quotedEnd returns the position after a closing quote. Without one on the line, it returns 0.
func quotedEnd(file string, from int, quote string, multiline bool) int {
	for at := from; at < len(file); at++ {
		switch {
		case file[at] == '\\':
			at++
		case strings.HasPrefix(file[at:], quote):
			return at + len(quote)
		case file[at] == '\n' && !multiline:
			return 0
		}
	}
	return len(file)
}

func heredocEnd(file string, at int, word string) int {
	end := lineEnd(file, at)
	for line := range strings.Lines(file[end:]) {
		end += len(line)
		if strings.TrimSpace(line) == word {
			return end - len(line) + len(strings.TrimRight(line, "\r\n"))
		}
	}
	return at
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// closed returns the position after the bracket that closes the first of these brackets from a position on.
func (s source) closed(from int, opening, closing byte) int {
	depth := 0
	for at := from; at < len(s.code); at++ {
		switch s.code[at] {
		case opening:
			depth++
		case closing:
			depth--
			if depth <= 0 {
				return at + 1
			}
		}
	}
	return len(s.code)
}

// statementEnd returns the end of the line that holds a position, or of a later one if brackets are still open there.
func (s source) statementEnd(from int) int {
	depth := 0
	for at := from; at < len(s.code); at++ {
		switch s.code[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '\n':
			if depth <= 0 {
				return at
			}
		}
	}
	return len(s.code)
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// dedented returns where the block ends whose first line holds a position.
func (s source) dedented(from int) int {
	indent := indentOf(s.code[lineStart(s.code, from):])
	end := s.statementEnd(from)
	for end < len(s.code) {
		line := s.code[end+1 : lineEnd(s.code, end+1)]
		if strings.TrimSpace(line) != "" && indentOf(line) <= indent && !continuesBlock().MatchString(line) {
			break
		}
		end = s.statementEnd(end + 1)
	}
	return end
}

var continuesBlock = text.Pattern(`^\s*(?:rescue|ensure)\b`)

// annotated returns where the decorators, attributes or annotations begin that stand above a position.
func (s source) annotated(at int) int {
	start, depth := lineStart(s.code, at), 0
	for above := start; above > 0; {
		line := s.code[lineStart(s.code, above-1):above]
		above -= len(line)
		depth += strings.Count(line, ")") + strings.Count(line, "]") - strings.Count(line, "(") - strings.Count(line, "[")
		line = strings.TrimSpace(line)
		switch {
		case depth > 0 || line == "":
		case strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#["):
			start = above
		default:
			return start
		}
	}
	return start
}
