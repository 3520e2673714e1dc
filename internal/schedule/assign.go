package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"nightledger.example/ledger/internal/jsonedit"
)

// assignment is one "key=value" of a command line.
type assignment struct {
	key   string
	items []string // as JSON; none to remove the key
	list  bool     // the items go in brackets even if there is one
}

// parseAssignments converts each value to the JSON type of its key. [Parse] validates the
// values later, so one that does not fit its key is written as a string. An unknown key
// can only be removed, and only if the object present has it.
func parseAssignments(values, known []string, present *jsonedit.Node) ([]assignment, error) {
	var all []assignment
	for _, typed := range values {
		i := strings.IndexAny(typed, "=＝")
		if i < 0 {
			return nil, fmt.Errorf("%s is not KEY=VALUE; write it like time=03:00", quote(typed))
		}
		_, size := utf8.DecodeRuneInString(typed[i:])
		a := assignment{key: keyName(typed[:i])}
		value := jsonedit.Trim(typed[i+size:])
		if !slices.Contains(known, a.key) && (value != "" || find(present, a.key) == nil) {
			return nil, errors.New(unknownKey(typed[:i], known))
		}
		if slices.ContainsFunc(all, func(b assignment) bool { return b.key == a.key }) {
			return nil, fmt.Errorf("%q is given twice; give it once, with commas between several values", a.key)
		}
		if value != "" {
			if err := a.read(value); err != nil {
				return nil, err
			}
		}
		all = append(all, a)
	}
	return all, nil
}

func (a *assignment) read(value string) error {
	words := []string{value}
	switch a.key {
	case "command":
		var ok bool
		words, ok = jsonWords(value)
		if !ok {
			return fmt.Errorf(`command %s is not a JSON list of words; write command=["git","pull"], quoted so that your shell keeps the double quotes`, quote(value))
		}
		a.list = true
	case "time", "weekday", "months":
		var ok bool
		words, ok = jsonWords(value)
		if !ok {
			// cmd and Windows PowerShell strip the quotes from inside a list.
			words = splitWords(strings.Map(func(r rune) rune {
				if strings.ContainsRune(`[]"'`, r) {
					return -1
				}
				return r
			}, value))
		}
		a.list = len(words) > 1 || a.key == "months" || strings.HasPrefix(value, "[")
	}
	if len(words) == 0 {
		return fmt.Errorf("%s is given an empty list; give it a value, or write %s= to remove it", a.key, a.key)
	}
	for _, word := range words {
		a.items = append(a.items, typedJSON(a.key, word))
	}
	return nil
}

// jsonWords reads a JSON list of strings and numbers.
func jsonWords(value string) (words []string, ok bool) {
	root, err := jsonedit.Parse(value, limits)
	if err != nil || root.Kind != jsonedit.List {
		return nil, false
	}
	for _, item := range root.Items {
		if !isScalar(item) {
			return nil, false
		}
		words = append(words, item.Text)
	}
	return words, true
}

func typedJSON(key, word string) string {
	switch key {
	case "enabled":
		if value, ok := parseBool(word); ok {
			return strconv.FormatBool(value)
		}
	case "day", "months", "every_minutes", "max_budget_usd", "timeout_minutes", "catch_up_minutes", "retries":
		if n, ok := parseNumber(fold(word)); ok {
			return formatNumber(n)
		}
	case "time":
		if t, err := parseTime(word); err == nil {
			word = t.String()
		}
	case "freq":
		if freq := parseFreq(word); freq != "" {
			word = freq
		}
	}
	return jsonedit.Quote(word)
}

// value renders the assigned value in a style.
func (a assignment) value(style jsonedit.Style) jsonedit.Render {
	if a.list {
		return style.List(a.items)
	}
	return jsonedit.Verbatim(a.items[0])
}

// word returns the text of a value that is one string.
func (a assignment) word() string {
	words, _ := jsonWords("[" + strings.Join(a.items, ",") + "]")
	return strings.Join(words, ",")
}
