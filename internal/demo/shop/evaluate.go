package shop

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"nightledger.example/ledger/internal/text"
)

var token = text.Pattern(`\w+|//|[<>=!]=|\S`)

// levels are the binary operators, loosest first.
var levels = [][]string{{"==", "!=", "<", "<=", ">", ">="}, {"+", "-"}, {"*", "//"}}

// evaluation computes one Python expression over integers: arithmetic, comparisons, calls, and
// `A if B else C`, of which it computes both sides. False is 0, and true is 1.
type evaluation struct {
	defined   map[string]*function
	variables map[string]int
	// callers are the functions that are being computed.
	callers []*function
	tokens  []string
	// compared is the last comparison with its values, or else the expression.
	compared string
	err      error
}

func (e *evaluation) evaluate(expression string) int {
	e.tokens, e.compared = token().FindAllString(expression, -1), expression
	value := e.conditional()
	e.expect("")
	return value
}

func (e *evaluation) fail(err error) {
	e.err, e.tokens = cmp.Or(e.err, err), nil
}

// peek returns the next token, or "" at the end.
func (e *evaluation) peek() string {
	if len(e.tokens) == 0 {
		return ""
	}
	return e.tokens[0]
}

func (e *evaluation) next() string {
	next := e.peek()
	e.tokens = e.tokens[min(1, len(e.tokens)):]
	return next
}

func (e *evaluation) expect(want string) {
	got := e.next()
	if got != want {
		e.fail(fmt.Errorf("SyntaxError: the demo cannot read %q here", got))
	}
}

func (e *evaluation) conditional() int {
	value := e.binary(0)
	if e.peek() != "if" {
		return value
	}
	e.next()
	condition := e.binary(0)
	e.expect("else")
	otherwise := e.conditional()
	if condition == 0 {
		return otherwise
	}
	return value
}

func (e *evaluation) binary(level int) int {
	if level == len(levels) {
		return e.operand()
	}
	value := e.binary(level + 1)
	for slices.Contains(levels[level], e.peek()) {
		operator := e.next()
		value = e.apply(value, operator, e.binary(level+1))
		// Python chains comparisons. The caller refuses a second one.
		if level == 0 {
			break
		}
	}
	return value
}

func (e *evaluation) apply(a int, operator string, b int) int {
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "//":
		if b == 0 {
			e.fail(errors.New("ZeroDivisionError"))
			return 0
		}
		// Python rounds down, and Go towards zero.
		return (a - (a%b+b)%b) / b
	}
	e.compared = fmt.Sprint(a, " ", operator, " ", b)
	if map[string]bool{"==": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[operator] {
		return 1
	}
	return 0
}

func (e *evaluation) operand() int {
	word := e.next()
	if number, err := strconv.Atoi(word); err == nil {
		return number
	}
	value, isVariable := e.variables[word]
	switch {
	case isVariable:
	case word == "-":
		value = -e.operand()
	case word == "(":
		value = e.conditional()
		e.expect(")")
	case e.defined[word] != nil:
		value = e.call(e.defined[word])
	default:
		e.fail(fmt.Errorf("NameError: %q is not defined", word))
	}
	return value
}

func (e *evaluation) call(f *function) int {
	inner := evaluation{defined: e.defined, variables: map[string]int{}, callers: append(slices.Clip(e.callers), f)}
	e.expect("(")
	for i, name := range f.parameters {
		if i > 0 {
			e.expect(",")
		}
		inner.variables[name] = e.conditional()
	}
	e.expect(")")
	if len(f.body) == 0 || f.body[0].keyword != "return" || slices.Contains(e.callers, f) {
		e.fail(fmt.Errorf("the demo cannot call %s; make it one return, without recursion", f.name))
		return 0
	}
	value := inner.evaluate(f.body[0].expression)
	if inner.err != nil {
		e.fail(inner.err)
	}
	return value
}
