package text

import (
	"fmt"
	"strings"
	"time"
)

// Lang is a language of ledger's messages.
type Lang string

// The languages.
const (
	English  Lang = "en"
	Japanese Lang = "ja"
)

// ParseLang reads a language or a locale: "ja", "JA", "ja_JP.UTF-8", "en-US".
func ParseLang(s string) (Lang, bool) {
	s = Fold(strings.TrimSpace(s))
	if i := strings.IndexAny(s, "_-."); i >= 0 {
		s = s[:i]
	}
	switch s {
	case "ja", "japanese", "日本語":
		return Japanese, true
	case "en", "english":
		return English, true
	}
	return English, false
}

// F formats the English or the Japanese text. The two stand side by side in
// the source so that neither is forgotten; a test checks that they take the same
// arguments.
func (l Lang) F(english, japanese string, args ...any) string {
	format := english
	if l == Japanese {
		format, args = japanese, l.translate(args)
	}
	return fmt.Sprintf(Respell(format), args...)
}

// Duration formats d with two units at most: "2h05m", "35m", "4s".
func (l Lang) Duration(d time.Duration) string {
	s := int(max(0, d.Round(time.Second)) / time.Second)
	switch {
	case s >= 3600:
		return l.F("%dh%02dm", "%d時間%02d分", s/3600, s/60%60)
	case s >= 60 && s%60 == 0:
		return l.F("%dm", "%d分", s/60)
	case s >= 60:
		return l.F("%dm%02ds", "%d分%02d秒", s/60, s%60)
	}
	return l.F("%ds", "%d秒", s)
}

// Count formats a number of things: "1 item", "3 items", "3件".
func (l Lang) Count(n int, noun string) string {
	switch {
	case l == Japanese:
		return fmt.Sprintf("%d件", n)
	case n == 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
