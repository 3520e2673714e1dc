package web

import (
	"net/http"

	"golang.org/x/text/language"

	"nightledger.example/ledger/internal/text"
)

const languageCookie = "ledger-lang"

// chooseLanguage returns the language that the reader last chose, or else the browser's, or else the settings'.
func chooseLanguage(r *http.Request, otherwise text.Lang) text.Lang {
	wishes := []string{r.URL.Query().Get("lang")}
	if cookie, err := r.Cookie(languageCookie); err == nil {
		wishes = append(wishes, cookie.Value)
	}
	// A real header is far shorter, and this is read before the token is checked.
	tags, _, _ := language.ParseAcceptLanguage(text.Head(r.Header.Get("Accept-Language"), 1000))
	for _, tag := range tags {
		wishes = append(wishes, tag.String())
	}
	for _, wish := range wishes {
		if lang, ok := text.ParseLang(wish); ok {
			return lang
		}
	}
	return otherwise
}

// rememberLanguage keeps a language that the address names for later pages.
func rememberLanguage(w http.ResponseWriter, r *http.Request) {
	if lang, ok := text.ParseLang(r.URL.Query().Get("lang")); ok {
		http.SetCookie(w, &http.Cookie{Name: languageCookie, Value: string(lang), Path: "/", MaxAge: 365 * 24 * 3600, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	}
}

// inOtherLanguage returns the link to the same page in the other language.
func inOtherLanguage(r *http.Request, lang text.Lang) string {
	query := r.URL.Query()
	query.Set("lang", lang.F("ja", "en"))
	return "?" + query.Encode()
}
