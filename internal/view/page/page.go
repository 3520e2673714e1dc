// Package page draws nights as HTML: the report that stands alone, and the pages of
// `ledger web`. It is handed what the projectors found, and concludes nothing itself.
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
	// Served pages have links to each other, and Tab is the one that they are under.
	// Any other carries its styles inside it, and asks for nothing.
	Served bool
	Tab    string
	// Fleet is whether there are other hosts, and Root what the addresses of one's pages begin with.
	Fleet bool
	Root  string
	// Body is a [*Night], [Calendar], [Schedule], [Trends], [Hosts] or [Notice].
	Body Body
}

// Body is what a page is about.
type Body interface{ template() string }

// Notice is a page with nothing to show but what to do next.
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

// symbols tell a status or a level without its colour. They are text, and not emoji.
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
		"standing": say.Standing,
		"duration": func(ms int64) string { return say.Duration(time.Duration(ms) * time.Millisecond) },
		"dollars":  wording.Dollars,
		// Commands stand between backticks, in every second piece.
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
