package jsonedit

import (
	"errors"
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
	Message error
}

func (e *SyntaxError) Error() string { return e.In(text.English) }

// In returns the error's text in a language.
func (e *SyntaxError) In(lang text.Lang) string {
	return lang.F("line %d: %v", "%d行目: %v", e.Line, e.Message)
}

// Limits bound the stack and the memory that a text can take.
type Limits struct {
	Depth, Values int
	// DepthFix and ValuesFix end the error of a text that is over that limit.
	DepthFix, ValuesFix error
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
		return nil, p.unexpected(text.F("the end of the file", "ファイルの終わり"), text.F("remove it, or the bracket that closes too early", "それを削除するか、早く閉じすぎているかっこを削除してください"))
	}
	return root, nil
}

func (p *parser) value(depth int) (*Node, error) {
	n := &Node{span: span{start: p.at}, head: span{p.at, p.at}, Line: p.currentLine()}
	p.values++
	var err error
	switch {
	case depth > p.limits.Depth:
		err = p.fail(text.F("brackets are nested over %d deep; %s", "かっこの入れ子が %d 段を超えています。%s", p.limits.Depth, p.limits.DepthFix))
	case p.values > p.limits.Values:
		err = p.fail(text.F("the file holds too much; %s", "ファイルの内容が多すぎます。%s", p.limits.ValuesFix))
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
			return p.fail(text.F("the file ends inside the bracket opened on line %d; add the missing %s",
				"%d行目で開いたかっこの中でファイルが終わっています。足りない %s を追加してください", n.Line, closer))
		case p.sees("}") || p.sees("]"):
			return p.unexpected(errors.New(closer), text.F("close the bracket opened on line %d first", "先に、%d行目で開いたかっこを閉じてください", n.Line))
		case last != nil && last.comma.end == 0:
			return p.unexpected(text.F("a comma or %s", "カンマか %s", closer), text.F("put a comma after the value before it", "直前の値の後にカンマを入れてください"))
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
		return nil, p.unexpected(text.F("a key", "キー"), text.F("close the object before it with }", "その前のオブジェクトを } で閉じてください"))
	} else if !p.sees(`"`) {
		return nil, p.unexpected(text.F("a key", "キー"), text.F(`put each key in plain double quotes, as in "id"`, `キーは "id" のように半角の二重引用符で囲んでください`))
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
		return nil, p.unexpected(text.F("a colon", "コロン"), text.F("put a colon between the key and its value", "キーと値の間にコロンを入れてください"))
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
		return p.unexpected(text.F("a value", "値"), text.F(`put text in plain double quotes, as in "03:00"`, `文字列は "03:00" のように半角の二重引用符で囲んでください`))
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

func (p *parser) fail(message error) error { return &SyntaxError{p.currentLine(), message} }

// unexpected reports what comes next by its kind and column, and does not quote it: a
// token may be a piece of a secret, which the caller could not mask.
func (p *parser) unexpected(wanted, fix error) error {
	switch {
	case p.at == len(p.text):
		return p.fail(text.F("the file ends where %s should be; write the rest of it",
			"「%s」が必要な位置でファイルが終わっています。続きを書いてください", wanted))
	case p.sees("/*"):
		return p.fail(text.F("a comment is never closed; end it with */", "コメントが閉じられていません。*/ で閉じてください"))
	case p.sees("#"):
		fix = text.F("begin a comment with //", "コメントは // で始めてください")
	case p.sees("```"):
		fix = text.F("remove the Markdown fence", "Markdown のコードフェンスを削除してください")
	case p.sees("<<<<<<<"):
		fix = text.F("resolve the merge conflict", "マージの競合を解消してください")
	case p.sees(","):
		fix = text.F("remove the extra comma, or put in what is missing", "余分なカンマを削除するか、抜けている値を入れてください")
	}
	next, _ := utf8.DecodeRuneInString(p.text[p.at:])
	found := errors.New(strconv.Quote(string(next)))
	if next == '"' {
		found = text.F("a string", "文字列")
	} else if unicode.IsLetter(next) || unicode.IsDigit(next) {
		found = text.F("unquoted text", "引用符のない文字列")
	}
	before := p.text[strings.LastIndexAny(p.text[:p.at], "\r\n")+1 : p.at]
	column := 1 + utf8.RuneCountInString(strings.TrimPrefix(before, "\ufeff"))
	return p.fail(text.F("found %s in column %d, where %s should be; %s",
		"%[2]d文字目には「%[3]s」が必要ですが、%[1]sがあります。%[4]s", found, column, wanted, fix))
}
