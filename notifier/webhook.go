package notifier

import (
	"context"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
)

func init() {
	register(config.KindWebhook, func(c channelSettings) sender { return webhook{c.endpoint()} })
}

// webhook gets the whole message, for a program to read.
type webhook struct{ endpoint }

type webhookBody struct {
	Text     string       `json:"text"`
	Headline string       `json:"headline"`
	Level    events.Level `json:"level"`
	Code     events.Code  `json:"code"`
	Night    string       `json:"night"`
	Host     string       `json:"host"`
	// Items is empty, and never null, in a message that is no verdict.
	Items []events.Outcome `json:"items"`
}

func (h webhook) send(ctx context.Context, m message) error {
	_, err := h.postJSON(ctx, encode(webhookBody{m.Text(), m.Headline, m.Level, m.Code, m.Night, m.Host, append([]events.Outcome{}, m.Items...)}))
	return err
}
