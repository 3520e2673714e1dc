package kinds

import (
	"strings"

	"nightledger.example/ledger/internal/text"
)

// A request comes before or after its pasted material, so only the two ends of a
// long text are read.
const (
	headBytes = 8 << 10
	tailBytes = 1 << 10
	// MostRead is the most bytes of a text that [Of] reads.
	MostRead     = headBytes + tailBytes
	unreadMiddle = "\x00" // the line that stands for the unread middle
)

const (
	// labels head a section or a field of an item and ask for nothing.
	labels = `summary overview tldr tl;dr category label labels tag tags group analysis review test tests
		概要 要点 サマリー まとめ カテゴリ 説明 ラベル`
	// continuations start a line that continues the request.
	continuations = "then also finally afterwards afterward and その後 そのあと それから 最後に さらに あわせて 併せて 終わったら"
	materialWords = "below following this these 以下 下記 次の これら"
)

// A line is a folded line of prose without its markup.
type line struct {
	text       string
	listed     bool // has a list marker
	indented   bool
	title      bool // is bold or a heading
	afterBlank bool
}

// read adds the actions that the text asks for, and skips pasted material.
func (r *request) read(s string) {
	lines := prose(text.Fold(clip(s)))
	if len(lines) == 0 {
		return
	}
	if last := lines[len(lines)-1]; last.afterBlank && last.mentions("above 上記 以上の") && !last.opens(continuations) {
		var closing request
		closing.sentences(last.text)
		if closing.takesMaterial() {
			*r = closing
			return
		}
	}
	pasted := false // the lines from here on are material
	quoted := false // the same, except for list items
	for i, l := range lines {
		body := lines[0].title || l.indented
		pasted = pasted || r.takesMaterial() && l.afterBlank && !body
		switch {
		case r.changes:
			return
		case pasted || quoted && !l.listed:
			if i == len(lines)-1 && l.resumesRequest() {
				r.sentences(l.text)
			}
		case l.text == unreadMiddle:
			r.changes = !r.takesMaterial() // the unread words may ask for anything
		default:
			inline := r.sentences(l.text)
			colon := strings.HasSuffix(l.text, ":")
			steps := l.mentions("steps todo 手順 やること") && i > 0
			pasted = r.takesMaterial() && !steps && (inline || colon || l.mentions("below following 以下 下記") ||
				!body && l.mentions(materialWords))
			quoted = quoted || r.asked() && colon && !steps && l.mentions(materialWords+" この error log output エラー ログ")
		}
	}
}

// resumesRequest reports whether a line that follows material continues the request.
func (l line) resumesRequest() bool {
	if l.opens(continuations) {
		return true
	}
	if l.listed && !l.afterBlank {
		return false
	}
	return l.opens("save write put post commit append send store") && l.mentions("it them summary result results output") ||
		l.opens("save when once after") && l.mentions("save commit") ||
		l.mentions("要約を 要約は 結果を 結果は 要約したら 分類したら") || l.mentions("に保存")
}

// mentions reports whether the line has an English entry of list as a word, or
// a Japanese one anywhere.
func (l line) mentions(list string) bool {
	return anyIn(list, tokens(l.text)) || longest(l.text, list, func(s, entry string) bool {
		return entry[0] >= 0x80 && strings.Contains(s, entry)
	}) != ""
}

// opens is like mentions, for the start of the line.
func (l line) opens(list string) bool {
	first := longest(l.text, list, strings.HasPrefix)
	return first != "" && (first[0] >= 0x80 || first == wordAt(tokens(l.text), 0))
}

// clip replaces the middle of a long text by unreadMiddle, and keeps fences paired.
func clip(s string) string {
	s = strings.TrimSpace(s)
	if len(s) <= MostRead {
		return s
	}
	middle, tail := s[headBytes:len(s)-tailBytes], s[len(s)-tailBytes:]
	fence := strings.Repeat("```\n", strings.Count(middle, "```")%2)
	return s[:headBytes] + "\n" + unreadMiddle + "\n" + fence + "… " + tail
}

// prose drops fenced code, block quotes, tables, override lines and labels.
func prose(s string) []line {
	var lines []line
	fence, blank := "", false
	for raw := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")) {
		t := strings.Trim(raw, " \t\n\ufeff\u200b")
		switch {
		case fence != "":
			if strings.HasPrefix(t, fence) || strings.HasSuffix(t, fence) {
				fence = ""
			}
		case startsWith(t, `~~~ """ `+"```") && strings.Count(t, t[:3]) == 1:
			fence = t[:3]
		case t == "":
			blank = true
		case len(lines) > 0 && startsWith(t, "> |"):
		default:
			l := stripMarkup(t)
			l.indented = raw[0] == ' ' || raw[0] == '\t'
			l.afterBlank = blank
			key, rest, _ := strings.Cut(l.text, ":")
			key = strings.TrimSpace(key)
			if in("workdir agent timeout 作業フォルダ 作業フォルダー 作業ディレクトリ", key) {
				continue
			}
			if in(labels, key) && (l.title || key != l.text) {
				l.text = strings.TrimSpace(rest)
			}
			if l.text != "" {
				lines = append(lines, l)
				blank = false
			}
			if strings.Count(t, "```")%2 == 1 {
				fence = "```"
			}
		}
	}
	return lines
}

// stripMarkup removes list markers, heading marks and emphasis.
func stripMarkup(s string) line {
	l := line{title: startsWith(s, "** __ #")}
	number := strings.TrimLeft(strings.TrimPrefix(s, "("), "0123456789")
	if len(number) < len(strings.TrimPrefix(s, "(")) && startsWith(number, ". )") {
		s = strings.TrimSpace(number[1:])
		l.listed = true
	} else if startsWith(s, "- + ・ • ●") || strings.HasPrefix(s, "* ") {
		s = strings.TrimSpace(strings.TrimLeft(strings.TrimPrefix(s, "* "), "-+・•●"))
		l.listed = true
	}
	l.title = l.title || strings.HasSuffix(s, "**") && strings.HasPrefix(strings.TrimPrefix(s, "[ ] "), "**")
	l.text = strings.Trim(strings.ReplaceAll(s, "*", ""), "#>_ \t")
	return l
}
