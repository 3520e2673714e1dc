// Package page renders nights as HTML: the standalone report, and the pages of `ledger web`. It
// only displays what the projectors found.
//
// All text goes through html/template, and no template holds a script or a style attribute.
package page

import (
	"cmp"
	"embed"
	"html/template"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/notifier/wording"
)

//go:embed templates assets
var files embed.FS

// Assets holds page.css and live.js, for a server to hand out.
func Assets() fs.FS {
	assets, _ := fs.Sub(files, "assets")
	return assets
}

// Page is a whole document.
type Page struct {
	Lang        text.Lang
	Title, Host string
	// Served pages link to each other, and Tab is the selected tab. A page that is not served embeds
	// its styles and loads nothing.
	Served bool
	Tab    string
	// Fleet is whether there are other hosts. Root is the URL prefix of this host's pages.
	Fleet bool
	Root  string
	// Body is a [*Night], [Calendar], [Schedule], [Trends], [Hosts] or [Notice].
	Body Body
}

// Body is a page's main content.
type Body interface{ template() string }

// Notice is a page that only says what to do next.
type Notice struct {
	Heading, Text, Command string
}

func (Notice) template() string { return "notice" }

var parsed = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(functions(text.English, "")).ParseFS(files, "templates/*.html"))
})

// Write writes the page.
func (p Page) Write(out io.Writer) error {
	t, err := parsed().Clone()
	if err != nil {
		return err
	}
	t.Funcs(functions(p.Lang, p.Root))
	for _, part := range []struct {
		name string
		data any
	}{{"head", p}, {p.Body.template(), p.Body}, {"foot", p}} {
		if err == nil {
			err = t.ExecuteTemplate(out, part.name, part.data)
		}
	}
	return err
}

// symbols show a status or a level without colour. They are text, not emoji.
var symbols = map[string]string{
	"success": "✓", "ok": "✓", "ran": "✓", "incomplete": "◐", "empty": "○", "deferred": "»", "running": "▸", "unprocessed": "–", "warn": "!", "missed": "!",
}

func functions(lang text.Lang, root string) template.FuncMap {
	say := wording.In(lang)
	return template.FuncMap{
		"T": func(english, japanese string) string {
			if lang == text.Japanese {
				return text.Respell(japanese)
			}
			return text.Respell(english)
		},
		"root":     func() string { return root },
		"command":  text.Command,
		"symbol":   func(word string) string { return cmp.Or(symbols[word], "✕") },
		"status":   say.Status,
		"exit":     say.Exit,
		"attempt":  say.Attempt,
		"proof":    say.Proof,
		"check":    say.Check,
		"flags":    wording.Flags,
		"standing": say.Standing,
		"duration": func(ms int64) string { return say.Duration(time.Duration(ms) * time.Millisecond) },
		"dollars":  wording.Dollars,
		// spans splits at backticks, so every second piece is a command.
		"spans": func(line string) []string {
			if strings.Count(line, "`")%2 != 0 {
				return []string{line}
			}
			return strings.Split(line, "`")
		},
		"odd":     func(i int) bool { return i%2 == 1 },
		"line":    text.Line,
		"plain":   text.Plain,
		"clock":   func(t time.Time) string { return t.Format("15:04") },
		"when":    func(t time.Time) string { return t.Format("2006-01-02 15:04") },
		"percent": func(share float64) string { return strconv.FormatFloat(100*share, 'f', 0, 64) + "%" },
		"level": func(level events.Level) string {
			return map[events.Level]string{events.LevelOK: say.F("good", "正常"), events.LevelWarn: say.F("warning", "警告"), events.LevelAlarm: say.F("alarm", "異常")}[level]
		},
		"styles": func() (template.CSS, error) {
			css, err := files.ReadFile("assets/page.css")
			return template.CSS(css), err // It is our own file.
		},
	}
}

// percent writes a share as an SVG length, so that a drawing fits any width and its text keeps its size.
func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 2, 64) + "%" }
