package notifier

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
)

var client = &http.Client{
	Timeout:   tryTimeout,
	Transport: newTransport(),
	// After a 301 or 302 the client would GET, drop the message and call it a success.
	CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if next.Method != before[0].Method || len(before) > 5 {
			return http.ErrUseLastResponse
		}
		next.Header.Del("Referer") // It would leak the URL.
		return nil
	},
}

var errProxyLogin = errors.New("HTTP 407: the proxy refused the login; check the user and password in HTTPS_PROXY and HTTP_PROXY")

func newTransport() *http.Transport {
	transport := config.Transport()
	transport.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
		if response.StatusCode == http.StatusProxyAuthRequired {
			return errProxyLogin
		}
		return nil
	}
	return transport
}

// endpoint is a URL, which is a secret.
type endpoint struct {
	url   string
	clock clock.Clock
	// minRetryWait is the least wait after a 429, for a service that may name none.
	minRetryWait time.Duration
}

// reply is a server's answer, or zero if there was none. Its body is never quoted.
type reply struct {
	status int
	body   []byte
}

// encode writes a payload without Go's escapes for HTML, which make "<" six bytes.
func encode(payload any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(payload) // Payloads hold only what JSON can.
	return bytes.TrimSpace(out.Bytes())
}

func (e endpoint) postJSON(ctx context.Context, body []byte) (reply, error) {
	return e.request(ctx, http.MethodPost, http.Header{"Content-Type": {"application/json"}}, body)
}

// request returns an error unless the status is 2xx.
func (e endpoint) request(ctx context.Context, method string, header http.Header, body []byte) (reply, error) {
	var connected, answered atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn:              func(httptrace.GotConnInfo) { connected.Store(true) },
		GotFirstResponseByte: func() { answered.Store(true) },
	})
	req, err := http.NewRequestWithContext(ctx, method, e.url, bytes.NewReader(body))
	if err != nil {
		return reply{}, fmt.Errorf("%w: the URL is not valid; copy it again", errRefused)
	}
	req.Header.Set("User-Agent", "Nightledger")
	maps.Copy(req.Header, header)
	response, err := client.Do(req)
	if errors.Is(err, errProxyLogin) {
		return reply{}, errProxyLogin // More tries could lock the account.
	}
	if err != nil {
		failure := connectionError(err)
		// A slow server may have taken the message, and minutes of retries would repeat it.
		if answered.Load() || connected.Load() && os.IsTimeout(err) {
			failure.network = false
		}
		return reply{}, failure
	}
	defer response.Body.Close()
	r := reply{status: response.StatusCode}
	r.body, _ = io.ReadAll(io.LimitReader(response.Body, 4<<10)) // A partial body will do; the status decides.
	wait := retryAfter(response.Header, r.body, e.clock)
	if r.status == http.StatusTooManyRequests {
		wait = max(wait, e.minRetryWait)
	}
	return r, statusError(r.status, wait)
}

// statusError returns the error for a status, with its usual fix, or nil for a 2xx.
func statusError(status int, wait time.Duration) error {
	switch {
	case status/100 == 2:
		return nil
	case status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		return retryableError{error: fmt.Errorf("HTTP %d %s; try again later", status, http.StatusText(status)), wait: wait}
	case status == http.StatusProxyAuthRequired:
		return errProxyLogin
	case status/100 == 3:
		return refusal(status, "use the URL to which it redirects")
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return refusal(status, "check the URL, and any token or password")
	case status == http.StatusNotFound || status == http.StatusGone:
		return refusal(status, "copy the URL again, or make a new one")
	}
	return refusal(status, "check that the URL is whole, and is for this kind of message")
}

func refusal(status int, advice string) error {
	return fmt.Errorf("%w: HTTP %d %s; %s", errRefused, status, http.StatusText(status), advice)
}

// retryAfter returns the longest wait that a reply asks for: in its header, as seconds
// or a date, or in its body, as Discord and Telegram put it.
func retryAfter(header http.Header, body []byte, c clock.Clock) time.Duration {
	var parsed struct {
		Seconds    float64 `json:"retry_after"`
		Parameters struct {
			Seconds float64 `json:"retry_after"`
		} `json:"parameters"`
	}
	_ = json.Unmarshal(body, &parsed)
	seconds := max(parsed.Seconds, parsed.Parameters.Seconds, 0)
	if n, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && n > seconds {
		seconds = n
	} else if until, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		// The server's own date is right even when ours is shifted.
		now, err := http.ParseTime(header.Get("Date"))
		if err != nil {
			now = c.Now()
		}
		seconds = max(seconds, until.Sub(now).Seconds())
	}
	return time.Duration(min(seconds, 24*60*60) * float64(time.Second))
}
