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
)

// Access is who may read the pages.
type Access struct {
	// Token, if set, must come with every request.
	Token string
	// Names are the accepted host names, besides localhost and IP addresses. Refusing other names
	// prevents DNS rebinding, by which another site's page could read these.
	Names []string
}

// policy allows only the server's own style sheet and script, and forbids framing.
const policy = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func (a Access) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		if !a.allowsHost(r.Host) {
			http.Error(w, "ledger web does not answer to this name; open it by its address, or start it with --allow-host NAME", http.StatusMisdirectedRequest)
			return
		}
		authorized := a.authorize(w, r)
		if authorized {
			next.ServeHTTP(w, r)
		}
	})
}

func (a Access) allowsHost(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	_, notAnAddress := netip.ParseAddr(strings.Trim(host, "[]"))
	return notAnAddress == nil || slices.ContainsFunc(append([]string{"localhost"}, a.Names...), func(name string) bool { return strings.EqualFold(name, host) })
}

// authorize checks the token. If it returns false, it has written the response. It exchanges a
// token in the URL for a cookie, so the token stays out of the history and of shared links.
func (a Access) authorize(w http.ResponseWriter, r *http.Request) bool {
	if a.Token == "" {
		return true
	}
	digest := func(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }
	want := digest(a.Token)
	matches := func(got string) bool { return subtle.ConstantTimeCompare([]byte(got), []byte(want)) == 1 }
	// Cookies ignore the port, so two homes on one machine need different names.
	name := "ledger-" + digest(want)[:8]
	cookie, _ := r.Cookie(name)
	switch query := r.URL.Query(); {
	// A + that was pasted into the address arrives as a space.
	case matches(digest(query.Get("token"))), matches(digest(strings.ReplaceAll(query.Get("token"), " ", "+"))):
		http.SetCookie(w, &http.Cookie{Name: name, Value: want, Path: "/", MaxAge: 30 * 24 * 3600, HttpOnly: true, SameSite: http.SameSiteLaxMode})
		query.Del("token")
		http.Redirect(w, r, strings.TrimSuffix("/"+strings.TrimLeft(r.URL.EscapedPath(), "/")+"?"+query.Encode(), "?"), http.StatusSeeOther)
	case cookie != nil && matches(cookie.Value), matches(digest(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))):
		return true
	default:
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "this needs the token; open the whole address that ledger web printed", http.StatusUnauthorized)
	}
	return false
}
