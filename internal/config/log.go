package config

import (
	"cmp"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/cluster"
	"nightledger.example/ledger/internal/text"
)

// Log is the [log] table of a host on a cluster.
type Log struct {
	cluster.Access
	// Watch has a scheduled verify judge the other hosts too.
	Watch bool `json:"watch"`
}

type logTable struct {
	// URL is a text, or a list of them.
	URL         any    `toml:"url" example:"\"tls://a:4222,tls://b:4222\""`
	Stream      string `toml:"stream" example:"\"LEDGER\""`
	Replicas    *int   `toml:"replicas" example:"3"`
	Credentials string `toml:"credentials" example:"\"desk.creds\""`
	Token       string `toml:"token" example:"\"${NATS_TOKEN}\""`
	User        string `toml:"user" example:"\"desk\""`
	Password    string `toml:"password" example:"\"${NATS_PASSWORD}\""`
	CA          string `toml:"tls_ca" example:"\"nodes-ca.pem\""`
	Cert        string `toml:"tls_cert" example:"\"desk.pem\""`
	Key         string `toml:"tls_key" example:"\"desk.key\""`
	Watch       *bool  `toml:"watch" example:"true"`
}

// log reads [log]. A variable without a value is only a warning, and a missing file is found on
// connecting. The cluster then refuses this host, and its night still runs.
func (r *reader) log(f file) {
	typed := f.Log
	if typed.URL == nil || typed.URL == "" {
		typed.URL = nil
		if !reflect.ValueOf(typed).IsZero() {
			r.warn("log", text.F("without url the log stays on this machine; add url, or remove the table",
				"url がないため、ログはこのマシンにだけ残ります。url を追加するか、テーブルを削除してください"))
		}
		return
	}
	file := func(key, typed string) string {
		typed = r.optional(key, typed)
		if typed == "" {
			return ""
		}
		return r.home.Resolve(typed)
	}
	l := &Log{Watch: *cmp.Or(typed.Watch, new(true)), Access: cluster.Access{
		URLs: r.servers(typed.URL), Stream: strings.TrimSpace(typed.Stream), Replicas: *cmp.Or(typed.Replicas, new(0)),
		Credentials: file("log.credentials", typed.Credentials),
		Token:       r.secret("log.token", typed.Token), User: r.optional("log.user", typed.User), Password: r.secret("log.password", typed.Password),
		CA: file("log.tls_ca", typed.CA), Cert: file("log.tls_cert", typed.Cert), Key: file("log.tls_key", typed.Key),
	}}
	if l.Stream != "" && !events.ValidName(l.Stream) {
		r.fail("log.stream", text.F(`it is not a plain name; use letters, digits, "-" and "_"`,
			`名前に使えない文字があります。英数字、"-"、"_" だけにしてください`))
	}
	if typed.Replicas != nil && (l.Replicas < 1 || l.Replicas > 5) {
		r.fail("log.replicas", text.F("write a number from 1 to 5; 3 survives the loss of one server",
			"1 から 5 の数を書いてください。3 ならサーバーを1台失っても動き続けます"))
	}
	if typed.Key != "" && typed.Cert == "" {
		r.fail("log.tls_key", text.F("it needs its certificate; set tls_cert too", "対になる証明書が必要です。tls_cert も設定してください"))
	}
	r.config.Log = l
}

func (r *reader) optional(key, typed string) string {
	for _, name := range References(typed) {
		if r.config.Lookup(name) == "" {
			r.warn(key, r.noValue(name))
		}
	}
	return strings.TrimSpace(r.fill(typed))
}

func (r *reader) secret(key, typed string) string {
	r.conceal(typed)
	value := r.optional(key, typed)
	r.config.Secrets = append(r.config.Secrets, value)
	return value
}

var errServer = text.F(`this is not a server's address; write it like "tls://a:4222", and several with commas between`,
	`サーバーのアドレスではありません。"tls://a:4222" のように書き、複数ならカンマで区切ってください`)

// servers reads the addresses. One may hold a password, so none is ever quoted.
func (r *reader) servers(typed any) (urls []string) {
	list, isList := typed.([]any)
	if !isList {
		list = []any{typed}
	}
	for _, item := range list {
		joined, isText := item.(string)
		if !isText {
			r.fail("log.url", errServer)
		}
		r.conceal(joined)
		for address := range strings.FieldsFuncSeq(r.optional("log.url", joined), func(c rune) bool { return strings.ContainsRune(",、， \t\n\u00a0　", c) }) {
			if !strings.Contains(address, "://") {
				address = "nats://" + address
			}
			u, err := url.Parse(address)
			if err != nil || u.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, text.Fold(u.Scheme)) {
				r.fail("log.url", errServer)
				continue
			}
			urls = append(urls, u.String())
		}
	}
	if len(list) == 0 {
		r.fail("log.url", errServer)
	}
	r.config.Secrets = append(r.config.Secrets, (&Log{Access: cluster.Access{URLs: urls}}).secrets()...)
	return urls
}

func (l *Log) secrets() []string {
	secrets := []string{l.Token, l.Password}
	for _, address := range l.URLs {
		// A name without a password is a token.
		if u, err := url.Parse(address); err == nil && u.User != nil {
			password, _ := u.User.Password()
			secrets = append(secrets, cmp.Or(password, u.User.Username()))
		}
	}
	return secrets
}

// Servers returns the addresses without credentials.
func (l *Log) Servers() string {
	var hosts []string
	for _, address := range l.URLs {
		if u, err := url.Parse(address); err == nil {
			hosts = append(hosts, u.Host)
		}
	}
	return strings.Join(hosts, ", ")
}
