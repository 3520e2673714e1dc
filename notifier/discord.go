package notifier

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"unicode/utf8"
)

const (
	discordCodePoints = 2000
	// discordNoPreviews is the flag SUPPRESS_EMBEDS.
	discordNoPreviews = 1 << 2
	// discordAgent is in the one form that Discord promises not to block.
	discordAgent = "DiscordBot (https://nightledger.example, 1) Nightledger"
)

func init() {
	register("discord", func(c channelSettings) sender { return discord{c.endpoint()} })
}

type discord struct{ endpoint }

type discordBody struct {
	Content         string `json:"content"`
	Flags           int    `json:"flags"`
	AllowedMentions struct {
		// Parse must be an empty list, and not null, for nobody to be pinged.
		Parse [0]string `json:"parse"`
	} `json:"allowed_mentions"`
}

var (
	// A bare URL is escaped too, or the backslashes in it would be shown.
	discordInline = regexp.MustCompile("[\\\\*_~`\\[<]|\\|\\||://")
	// Discord would renumber a numbered list, from its first number.
	discordBlock = regexp.MustCompile(`(?m)^([ \t]*)(?:([#>-])|(\d+)(\.[ \t]))`)
)

func escapeDiscord(s string) string {
	s = discordInline.ReplaceAllStringFunc(s, func(markup string) string {
		if markup == "||" {
			return `\|\|`
		}
		return `\` + markup
	})
	return discordBlock.ReplaceAllString(s, `$1$3\$2$4`)
}

func (d discord) send(ctx context.Context, m message) error {
	// Without wait, Discord answers before it has saved the message.
	if u, err := url.Parse(d.url); err == nil {
		query := u.Query()
		query.Set("wait", "true")
		u.RawQuery = query.Encode()
		d.url = u.String()
	}
	content := m.within(discordCodePoints, utf8.RuneCountInString, escapeDiscord)
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {discordAgent}}
	r, err := d.request(ctx, http.MethodPost, header, encode(discordBody{Content: content, Flags: discordNoPreviews}))
	// Discord bans an address that keeps asking, so later messages wait too.
	if r.status == http.StatusNotFound || r.status == http.StatusUnauthorized {
		return fmt.Errorf("HTTP %d: Discord has no such webhook; make a new one", r.status)
	}
	if r.status == http.StatusBadRequest && bytes.Contains(r.body, []byte("thread_id")) {
		return refusal(r.status, "the channel is a forum, so end the URL with ?thread_id= and a post's ID")
	}
	return err
}
