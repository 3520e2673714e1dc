package schedule

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"nightledger.example/ledger/internal/jsonedit"
	"nightledger.example/ledger/internal/text"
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
			return nil, text.F("%s is not KEY=VALUE; write it like time=03:00",
				"%s は KEY=VALUE の形ではありません。time=03:00 のように書いてください", quote(typed))
		}
		_, size := utf8.DecodeRuneInString(typed[i:])
		a := assignment{key: keyName(typed[:i])}
		value := jsonedit.Trim(typed[i+size:])
		if !slices.Contains(known, a.key) && (value != "" || find(present, a.key) == nil) {
			return nil, unknownKey(typed[:i], known)
		}
		if slices.ContainsFunc(all, func(b assignment) bool { return b.key == a.key }) {
			return nil, text.F("%q is given twice; give it once, with commas between several values",
				"%q が2回指定されています。1回にまとめ、複数の値はカンマで区切ってください", a.key)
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
			return text.F(`command %s is not a JSON list of words; write command=["git","pull"], quoted so that your shell keeps the double quotes`,
				`command の %s は JSON のリストではありません。command=["git","pull"] のように書き、二重引用符がシェルに消されないよう全体を引用符で囲んでください`, quote(value))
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
		return text.F("%s is given an empty list; give it a value, or write %s= to remove it",
			"%s が空のリストです。値を指定するか、削除するなら %s= と書いてください", a.key, a.key)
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
