package notifier

import (
	"context"
	"encoding/base64"
	"mime"
	"net/http"
	"time"

	"nightledger.example/ledger/internal/config"
)

const (
	// ntfyBytes is the most that ntfy takes for a message, and not for an attachment.
	ntfyBytes = 4095
	// ntfyRefill is how often ntfy grants another request.
	ntfyRefill = 5 * time.Second
)

func init() {
	register("ntfy", func(c channelSettings) sender { return ntfy{c.endpoint(), c.Channel} })
}

// ntfy posts plain text to a topic. As JSON, a full message could pass the limit on a request.
type ntfy struct {
	endpoint
	login config.Channel
}

func (n ntfy) send(ctx context.Context, m message) error {
	header := http.Header{"Content-Type": {"text/plain; charset=utf-8"}, "Title": {mime.BEncoding.Encode("utf-8", m.title())}}
	if n.login.Token != "" {
		header.Set("Authorization", "Bearer "+n.login.Token)
	} else if n.login.Password != "" {
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(n.login.User+":"+n.login.Password)))
	}
	n.minRetryWait = ntfyRefill
	r, err := n.request(ctx, http.MethodPost, header, []byte(m.within(ntfyBytes, byteCount, noEscape)))
	// Without a topic, ntfy takes the text for JSON that names one.
	if r.status == http.StatusBadRequest {
		return refusal(r.status, "check that the URL ends in a topic")
	}
	return err
}
