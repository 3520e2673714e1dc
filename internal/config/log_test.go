package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/home"
)

func TestServersAreReadHoweverTheyAreListed(t *testing.T) {
	for _, typed := range []string{
		`"nats://a:4222,tls://me:a-long-password@b:4222"`, `" a:4222 ,　TLS://me:a-long-password@b:4222, "`,
		`["a:4222", "tls://me:${PASS}@b:4222"]`, `"a:4222、tls://me:a-long-password@b:4222"`,
	} {
		dir := home.Dir(t.TempDir())
		c, err := load(t, dir, "[Log]\nURL = "+typed+"\ntls_ca = 'ca.pem'\n[agents.claude]\naccount = ' Team '", "PASS=a-long-password")
		if err != nil {
			t.Fatal(err)
		}
		if fmt.Sprint(c.Log.URLs) != "[nats://a:4222 tls://me:a-long-password@b:4222]" || c.Log.Servers() != "a:4222, b:4222" || !c.Log.Watch ||
			c.Log.CA != filepath.Join(string(dir), "ca.pem") || !slices.Contains(c.Secrets, "a-long-password") || fmt.Sprint(c.Accounts()) != "[team]" {
			t.Errorf("%s: got %+v", typed, c.Log)
		}
	}
}

func TestAMistakeUnderLogNamesItsFixAndNoPassword(t *testing.T) {
	for typed, want := range map[string]string{
		"url = 'https://me:a-long-password@b'": `toml:2: log.url: this is not a server's address; write it like`,
		"url = 4222":                           "toml:2: log.url: this is not a server's address",
		"url = 'a'\nreplicas = 0":              "toml:3: log.replicas: write a number from 1 to 5",
		"url = 'a'\nstream = 'a.b'":            "toml:3: log.stream: it is not a plain name",
		"url = 'a'\ntls_key = 'k'":             "toml:3: log.tls_key: it needs its certificate",
		"url = 'a'\ncredential = 'c'":          `did you mean "credentials"?`,
	} {
		if _, err := load(t, home.Dir(t.TempDir()), "[log]\n"+typed, ""); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "a-long-password") {
			t.Errorf("%s: got %v, want %s", typed, err, want)
		}
	}
}

func TestBrokenSettingsKeepTheCluster(t *testing.T) {
	dir := home.Dir(t.TempDir())
	if _, err := load(t, dir, "[log]\nurl = 'a'\ntoken = 'a-long-token'", ""); err != nil {
		t.Fatal(err)
	}
	if c, err := load(t, dir, "[log", ""); err == nil || c.Log == nil || c.Log.Token != "a-long-token" || !slices.Contains(c.Secrets, "a-long-token") {
		t.Errorf("got %+v, %v", c.Log, err)
	}
}
