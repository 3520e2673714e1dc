package notifier

import (
	"context"
	"strings"
	"time"
)

const (
	googleChatBytes = 32_000
	// googleChatPace is how often a space takes a message.
	googleChatPace = time.Second
)

func init() {
	register("google-chat", func(c channelSettings) sender { return googleChat{c.endpoint()} })
}

type googleChat struct{ endpoint }

type googleChatBody struct {
	Text string `json:"text"`
}

// Google Chat has no escapes. Look-alikes stand in for what opens a mention or a link,
// and for what would end the monospace block, in which there is no other markup.
var googleChatLookAlikes = strings.NewReplacer("<", "＜", "`", "ˋ")

func googleChatMessage(lines []string) googleChatBody {
	headline, evidence, _ := strings.Cut(googleChatLookAlikes.Replace(strings.Join(lines, "\n")), "\n")
	if evidence == "" {
		return googleChatBody{headline}
	}
	return googleChatBody{headline + "\n```\n" + evidence + "\n```"}
}

func (g googleChat) send(ctx context.Context, m message) error {
	g.minRetryWait = googleChatPace
	_, err := g.postJSON(ctx, payload(m, googleChatBytes, googleChatMessage))
	return err
}
