package todo

import (
	"slices"
	"strings"
	"unicode/utf8"

	"nightledger.example/ledger/internal/text"
)

// title is an item's first line, as a person reads it.
type title struct {
	text string
	// struck is the words of a leading strike-through.
	struck string
	done   bool
	// setAside is true for the box "[-]".
	setAside bool
	folded   string
}

const doneRemark = `[(（\[［【](?:(?i:done|completed)|完了(?:済み?)?|(?:対応)?済み?)[)）\]］】]`

// longestMark is more bytes than any done mark has.
const longestMark = 32

var (
	doneMarks = []string{"[x]", "[X]", "［x］", "[ｘ]", "✅\ufe0f", "✅", "☑\ufe0f", "☑", "✔\ufe0f", "✔"}
	// A word in brackets is a mark too, unless it is the subject of the sentence: 【完了】ボタンを直す.
	doneFirst = text.Pattern(`^` + doneRemark + `\s*`)
	doneLast  = text.Pattern(`(?:` + doneRemark + `|✅\x{fe0f}?\s*(?:(?i:done|completed?)|完了(?:済み?)?))$`)
	aboutMark = text.Pattern(`^(?:[をのがにとはへ(]|ボタン|タブ|ラベル|(?i:button|tab|label|column)\b)`)
)

func readTitle(first string) (t title) {
	s := trim(stripEmphasis(stripCode(first)))
	for _, box := range openBoxes {
		if rest, ok := strings.CutPrefix(s, box); ok {
			// Kiro marks an optional task with a star after its box.
			s = trim(strings.TrimPrefix(strings.TrimPrefix(rest, "* "), `\* `))
		}
	}
	if boxOf(s) == dashBox {
		s = trim(strings.TrimPrefix(s, "[-]"))
		t.setAside = true
	}
	for _, mark := range doneMarks {
		// "[x](url)" is a link.
		if rest, ok := strings.CutPrefix(s, mark); ok && !strings.HasPrefix(rest, "(http") {
			s = trim(rest)
			t.done = true
		}
		// "items[x]" is code.
		if rest, ok := strings.CutSuffix(s, mark); ok && (mark[0] != '[' || strings.TrimRightFunc(rest, asciiWord) == rest) {
			s = trim(rest)
			t.done = true
		}
	}
	if strings.ContainsAny(s, ")）]］】✅") {
		if mark := doneFirst().FindString(s); mark != "" && !aboutMark().MatchString(s[len(mark):]) {
			s = s[len(mark):]
			t.done = true
		}
		mark := doneLast().FindString(lastBytes(s, longestMark))
		rest := strings.TrimSuffix(s, mark)
		// "close(done)" is code.
		if mark != "" && (mark[0] >= utf8.RuneSelf || strings.TrimRightFunc(rest, asciiWord) == rest) {
			s = trim(rest)
			t.done = true
		}
	}
	if rest, ok := strings.CutPrefix(s, "~~"); ok {
		if struck, after, closes := strings.Cut(rest, "~~"); closes {
			s = struck + after
			t.struck = unprotect.Replace(struck)
			t.done = true
		}
	}
	t.text = trim(unprotect.Replace(s))
	t.folded = text.Fold(t.text)
	return t
}

// isPlaceholder reports whether folded text only says that there is nothing.
func isPlaceholder(folded string) bool {
	return slices.Contains([]string{"", "none", "n/a", "nothing", "なし", "特になし", "無し", "特に無し"}, strings.Trim(folded, "()[]【】「」.。 "))
}

// key is what two mentions of one task have in common.
func (t title) key() string {
	s := t.folded
	if t.struck != "" {
		s = text.Fold(t.struck)
	}
	// A task that was marked as waiting above must not run from an older block.
	if t.mayWait() {
		s = withoutRemarks(s)
	}
	return strings.TrimRight(strings.Join(strings.Fields(strings.TrimLeft(s, "⛔\ufe0f")), ""), ".。")
}
