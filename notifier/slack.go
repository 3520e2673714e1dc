package notifier

import (
	"context"
	"strings"
)

// slackCharacters is what Slack advises; a longer text is split into several messages.
const slackCharacters = 4000

func init() {
	register("slack", func(c channelSettings) sender { return slack{c.endpoint()} })
}

type slack struct{ endpoint }

// slackBody has flags that are true unless they are sent as false.
type slackBody struct {
	Text        string `json:"text"`
	Markup      bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

// Mentions and labelled links are written in angle brackets, even with markup off.
var slackEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func (s slack) send(ctx context.Context, m message) error {
	_, err := s.postJSON(ctx, encode(slackBody{Text: m.within(slackCharacters, utf16Count, slackEntities.Replace)}))
	return err
}
