package jsonedit

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"nightledger.example/ledger/internal/text"
)

// ErrEmpty is the error of a text with nothing but spaces and comments.
var ErrEmpty = errors.New("the file is empty")

// SyntaxError says what is wrong on a line, and how to fix it.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Limits bound the stack and the memory that a text can take.
type Limits struct {
	Depth, Values int
	// DepthFix and ValuesFix end the error of a text that is over that limit.
	DepthFix, ValuesFix string
}

// parser reads JSON as people type it: with comments, trailing commas, any kind of
// space, and the full-width digits, colons and commas of a Japanese keyboard.
type parser struct {
	text         string
	at           int
	line, lineAt int // lineAt is on line
	values       int
	limits       Limits
}

// Parse reads a JSON value. It returns [ErrEmpty] or a [*SyntaxError].
func Parse(source string, limits Limits) (*Node, error) {
	p := parser{text: source, line: 1, limits: limits}
	p.skip()
	if p.at == len(source) {
		return nil, ErrEmpty
	}
	root, err := p.value(0)
	if err != nil {
		return nil, err
	}
	p.skip()
	// DOS tools end a file with Ctrl-Z.
	if strings.TrimRight(source[p.at:], "\x1a") != "" {
		return nil, p.unexpected("the end of the file", "remove it, or the bracket that closes too early")
	}
	return root, nil
}

func (p *parser) value(depth int) (*Node, error) {
	n := &Node{span: span{start: p.at}, head: span{p.at, p.at}, Line: p.currentLine()}
	p.values++
	var err error
	switch {
	case depth > p.limits.Depth:
		err = p.fail("brackets are nested over %d deep; %s", p.limits.Depth, p.limits.DepthFix)
	case p.values > p.limits.Values:
		err = p.fail("the file holds too much; %s", p.limits.ValuesFix)
	case p.sees("{"):
		n.Kind = Object
		err = p.items(n, "}", depth)
	case p.sees("["):
		n.Kind = List
		err = p.items(n, "]", depth)
	case p.sees(`"`):
		n.Kind = String
		n.Text, err = p.string()
	default:
		err = p.literal(n)
	}
	n.end = p.at
	return n, err
}

// items reads a list or an object, from its opening bracket.
func (p *parser) items(n *Node, closer string, depth int) error {
	p.at++
	p.skip()
	for !p.sees(closer) {
		last := n.last()
		switch {
		case p.at == len(p.text):
			return p.fail("the file ends inside the bracket opened on line %d; add the missing %s", n.Line, closer)
		case p.sees("}") || p.sees("]"):
			return p.unexpected(closer, fmt.Sprintf("close the bracket opened on line %d first", n.Line))
		case last != nil && last.comma.end == 0:
			return p.unexpected("a comma or "+closer, "put a comma after the value before it")
		}
		read := p.value
		if closer == "}" {
			read = p.member
		}
		item, err := read(depth + 1)
		if err != nil {
			return err
		}
		p.skip()
		start := p.at
		hasComma := p.take(",", "，", "、")
		if hasComma {
			item.comma = span{start, p.at}
		}
		n.Items = append(n.Items, item)
		p.skip()
	}
	p.at++
	return nil
}

func (p *parser) member(depth int) (*Node, error) {
	if p.sees("{") {
		return nil, p.unexpected("a key", "close the object before it with }")
	} else if !p.sees(`"`) {
		return nil, p.unexpected("a key", `put each key in plain double quotes, as in "id"`)
	}
	start, line := p.at, p.currentLine()
	key, err := p.string()
	if err != nil {
		return nil, err
	}
	head := span{start, p.at}
	p.skip()
	hasColon := p.take(":", "：")
	if !hasColon {
		return nil, p.unexpected("a colon", "put a colon between the key and its value")
	}
	p.skip()
	n, err := p.value(depth)
	n.Key = key
	n.head = head
	n.Line = line
	return n, err
}

func (p *parser) literal(n *Node) error {
	word := p.word()
	folded := text.Fold(word)
	if !isNumber(folded) && folded != "true" && folded != "false" && folded != "null" {
		return p.unexpected("a value", `put text in plain double quotes, as in "03:00"`)
	}
	p.at += len(word)
	if folded != "null" {
		n.Kind = Literal
		n.Text = folded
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

// take passes the first of the choices that comes next, and reports whether one did.
func (p *parser) take(choices ...string) bool {
	for _, choice := range choices {
		if p.sees(choice) {
			p.at += len(choice)
			return true
		}
	}
	return false
}

func (p *parser) currentLine() int {
	for ; p.lineAt < p.at; p.lineAt++ {
		if c := p.text[p.lineAt]; c == '\n' || c == '\r' && !strings.HasPrefix(p.text[p.lineAt:], "\r\n") {
			p.line++
		}
	}
	return p.line
}

func (p *parser) fail(format string, args ...any) error {
	return &SyntaxError{p.currentLine(), fmt.Sprintf(format, args...)}
}

// unexpected reports what comes next by its kind and column, and does not quote it: a
// token may be a piece of a secret, which the caller could not mask.
func (p *parser) unexpected(wanted, fix string) error {
	switch {
	case p.at == len(p.text):
		return p.fail("the file ends where %s should be; write the rest of it", wanted)
	case p.sees("/*"):
		return p.fail("a comment is never closed; end it with */")
	case p.sees("#"):
		fix = "begin a comment with //"
	case p.sees("```"):
		fix = "remove the Markdown fence"
	case p.sees("<<<<<<<"):
		fix = "resolve the merge conflict"
	case p.sees(","):
		fix = "remove the extra comma, or put in what is missing"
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
	return p.fail("found %s in column %d, where %s should be; %s", found, column, wanted, fix)
}
