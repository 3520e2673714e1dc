package notifier

import (
	"context"
	"encoding/json"
	"net/http"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/notifier/wording"
)

type webhookBody struct {
	Text     string       `json:"text"`
	Headline string       `json:"headline"`
	Level    events.Level `json:"level"`
	Code     events.Code  `json:"code"`
	Night    string       `json:"night"`
	Host     string       `json:"host"`
}

func sendWebhook(ctx context.Context, c clock.Clock, url string, r wording.Report) error {
	body, err := json.Marshal(webhookBody{r.Text(), r.Headline, r.Level, r.Code, r.Night, r.Host})
	if err != nil {
		return err
	}
	return deliver(ctx, c, http.MethodPost, url, body)
}
