package config

import (
	"cmp"
	"maps"
	"net"
	"net/mail"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"nightledger.example/ledger/internal/text"
)

// A command has to end within a flush.
const (
	commandTimeout    = 15 * time.Second
	maxCommandTimeout = 20 * time.Second
)

// channelReader reads what one kind of channel needs. Except for a webhook, a missing
// value is only a warning, so that the night still runs.
type channelReader struct {
	*reader
	key    string
	typed  channelTable
	faulty bool
}

// read fills a channel in, and reports whether it can be sent to.
func (r *channelReader) read(c *Channel) bool {
	if kind := channelKinds[c.Kind]; kind.read != nil {
		kind.read(r, c)
	} else {
		r.commonKeys(c, kind.keys)
	}
	return !r.faulty
}

// commonKeys reads those of url, token, user, password and chat_id that the kind takes.
func (r *channelReader) commonKeys(c *Channel, keys []string) {
	for _, key := range keys {
		switch key {
		case "url":
			c.URL = r.url(r.typed.URL)
		case "token":
			c.Token = r.token()
		case "user":
			c.User = r.text(key, r.typed.User)
		case "password":
			c.Password = r.text(key, r.typed.Password)
		case "chat_id":
			c.ChatID = r.chatID()
		}
	}
}

func (r *channelReader) webhook(c *Channel) {
	c.URL = r.address(r.key+"url", r.typed.URL)
	r.faulty = c.URL == ""
}

func (r *channelReader) chatID() string {
	if r.typed.ChatID == nil {
		return ""
	}
	return r.text("chat_id", r.typed.ChatID.text)
}

// reportFault reports a channel's first fault only, as the others often follow from it.
func (r *channelReader) reportFault(key string, problem error) {
	if !r.faulty {
		r.warn(r.key+key, text.F("%v. Until then the channel has its last good settings, or is skipped",
			"%v。それまで、この通知先は最後に正常だった設定で送るか、スキップします", problem))
	}
	r.faulty = true
}

func (r *channelReader) filled(key, typed string) string {
	for _, name := range References(typed) {
		if r.config.Lookup(name) == "" {
			r.reportFault(key, r.noValue(name))
		}
	}
	return r.fill(typed)
}

func (r *channelReader) text(key, typed string) string {
	return strings.TrimSpace(r.filled(key, typed))
}

func (r *channelReader) url(typed string) string {
	address := r.text("url", typed)
	if !isHTTP(address) {
		r.reportFault("url", errNoURL)
	}
	return address
}

func (r *channelReader) token() string {
	token := r.text("token", r.typed.Token)
	if strings.ContainsFunc(token, func(c rune) bool { return c <= ' ' || c >= unicode.MaxASCII }) {
		r.reportFault("token", text.F("it has a space or a character that no token has; copy it again",
			"空白か、トークンに使われない文字が含まれています。コピーし直してください"))
	}
	return token
}

// telegram takes a token and a chat, or a URL that has either in it.
func (r *channelReader) telegram(c *Channel) {
	c.Token = strings.TrimPrefix(r.token(), "bot")
	c.ChatID = r.chatID()
	if r.typed.URL == "" && c.Token == "" {
		r.reportFault("token", text.F(`it is missing; write token = "${TELEGRAM_TOKEN}", with the one from @BotFather in secrets.env`,
			`設定されていません。token = "${TELEGRAM_TOKEN}" と書き、@BotFather から受け取ったトークンを secrets.env に入れてください`))
	}
	u, err := url.Parse(r.url(cmp.Or(r.typed.URL, "https://api.telegram.org")))
	if err != nil {
		return
	}
	c.ChatID = cmp.Or(c.ChatID, u.Query().Get("chat_id"))
	if c.ChatID == "" && r.typed.URL == "" {
		r.reportFault("chat_id", text.F("it is missing; write the chat's number, like chat_id = 123456789",
			"設定されていません。chat_id = 123456789 のようにチャットの番号を書いてください"))
	}
	switch last := path.Base(u.Path); {
	case strings.HasPrefix(last, "bot") && strings.Contains(last, ":"):
		u = u.JoinPath("sendMessage")
	case c.Token != "" && !strings.EqualFold(last, "sendMessage"):
		u = u.JoinPath("bot"+c.Token, "sendMessage")
	}
	c.URL = u.String()
}

func (r *channelReader) email(c *Channel) {
	u, err := url.Parse(r.text("url", r.typed.URL))
	if err != nil || u.Hostname() == "" || u.Scheme != "smtp" && u.Scheme != "smtps" {
		r.reportFault("url", text.F(`this is not a mail server; write "smtp://HOST:587" for STARTTLS, or "smtps://HOST:465"`,
			`メールサーバーのアドレスではありません。STARTTLS なら "smtp://HOST:587"、そうでなければ "smtps://HOST:465" と書いてください`))
		u = &url.URL{}
	}
	port := cmp.Or(u.Port(), map[string]string{"smtp": "587", "smtps": "465"}[u.Scheme])
	if port == "465" {
		u.Scheme = "smtps" // That port always starts with TLS.
	}
	c.URL = u.Scheme + "://" + net.JoinHostPort(u.Hostname(), port)
	password, _ := u.User.Password()
	c.User = cmp.Or(r.text("user", r.typed.User), u.User.Username())
	c.Password = cmp.Or(r.text("password", r.typed.Password), password)
	to, isList := r.typed.To.([]any)
	if !isList {
		to = []any{r.typed.To}
	}
	for _, typed := range to {
		typed, _ := typed.(string)
		c.To = append(c.To, r.mailboxes("to", typed)...)
	}
	if len(c.To) == 0 {
		r.reportFault("to", text.F(`it is empty; write to = "me@example.com"`, `空です。to = "me@example.com" のように書いてください`))
		return
	}
	// Most servers send only in the name of whoever logged in.
	c.From = c.To[0]
	if user, err := mail.ParseAddress(c.User); err == nil {
		c.From = user.Address
	}
	if r.typed.From != "" {
		c.From = cmp.Or(r.mailboxes("from", r.typed.From)...)
	}
	if c.Password != "" {
		c.User = cmp.Or(c.User, c.From)
	} else if c.User != "" {
		r.reportFault("password", text.F(`it is missing; write password = "${SMTP_PASSWORD}", or remove user`,
			`設定されていません。password = "${SMTP_PASSWORD}" と書くか、user を削除してください`))
	}
}

func (r *channelReader) mailboxes(key, typed string) (addresses []string) {
	list, err := mail.ParseAddressList(r.text(key, typed))
	if err != nil || len(list) == 0 {
		r.reportFault(key, text.F(`this is not a mail address; write %s = "me@example.com"`,
			`メールアドレスではありません。%s = "me@example.com" のように書いてください`, key))
	}
	for _, mailbox := range list {
		addresses = append(addresses, mailbox.Address)
	}
	return addresses
}

func (r *channelReader) command(c *Channel) {
	secret := func(key, typed string) string {
		r.conceal(typed)
		for _, name := range slices.DeleteFunc(References(typed), publicVariable.MatchString) {
			c.Filled = append(c.Filled, r.config.Lookup(name))
		}
		return r.filled(key, typed)
	}
	for _, word := range r.typed.Command {
		c.Command = append(c.Command, secret("command", word))
	}
	for _, name := range slices.Sorted(maps.Keys(r.typed.Env)) {
		value := secret("env", r.typed.Env[name])
		c.Env = append(c.Env, name+"="+value)
		if secretName.MatchString(name) {
			c.Filled = append(c.Filled, value)
		}
	}
	if len(c.Command) == 0 || c.Command[0] == "" {
		r.reportFault("command", text.F(`it is missing; write the program and its arguments, like command = ["./tell-me", "--loud"]`,
			`設定されていません。command = ["./tell-me", "--loud"] のように、プログラムと引数を書いてください`))
	} else if strings.ContainsAny(c.Command[0], `/\`) {
		c.Command[0] = r.home.Resolve(c.Command[0])
	}
	c.Timeout = commandTimeout
	if r.typed.Timeout == nil {
		return
	}
	if timeout, err := ParseDuration(r.typed.Timeout.text); err == nil && timeout <= maxCommandTimeout {
		c.Timeout = timeout
	} else {
		r.warn(r.key+"timeout", text.F(`%s is used instead; write a time up to "%s"`, `代わりに %s を使います。"%s" 以下の時間を書いてください`, commandTimeout, maxCommandTimeout))
	}
}
