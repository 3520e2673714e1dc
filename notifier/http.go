package notifier

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"nightledger.example/ledger/internal/clock"
)

const (
	tries   = 3
	tryTime = 7 * time.Second
	// longestWait is the most that a Retry-After is obeyed for; then it stays owed.
	longestWait = 10 * time.Second
)

// errRefused marks an answer that another try would not change.
var errRefused = errors.New("refused")

var client = &http.Client{
	Timeout: tryTime,
	// After a 301 or 302 the client would GET, drop the message and call it a success.
	CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if next.Method != before[0].Method || len(before) > 5 {
			return http.ErrUseLastResponse
		}
		return nil
	},
}

// deliver makes a request, again after passing trouble. Its errors never hold the
// URL, which is a secret, nor the reply, which may repeat it.
func deliver(ctx context.Context, c clock.Clock, method, address string, body []byte) error {
	for try := 1; ; try++ {
		asked, err := request(ctx, method, address, body)
		if err == nil || errors.Is(err, errRefused) || try == tries || asked > longestWait ||
			!clock.Wait(ctx, c, max(asked, time.Duration(try)*500*time.Millisecond)) {
			return err
		}
	}
}

func request(ctx context.Context, method, address string, body []byte) (retryAfter time.Duration, err error) {
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return 0, fmt.Errorf("%w: the URL is not valid", errRefused)
	}
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	reply, err := client.Do(req)
	if err != nil {
		return 0, withoutAddress(err)
	}
	_ = reply.Body.Close()
	status := fmt.Sprintf("HTTP %d %s", reply.StatusCode, http.StatusText(reply.StatusCode))
	switch code := reply.StatusCode; {
	case code/100 == 2:
		return 0, nil
	case code >= 500 || code == http.StatusTooManyRequests || code == http.StatusRequestTimeout:
		seconds, _ := strconv.ParseInt(reply.Header.Get("Retry-After"), 10, 32)
		return time.Duration(seconds) * time.Second, errors.New(status)
	}
	return 0, fmt.Errorf("%w: %s", errRefused, status)
}

func withoutAddress(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("look up the host: %s", lookup.Err)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Err
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
