package config

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"nightledger.example/ledger/internal/text"
)

const noProxy = "NO_PROXY"

// proxyVariables are read from secrets.env in upper or lower case, for ledger and its children.
var proxyVariables = []string{"HTTPS_PROXY", "HTTP_PROXY", noProxy}

func isProxyVariable(name string) bool { return slices.Contains(proxyVariables, strings.ToUpper(name)) }

// exportProxy puts the proxy variables of secrets.env in this process's environment, unless
// that has them already. Every HTTP client and every child takes them from there. Both
// spellings are set, since programs differ in which one they read.
func (r *reader) exportProxy(typed map[string]string) {
	for _, name := range proxyVariables {
		lower := strings.ToLower(name)
		inherited, value := cmp.Or(os.Getenv(name), os.Getenv(lower)), typed[name]
		r.config.Secrets = slices.Concat(r.config.Secrets, proxySecrets(inherited), proxySecrets(value))
		if value == "" {
			continue
		}
		if name != noProxy && !isProxyURL(value) {
			r.warn("secrets.env", text.F("%s is not a proxy's URL; write http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, and percent-encode any symbol in the password",
				"%s はプロキシの URL ではありません。http://HOST:PORT の形で書いてください。ログインが必要なら HOST の前に USER:PASSWORD@ を付け、パスワード中の記号はパーセントエンコードしてください", name))
			r.config.Secrets = append(r.config.Secrets, value)
		} else if inherited == "" {
			// Setenv refuses only a NUL, which no URL or host name has.
			_ = os.Setenv(name, value)
			_ = os.Setenv(lower, value)
		}
	}
}

// Transport returns an HTTP transport that uses the proxy which the environment names at each request.
// net/http reads the environment only once, and the MCP SDK makes it do so before secrets.env is read.
func Transport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy = func(r *http.Request) (*url.URL, error) { return httpproxy.FromEnvironment().ProxyFunc()(r.URL) }
	return transport
}

func isProxyURL(value string) bool {
	if !strings.Contains(value, "://") {
		value = "http://" + value
	}
	u, err := url.Parse(value)
	return err == nil && u.Hostname() != "" && !strings.Contains(u.Path+u.RawQuery+u.Fragment, "@")
}

// proxySecrets returns the password in a proxy's URL, in each form that a program may print.
func proxySecrets(address string) []string {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	login := address[:max(0, strings.LastIndex(address, "@"))]
	_, password, _ := strings.Cut(login, ":")
	if password == "" {
		return nil
	}
	plainLogin, _ := url.PathUnescape(login)
	plainPassword, _ := url.PathUnescape(password)
	// The whole login covers a password that is too short to be masked alone.
	return []string{login, password, plainPassword, base64.StdEncoding.EncodeToString([]byte(plainLogin))}
}
