package config

import (
	"os"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/redact"
)

func clearProxy(t *testing.T) {
	for _, name := range proxyVariables {
		t.Setenv(name, "")
		t.Setenv(strings.ToLower(name), "")
	}
}

func TestTheProxyInSecretsReachesChildrenAndOnlyItsPasswordIsMasked(t *testing.T) {
	clearProxy(t)
	t.Setenv("HTTP_PROXY", "http://shell.example:1")
	const proxy = "http://tanaka:pa%40ssword@proxy.example:8080"
	c, err := load(t, home.Dir(t.TempDir()), "", "export https_proxy='"+proxy+"'\r\nHTTP_PROXY=other.example:2\r\nNO_PROXY = intranet.example")
	if err != nil || len(c.Warnings) > 0 {
		t.Fatal(err, c.Warnings)
	}
	for _, want := range []string{"HTTPS_PROXY=" + proxy, "HTTP_PROXY=http://shell.example:1", "no_proxy=intranet.example"} {
		if !slices.ContainsFunc(c.Environ(), func(pair string) bool { return strings.EqualFold(pair, want) }) {
			t.Errorf("a child lacks %s", want)
		}
	}
	got := redact.New(c.Secrets...).Text("pa@ssword pa%40ssword dGFuYWthOnBhQHNzd29yZA== tanaka proxy.example intranet.example")
	if got != "[masked] [masked] [masked] tanaka proxy.example intranet.example" {
		t.Errorf("got %s", got)
	}
}

func TestAProxyThatIsNoURLIsAWarning(t *testing.T) {
	for _, value := range []string{"http://me:hunter/2@proxy:1", "http://me:12#hunter@proxy:1", "http://", "http://my proxy"} {
		clearProxy(t)
		c, err := load(t, home.Dir(t.TempDir()), "", "HTTPS_PROXY="+value)
		got := strings.Join(c.Warnings, "\n")
		if err != nil || !strings.Contains(got, "HTTPS_PROXY is not a proxy's URL") || strings.Contains(got, "hunter") || os.Getenv("HTTPS_PROXY") != "" {
			t.Errorf("%s: %v, %s", value, err, got)
		}
	}
}
