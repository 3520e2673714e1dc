// Package page renders nights as HTML: the standalone report, and the pages of `ledger web`. It
// only displays what internal/app returns.
//
// All text goes through html/template, and no template holds a script or a style attribute.
package page

import (
	"embed"
	"html/template"
	"io"
	"io/fs"
	"net/url"
	"sync"

	"nightledger.example/ledger/internal/text"
)

//go:embed templates assets
var files embed.FS

// Assets holds the style sheet and the script, for a server to hand out.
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
	// OtherLanguage links to the same page in the other language.
	OtherLanguage string
	// Decides is whether the page has forms. Outcome is set if it follows one.
	Decides bool
	Outcome *Outcome
	// Broken is what is wrong with the settings.
	Broken string
	Body   Body
}

// Outcome is what came of a form.
type Outcome struct {
	// Lines say what was done, or while it is Pending, what is being done.
	Lines   []string
	Pending bool
	// Refusal says why it was not done. Fields then holds the form, so that nothing typed is lost.
	Refusal string
	Fields  url.Values
}

// typed returns a field of a form that was refused, if that form's "id" field was id.
func (p Page) typed(id, field string) string {
	if p.Outcome == nil || p.Outcome.Fields.Get("id") != id {
		return ""
	}
	return p.Outcome.Fields.Get(field)
}

// Unplaced returns the answer or the reason of a refused form that is no longer on the page.
func (p Page) Unplaced() string {
	if review, _ := p.Body.(Review); p.Outcome != nil && !review.hasField(p.Outcome.Fields.Get("id")) {
		return p.Outcome.Fields.Get("text")
	}
	return ""
}

// Body is a page's main content.
type Body interface{ template() string }

// Notice is a page that only says what to do next.
type Notice struct {
	Heading, Text, Command string
	// TokenFor, if set, adds a form that opens this path with a token.
	TokenFor string
	// Typed is the text of a form that was refused.
	Typed string
}

func (Notice) template() string { return "notice" }

var parsed = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(Page{}.functions()).ParseFS(files, "templates/*.html"))
})

// Write writes the page.
func (p Page) Write(out io.Writer) error {
	t, err := parsed().Clone()
	if err != nil {
		return err
	}
	t.Funcs(p.functions())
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
