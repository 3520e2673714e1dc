package notifier

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// telegramUnits is counted in UTF-16, the stricter reading of "characters".
const telegramUnits = 4096

func init() {
	register("telegram", func(c channelSettings) sender { return telegram{c.endpoint(), c.ChatID} })
}

type telegram struct {
	endpoint
	chat string
}

// telegramBody has no parse_mode, so its text is plain.
type telegramBody struct {
	ChatID  string `json:"chat_id,omitempty"`
	Text    string `json:"text"`
	Preview struct {
		Disabled bool `json:"is_disabled"`
	} `json:"link_preview_options"`
}

// telegramMention matches an @name. Telegram notifies its owner even in plain text.
var telegramMention = regexp.MustCompile(`\B@\b`)

func escapeTelegram(s string) string { return telegramMention.ReplaceAllString(s, "＠") }

func (t telegram) send(ctx context.Context, m message) error {
	body := telegramBody{ChatID: t.chat, Text: m.within(telegramUnits, utf16Count, escapeTelegram)}
	body.Preview.Disabled = true
	r, err := t.postJSON(ctx, encode(body))
	if !errors.Is(err, errRefused) {
		return err
	}
	var parsed struct {
		Description string
		Parameters  struct {
			NewChat int64 `json:"migrate_to_chat_id"`
		}
	}
	_ = json.Unmarshal(r.body, &parsed)
	switch {
	case parsed.Parameters.NewChat != 0:
		return refusal(r.status, fmt.Sprintf("the group has become a supergroup, so write chat_id = %d", parsed.Parameters.NewChat))
	case r.status == http.StatusUnauthorized || r.status == http.StatusNotFound:
		return refusal(r.status, "copy the token again from @BotFather")
	case r.status == http.StatusForbidden:
		return refusal(r.status, "send the bot a message, or add it to the chat again")
	case strings.Contains(parsed.Description, "chat"):
		return refusal(r.status, "check chat_id, and send the bot a message first")
	}
	return err
}
