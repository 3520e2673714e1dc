package weakened

import (
	"path"
	"strings"

	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/text"
)

type blockKind int

const (
	helperBlock blockKind = iota
	suiteBlock
	testBlock
)

// block is a function, a class or a call. Its annotations begin at start, and its body at body.
type block struct {
	kind             blockKind
	name             string
	start, body, end int
	// only is for a test or a suite that keeps the file's others from running.
	only bool
}

func (b block) holds(other block) bool { return b.start < other.start && other.end <= b.end }

// outline is a test file with its blocks, in order.
type outline struct {
	*language
	source
	path   string
	blocks []block
	// skips counts what skips the whole file.
	skips int
}

// outlineOf finds a file's blocks. It finds none in a file from which no test runner takes tests.
func outlineOf(name, content string) *outline {
	p := &outline{language: languages[path.Ext(name)], path: name}
	if !mayHaveTests(name) || p.language == &rust && !strings.Contains(content, "test") {
		return p
	}
	p.source = p.blank(content)
	p.findFunctions()
	p.findCalls()
	order.By(p.blocks, func(a, b block) int { return a.start - b.start })
	if p.skipFile != nil {
		p.skips = len(p.skipFile().FindAllString(content[:min(len(content), 8<<10)], -1))
	}
	return p
}

func mayHaveTests(name string) bool {
	l := languages[path.Ext(name)]
	return l != nil && l.testFile().MatchString(name) && (l != &golang || !hiddenFromGo().MatchString(name))
}

var hiddenFromGo = text.Pattern(`(?:^|/)(?:[_.]|testdata/)`)

func firstGroup(s string, match []int) string {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return s[match[i]:match[i+1]]
		}
	}
	return ""
}

func (p *outline) findFunctions() {
	find := func(start pattern, kind blockKind) {
		for _, match := range start().FindAllStringSubmatchIndex(p.code, -1) {
			b := block{kind: kind, name: firstGroup(p.code, match), start: p.annotated(match[0])}
			if p.indented {
				b.body, b.end = p.statementEnd(match[0]), p.dedented(match[0])
			} else {
				b.body = p.bodyStart(match[0])
				b.end = p.closed(b.body, '{', '}')
			}
			// A body may stand on the line of its head.
			if p.indented && strings.TrimSpace(p.code[b.body:b.end]) == "" {
				b.body = match[1]
			}
			if kind == helperBlock && p.isTest != nil && p.isTest().MatchString(strings.TrimSpace(p.code[b.start:b.body])) {
				b.kind = testBlock
			}
			p.blocks = append(p.blocks, b)
		}
	}
	find(p.function, helperBlock)
	if p.suite != nil {
		find(p.suite, suiteBlock)
	}
}

// bodyStart returns the position of the first brace, or semicolon, that is in no parenthesis.
func (p *outline) bodyStart(at int) int {
	for at < len(p.code) && p.code[at] != '{' && p.code[at] != ';' {
		if p.code[at] == '(' {
			at = p.closed(at, '(', ')')
		} else {
			at++
		}
	}
	return at
}

var (
	groupsTests = text.Pattern(`(?i)describe|context|suite|feature|when`)
	focuses     = text.Pattern(`\.only\b|^[fF](?:it|It|describe|Describe|context|Context)`)
	// title matches a call's first argument.
	title = text.Pattern("^[\\s(]*(?:\"((?:[^\"\\\\]|\\\\.)*)\"|'((?:[^'\\\\]|\\\\.)*)'|`([^`]*)`|([\\w:.]+))")
)

func (p *outline) findCalls() {
	if p.call == nil {
		return
	}
	for _, match := range p.call().FindAllStringSubmatchIndex(p.code, -1) {
		function, arguments := firstGroup(p.code, match), match[3]
		b := block{kind: testBlock, start: match[2], body: arguments, only: focuses().MatchString(function)}
		if groupsTests().MatchString(function) {
			b.kind = suiteBlock
		}
		if p.indented {
			b.end = p.dedented(b.start)
		} else {
			b.end = p.closed(arguments, '(', ')')
		}
		// In `it.each(table)(title, …)` the second call is the test.
		if !p.indented && strings.HasPrefix(p.code[b.end:], "(") {
			arguments = b.end
			b.end = p.closed(arguments, '(', ')')
		}
		if name := title().FindStringSubmatchIndex(p.text[arguments:b.end]); name != nil {
			b.name = firstGroup(p.text[arguments:], name)
			b.body = arguments + name[1]
		}
		p.blocks = append(p.blocks, b)
	}
}
