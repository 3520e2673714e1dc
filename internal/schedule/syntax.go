package schedule

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"nightledger.example/ledger/internal/text"
)

// These bound the stack and the memory that any file can take.
const (
	maxDepth  = 20
	maxValues = 100 * maxTasks
)

type kind uint8

const (
	null    kind = iota
	literal      // a number, true or false
	quoted
	list
	object
)

// span is a stretch of the text.
type span struct{ start, end int }

// node is a JSON value and where it was typed.
type node struct {
	span
	kind  kind
	line  int     // of the key, if it has one
	text  string  // of a literal or a string
	items []*node // of a list or an object
	key   string  // in an object, as typed
	head  span    // the key; in a list, an empty span at the value's start
	comma span    // the comma after it, or zero
}

// mistake is one thing wrong with a file, with its cure.
type mistake struct {
	line int
	what string
}

func (m *mistake) Error() string { return fmt.Sprintf("line %d: %s", m.line, m.what) }

// parser reads JSON as people type it: with comments, trailing commas, any kind of
// space, and the full-width digits, colons and commas of a Japanese keyboard.
type parser struct {
	text         string
	at           int
	line, lineAt int // lineAt is on line
	values       int
}

func parseJSON(s string) (*node, *mistake) {
	p := parser{text: s, line: 1}
	if p.skip(); p.at == len(s) {
		return nil, &mistake{1, `the file is empty; write {"tasks": []} for a schedule with no tasks`}
	}
	root, bad := p.value(0)
	if bad != nil {
		return nil, bad
	}
	// DOS tools end a file with Ctrl-Z.
	if p.skip(); strings.TrimRight(s[p.at:], "\x1a") != "" {
		return nil, p.unexpected("the end of the file", "remove it, or the bracket that closes too early")
	}
	return root, nil
}

func (p *parser) value(depth int) (*node, *mistake) {
	n := &node{span: span{start: p.at}, head: span{p.at, p.at}, line: p.currentLine()}
	var bad *mistake
	switch p.values++; {
	case depth > maxDepth:
		bad = p.fail("brackets are nested over %d deep; a task holds only words, numbers and plain lists", maxDepth)
	case p.values > maxValues:
		bad = p.fail("the file holds too much; keep it to %d tasks", maxTasks)
	case p.take("{"):
		n.kind, bad = object, p.items(n, "}", depth)
	case p.take("["):
		n.kind, bad = list, p.items(n, "]", depth)
	case p.sees(`"`):
		n.kind = quoted
		n.text, bad = p.string()
	default:
		bad = p.literal(n)
	}
	n.end = p.at
	return n, bad
}

func (p *parser) items(n *node, closer string, depth int) *mistake {
	for p.skip(); !p.take(closer); p.skip() {
		last := n.last()
		switch {
		case p.at == len(p.text):
			return p.fail("the file ends inside the bracket opened on line %d; add the missing %s", n.line, closer)
		case p.sees("}") || p.sees("]"):
			return p.unexpected(closer, fmt.Sprintf("close the bracket opened on line %d first", n.line))
		case last != nil && last.comma.end == 0:
			return p.unexpected("a comma or "+closer, "put a comma after the value before it")
		}
		read := p.value
		if closer == "}" {
			read = p.member
		}
		item, bad := read(depth + 1)
		if bad != nil {
			return bad
		}
		p.skip()
		if at := p.at; p.take(",") || p.take("，") || p.take("、") {
			item.comma = span{at, p.at}
		}
		n.items = append(n.items, item)
	}
	return nil
}

func (p *parser) member(depth int) (*node, *mistake) {
	if p.sees("{") {
		return nil, p.unexpected("a key", "close the task before it with }")
	} else if !p.sees(`"`) {
		return nil, p.unexpected("a key", `put each key in plain double quotes, as in "id"`)
	}
	start, line := p.at, p.currentLine()
	key, bad := p.string()
	if bad != nil {
		return nil, bad
	}
	head := span{start, p.at}
	if p.skip(); !p.take(":") && !p.take("：") {
		return nil, p.unexpected("a colon", "put a colon between the key and its value")
	}
	p.skip()
	n, bad := p.value(depth)
	n.key, n.head, n.line = key, head, line
	return n, bad
}

func (p *parser) literal(n *node) *mistake {
	word := p.word()
	folded := text.Fold(word)
	if _, isNumber := parseNumber(folded); !isNumber && folded != "true" && folded != "false" && folded != "null" {
		return p.unexpected("a value", `put text in plain double quotes, as in "03:00"`)
	}
	if p.at += len(word); folded != "null" {
		n.kind, n.text = literal, folded
	}
	return nil
}

// word returns what comes next, up to a space or punctuation.
func (p *parser) word() string {
	rest := p.text[p.at:]
	for i, r := range rest {
		if isSpace(r) || strings.ContainsRune(`,，、{}[]"/`, r) {
			return rest[:i]
		}
	}
	return rest
}

func (p *parser) sees(s string) bool { return strings.HasPrefix(p.text[p.at:], s) }

func (p *parser) take(s string) bool {
	seen := p.sees(s)
	if seen {
		p.at += len(s)
	}
	return seen
}

func (p *parser) currentLine() int {
	for ; p.lineAt < p.at; p.lineAt++ {
		if c := p.text[p.lineAt]; c == '\n' || c == '\r' && !strings.HasPrefix(p.text[p.lineAt:], "\r\n") {
			p.line++
		}
	}
	return p.line
}

func (p *parser) fail(format string, args ...any) *mistake {
	return &mistake{p.currentLine(), fmt.Sprintf(format, args...)}
}

// unexpected reports what comes next by its kind and column, and does not quote it: a
// token may be a piece of a secret, which the caller could not mask.
func (p *parser) unexpected(wanted, cure string) *mistake {
	switch {
	case p.at == len(p.text):
		return p.fail("the file ends where %s should be; write the rest of it", wanted)
	case p.sees("/*"):
		return p.fail("a comment is never closed; end it with */")
	case p.sees("#"):
		cure = "begin a comment with //"
	case p.sees("```"):
		cure = "remove the Markdown fence"
	case p.sees("<<<<<<<"):
		cure = "resolve the merge conflict"
	case p.sees(","):
		cure = "remove the extra comma, or put in what is missing"
	}
	next, _ := utf8.DecodeRuneInString(p.text[p.at:])
	found := strconv.Quote(string(next))
	if next == '"' {
		found = "a string"
	} else if unicode.IsLetter(next) || unicode.IsDigit(next) {
		found = "unquoted text"
	}
	before := p.text[strings.LastIndexAny(p.text[:p.at], "\r\n")+1 : p.at]
	column := 1 + utf8.RuneCountInString(strings.TrimPrefix(before, "\ufeff"))
	return p.fail("found %s in column %d, where %s should be; %s", found, column, wanted, cure)
}

func (n *node) last() *node {
	if len(n.items) == 0 {
		return nil
	}
	return n.items[len(n.items)-1]
}
