package schedule

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"nightledger.example/ledger/internal/jsonedit"
	"nightledger.example/ledger/internal/text"
)

// bounds are the numbers that a key takes.
type bounds struct {
	least, most float64
	whole       bool
}

var (
	budgetRange  = bounds{0.001, 100000, false}
	timeoutRange = bounds{0.001, 31 * minutesPerDay, false}
	catchUpRange = bounds{0, 366 * minutesPerDay, false}
	retriesRange = bounds{0, 100, true}
	everyRange   = bounds{30, minutesPerDay, true}
	dayRange     = bounds{1, lastDay, true}
	monthRange   = bounds{1, 12, true}
)

// read returns the number in a folded word, if it is within bounds.
func (b bounds) read(word string) (float64, bool) {
	n, ok := parseNumber(word)
	return n, ok && n >= b.least && n <= b.most && (!b.whole || n == math.Trunc(n))
}

// parseNumber reads a decimal number, and none of Go's other forms.
func parseNumber(s string) (float64, bool) {
	if strings.Trim(s, "0123456789.+-e") != "" || strings.ContainsAny(s, "x_") {
		return 0, false
	}
	n, err := strconv.ParseFloat(s, 64)
	return n, err == nil
}

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func minutes(n float64) time.Duration { return time.Duration(math.Round(n * float64(time.Minute))) }

// describe shows a value in an error.
func describe(n *jsonedit.Node) error {
	switch n.Kind {
	case jsonedit.String:
		return quote(n.Text)
	case jsonedit.Literal:
		quoted := quote(n.Text)
		return text.Either(strings.Trim(quoted.In(text.English), `"`), strings.Trim(quoted.In(text.Japanese), `"`))
	case jsonedit.List:
		return text.F("a list", "リスト")
	case jsonedit.Object:
		return text.F("an object", "オブジェクト")
	}
	return errors.New("null")
}

func isScalar(n *jsonedit.Node) bool { return n.Kind == jsonedit.String || n.Kind == jsonedit.Literal }

func hasText(n *jsonedit.Node) bool { return n != nil && jsonedit.Trim(n.Text) != "" }

// checkKind checks the kind of a value. A number is accepted for a string, and a string for a
// number, but true and false are not text.
func (r *reader) checkKind(n *jsonedit.Node, want jsonedit.Kind) bool {
	if n.Kind == want || want == jsonedit.String && n.Kind == jsonedit.Literal && n.Text != "true" && n.Text != "false" {
		return true
	}
	r.wrongType(n, n.Key)
	return false
}

func (r *reader) wrongType(n *jsonedit.Node, key string) {
	r.fail(n, text.F("%q cannot take %s; write it like %q: %s", "%q の値を %s にはできません。%q: %s のように書いてください", key, describe(n), key, example(key)))
}

// text returns "" for a value that is missing or wrong.
func (r *reader) text(n *jsonedit.Node) string {
	isText := n != nil && r.checkKind(n, jsonedit.String)
	if !isText {
		return ""
	}
	return jsonedit.Trim(n.Text)
}

func (r *reader) number(n *jsonedit.Node, b bounds) float64 {
	value, ok := b.read(fold(n.Text))
	if !ok {
		sort := text.F("a number", "数")
		if b.whole {
			sort = text.F("a whole number", "整数")
		}
		r.fail(n, text.F("%q cannot be %s; write %s from %s to %s",
			"%[1]q の値を %[2]s にはできません。%[4]s から %[5]s の%[3]sを書いてください", n.Key, describe(n), sort, formatNumber(b.least), formatNumber(b.most)))
	}
	return value
}

func parseBool(s string) (value, ok bool) {
	switch fold(s) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0":
		return false, true
	}
	return false, false
}

func (r *reader) boolean(n *jsonedit.Node) bool {
	value, ok := parseBool(n.Text)
	if !ok {
		r.fail(n, text.F("%q cannot be %s; write true or false", "%q の値を %s にはできません。true か false と書いてください", n.Key, describe(n)))
	}
	return value
}

// path reports control characters in a path. "C:\temp\new" is valid JSON with a tab and a line end.
func (r *reader) path(n *jsonedit.Node, path string) string {
	if strings.ContainsFunc(n.Text, unicode.IsControl) {
		r.fail(n, text.F("the path %s holds a control character; %s", "パス %s に制御文字があります。%s", quote(n.Text), jsonedit.BackslashFix))
	}
	return path
}

func (r *reader) command(n *jsonedit.Node) []string {
	switch {
	case n == nil:
		return nil
	case n.Kind == jsonedit.String:
		r.fail(n, text.F(`"command" is one string, and no shell splits it; write a list of words, such as %s`,
			`"command" が1つの文字列になっていますが、シェルは通さないため分割されません。%s のように語のリストで書いてください`, example("command")))
		return nil
	case n.Kind != jsonedit.List:
		r.wrongType(n, n.Key)
		return nil
	case len(n.Items) == 0 || isScalar(n.Items[0]) && !hasText(n.Items[0]):
		r.fail(n, text.F(`"command" names no program; write it like %s, or remove it to run the prompt`,
			`"command" にプログラムがありません。%s のように書くか、プロンプトを実行するなら削除してください`, example("command")))
		return nil
	}
	words := make([]string, len(n.Items))
	for i, item := range n.Items {
		word := item.Text
		onDrive := len(word) > 2 && word[1] == ':' && unicode.IsLetter(rune(word[0])) && word[2] != ' '
		switch {
		case !isScalar(item):
			r.wrongType(item, n.Key)
		case i == 0 || onDrive:
			word = r.path(item, word)
		case strings.ContainsRune(word, 0):
			r.fail(item, text.F("the word %s holds a NUL, which no program can be given; remove it",
				"%s に、プログラムには渡せない NUL があります。削除してください", quote(word)))
		}
		words[i] = word
	}
	return words
}

// splitWords cuts "mon, fri" or "月・金" into its words.
func splitWords(s string) []string {
	var words []string
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(",，、､・･", r) }) {
		word = jsonedit.Trim(word)
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

// eachWord visits the words of a key that takes one or several.
func (r *reader) eachWord(n *jsonedit.Node, visit func(at *jsonedit.Node, word string)) {
	items := []*jsonedit.Node{n}
	if n.Kind == jsonedit.List {
		items = n.Items
	}
	if len(items) == 0 {
		r.fail(n, text.F("%q is an empty list; write it like %q: %s", "%q が空のリストです。%q: %s のように書いてください", n.Key, n.Key, example(n.Key)))
	}
	for _, item := range items {
		words := splitWords(item.Text)
		before := len(r.mistakes)
		if len(words) == 0 && !r.atLimit() {
			r.wrongType(item, n.Key)
		}
		for _, word := range words {
			// An error quotes the whole item, so one error for an item is enough.
			if !r.atLimit() && len(r.mistakes) == before {
				visit(item, word)
			}
		}
	}
}
