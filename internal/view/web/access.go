package web

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/view/page"
	"nightledger.example/ledger/notifier/wording"
)

// Access is who may read the pages, and what they may do there.
type Access struct {
	// Token, if set, must come with every request.
	Token string
	// Names are the accepted host names, besides localhost and IP addresses. Refusing other names
	// prevents DNS rebinding, by which another site's page could read these.
	Names []string
	// Decide lets the pages take decisions. It needs a Token, since an agent can reach a loopback port too.
	Decide bool
}

// policy allows only the server's own style sheet, script and forms, and forbids framing. A refusal
// embeds its styles, since the style sheet needs the token too.
const (
	basePolicy    = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
	policy        = basePolicy + "; style-src 'self'; script-src 'self'; connect-src 'self'"
	refusalPolicy = basePolicy + "; style-src 'unsafe-inline'"
)

// guard checks the host name, the origin and the token of every request.
func (s *Server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store",
			// With no-referrer a form's Origin is "null", and over plain HTTP a browser sends no other proof of its origin.
			"Referrer-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		say := wording.In(chooseLanguage(r, s.Workspace.Config.Lang))
		switch query := r.URL.Query(); {
		case !s.allowsHost(r.Host):
			refuse(w, r, say, http.StatusMisdirectedRequest, page.Notice{
				Heading: say.F("Unknown host name", "不明なホスト名です"),
				Text:    say.F("ledger web does not answer to this name; open it by its address, or start it with --allow-host NAME", "ledger web はこの名前には応答しません。アドレスで開くか、--allow-host NAME を付けて起動してください"),
			})
		case origins.Check(r) != nil:
			refuse(w, r, say, http.StatusForbidden, page.Notice{
				Heading: say.F("Nothing changed", "何も変更していません"),
				Text:    say.F("The form came from another site.", "別のサイトから送信されたフォームです。"),
			})
		// A + that was pasted into the address arrives as a space.
		case s.isToken(query.Get("token")), s.isToken(strings.ReplaceAll(query.Get("token"), " ", "+")):
			s.exchangeToken(w, r)
		case s.authorized(r):
			next.ServeHTTP(w, r)
		default:
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, r, say, http.StatusUnauthorized, tokenNotice(w, r, say))
		}
	})
}

func tokenNotice(w http.ResponseWriter, r *http.Request, say wording.Words) page.Notice {
	notice := page.Notice{
		Heading: say.F("This needs the token", "トークンが必要です"), TokenFor: "/",
		Text: say.F("Open the whole address that `ledger web` printed, or enter its token. It makes a new one at each start, unless LEDGER_WEB_TOKEN is set.",
			"`ledger web` が表示したアドレスをそのまま開くか、トークンを入力してください。LEDGER_WEB_TOKEN が未設定の場合、トークンは起動のたびに変わります。"),
	}
	if r.URL.Query().Has("token") {
		notice.Heading = say.F("That token is wrong, or out of date", "トークンが違うか、古くなっています")
	}
	if r.Method == http.MethodGet {
		notice.TokenFor = ownPath(r)
	} else {
		notice.Heading = say.F("Nothing changed, as this needs the token", "トークンが必要なため、何も変更していません")
	}
	if f, isForm := forms[r.URL.Path]; isForm {
		notice.TokenFor = f.back
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		_ = r.ParseForm() // A form that cannot be read has nothing to hand back.
		for _, field := range []string{"text", "title", "body", "check", "workdir", "after"} {
			notice.Typed = strings.TrimSpace(notice.Typed + "\n" + r.PostForm.Get(field))
		}
	}
	return notice
}

// refuse answers a request that may not see the home. A browser gets a page, and another client a line of text.
func refuse(w http.ResponseWriter, r *http.Request, say wording.Words, status int, notice page.Notice) {
	if !strings.Contains(r.Header.Get("Accept"), "text/html") {
		http.Error(w, notice.Heading+": "+notice.Text, status)
		return
	}
	w.Header().Set("Content-Security-Policy", refusalPolicy)
	write(w, status, page.Page{Lang: say.Lang, Title: notice.Heading, Body: notice})
}

func (a Access) allowsHost(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	_, notAnAddress := netip.ParseAddr(strings.Trim(host, "[]"))
	return notAnAddress == nil || slices.ContainsFunc(append([]string{"localhost"}, a.Names...), func(name string) bool { return strings.EqualFold(name, host) })
}

func digest(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// isDigest compares in constant time.
func (a Access) isDigest(got string) bool {
	return subtle.ConstantTimeCompare([]byte(got), []byte(digest(a.Token))) == 1
}

func (a Access) isToken(got string) bool { return a.Token != "" && a.isDigest(digest(got)) }

// cookieName depends on the token. Cookies ignore the port, so two homes on one machine need different names.
func (a Access) cookieName() string { return "ledger-" + digest(digest(a.Token))[:8] }

func (a Access) authorized(r *http.Request) bool {
	cookie, _ := r.Cookie(a.cookieName())
	return a.Token == "" || cookie != nil && a.isDigest(cookie.Value) || a.isToken(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
}

// exchangeToken swaps a token in the URL for a cookie, so the token stays out of the history and of shared links.
func (a Access) exchangeToken(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{Name: a.cookieName(), Value: digest(a.Token), Path: "/", MaxAge: 30 * 24 * 3600, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	query := r.URL.Query()
	query.Del("token")
	http.Redirect(w, r, strings.TrimSuffix(ownPath(r)+"?"+query.Encode(), "?"), http.StatusSeeOther)
}

// ownPath returns the request's path in a form that cannot name another server.
func ownPath(r *http.Request) string { return "/" + strings.TrimLeft(r.URL.EscapedPath(), "/") }
