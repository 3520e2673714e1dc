package config

import (
	"cmp"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// Channel is a [[notify]] table, with its variables filled in.
type Channel struct {
	// Name stays the same when the URL is corrected, so that what is owed arrives.
	Name string `json:"name"`
	Kind string `json:"kind"`
	// URL is where to post, or for email the server, as smtp://HOST:PORT or smtps://HOST:PORT.
	URL      string `json:"url"`
	Token    string `json:"token,omitempty"`
	User     string `json:"user,omitempty"`
	Password string `json:"password,omitempty"`
	ChatID   string `json:"chat_id,omitempty"`
	// From and To are bare addresses.
	From string   `json:"from,omitempty"`
	To   []string `json:"to,omitempty"`
	// Command, Env and Timeout are a command's. Env holds NAME=value.
	Command []string      `json:"command,omitempty"`
	Env     []string      `json:"env,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`
	// Filled holds the values of the variables that Command and Env name.
	Filled []string `json:"filled,omitempty"`
}

// Secrets returns the values of the channel that must be masked.
func (c Channel) Secrets() []string {
	secrets := append([]string{c.URL, c.Token, c.Password}, c.Filled...)
	// A server's error often repeats the path alone. A short one holds no token.
	if u, err := url.Parse(c.URL); err == nil && len(u.RequestURI()) >= 16 {
		secrets = append(secrets, u.RequestURI())
	}
	return secrets
}

// channelTable is a [[notify]] table as it is typed.
type channelTable struct {
	Kind     string  `toml:"kind" example:"\"webhook\""`
	Name     string  `toml:"name" example:"\"team\""`
	URL      string  `toml:"url" example:"\"${HOOK_URL}\""`
	Token    string  `toml:"token" example:"\"${BOT_TOKEN}\""`
	User     string  `toml:"user" example:"\"me@example.com\""`
	Password string  `toml:"password" example:"\"${SMTP_PASSWORD}\""`
	ChatID   *scalar `toml:"chat_id" example:"123456789"`
	From     string  `toml:"from" example:"\"me@example.com\""`
	// To is a text, or a list of them.
	To      any               `toml:"to" example:"[\"me@example.com\"]"`
	Command []string          `toml:"command" example:"[\"./tell-me\", \"--loud\"]"`
	Env     map[string]string `toml:"env" example:"{ NAME = \"value\" }"`
	Timeout *scalar           `toml:"timeout" example:"\"10s\""`
}

func (r *reader) channels(f file) {
	c, taken := r.config, map[string]int{}
	for i, typed := range f.Notify {
		key := fmt.Sprintf("notify[%d].", i+1)
		channel := Channel{Kind: r.word(key+"kind", canonicalKind(typed.Kind), ChannelKinds()...)}
		channel.Name = cmp.Or(strings.TrimSpace(typed.Name), channel.Kind)
		if !events.ValidName(channel.Name) && typed.Name != "" {
			r.fail(key+"name", text.F(`it is not a plain name; use letters, digits, "-" and "_"`,
				`名前に使えない文字があります。英数字、"-"、"_" だけにしてください`))
		}
		taken[channel.Name]++
		if taken[channel.Name] > 1 {
			channel.Name += fmt.Sprintf("#%d", taken[channel.Name])
		}
		for _, secret := range []string{typed.URL, typed.Token, typed.Password} {
			r.conceal(secret)
			c.Secrets = append(c.Secrets, strings.TrimSpace(r.fill(secret)))
		}
		if _, known := channelKinds[channel.Kind]; !known {
			continue
		}
		r.warnUnusedKeys(key, channel.Kind, typed)
		usable := (&channelReader{reader: r, key: key, typed: typed}).read(&channel)
		if usable {
			c.Notify = append(c.Notify, channel)
		} else {
			c.lacking = append(c.lacking, Channel{Name: channel.Name, Kind: channel.Kind})
		}
		c.Secrets = append(c.Secrets, channel.Secrets()...)
	}
}

func (r *reader) warnUnusedKeys(key, kind string, typed channelTable) {
	for field, value := range reflect.ValueOf(typed).Fields() {
		name := field.Tag.Get("toml")
		if !value.IsZero() && name != "kind" && name != "name" && !slices.Contains(channelKinds[kind].keys, name) {
			r.warn(key+name, text.F("a channel of kind %q does not use it; remove it, or change kind",
				"kind が %q の通知先では使いません。削除するか、kind を変えてください", kind))
		}
	}
}

var errNoURL = text.F(`this is not a URL; write one that starts with https://, or "${NAME}" for one in secrets.env`,
	`URL ではありません。https:// で始まる URL か、secrets.env の値を指す "${NAME}" を書いてください`)

func isHTTP(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// address reads an HTTP URL, which is a secret, and so is never quoted.
func (r *reader) address(key, typed string) string {
	r.conceal(typed)
	address := strings.TrimSpace(r.expand(key, typed))
	r.config.Secrets = append(r.config.Secrets, Channel{URL: address}.Secrets()...)
	switch {
	case slices.ContainsFunc(References(typed), func(name string) bool { return r.config.Lookup(name) == "" }):
		return ""
	case !isHTTP(address):
		r.fail(key, errNoURL)
		return ""
	}
	return address
}
