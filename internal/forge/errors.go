package forge

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/text"
)

// Error is a request that failed. Its text says what to do.
type Error struct {
	// Status is 0 if there was no usable reply.
	Status int
	// Unavailable means that other requests would fail too: the token is refused or limited, or the server is down.
	Unavailable bool
	// said is the server's own message, and wait how long to pause before a retry, if one may help.
	text, said string
	wait       time.Duration
	timedOut   bool
}

func (e *Error) Error() string { return e.text }

func hasStatus(err error, status int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Status == status
}

// IsNotFound reports whether the thing that was asked for does not exist, or no longer does.
func IsNotFound(err error) bool {
	return hasStatus(err, http.StatusNotFound) || hasStatus(err, http.StatusGone)
}

// IsMoved reports whether the thing that was asked for has another address now.
func IsMoved(err error) bool { return hasStatus(err, http.StatusMovedPermanently) }

// IsForbidden reports whether the token lacks the right for a request.
func IsForbidden(err error) bool { return hasStatus(err, http.StatusForbidden) && !IsUnavailable(err) }

// IsUnavailable is [Error.Unavailable].
func IsUnavailable(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Unavailable
}

// MayPass reports whether an error may end by itself: a fault of the network or the server, or a rate limit.
func MayPass(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && (e.wait > 0 || e.timedOut)
}

// retryPause is the pause before a read is tried again after a fault of the network or the server.
const retryPause = time.Second

func (c *client) networkError(err error) *Error {
	if os.IsTimeout(err) {
		return &Error{Unavailable: true, timedOut: true, text: c.lang.F("%s did not answer in time; check the server, or raise %s.timeout",
			"%s が時間内に応答しませんでした。サーバーを確認するか、%s.timeout を延ばしてください", c.source.URL, c.source.Key)}
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return &Error{Unavailable: true, wait: retryPause, text: c.lang.F("the connection to %s failed (%v); check the network and %s.url",
		"%s との通信に失敗しました（%v）。ネットワークと %s.url を確認してください", c.source.URL, err, c.source.Key)}
}

func (c *client) notJSON(body []byte) *Error {
	what := c.lang.F("a reply that is cut off or is not the API's JSON", "途中で切れた応答か、API の JSON ではない応答")
	switch start := strings.TrimSpace(string(body[:min(len(body), 100)])); {
	case start == "" || start == "null":
		what = c.lang.F("an empty reply", "空の応答")
	case start[0] == '<':
		what = c.lang.F("a web page in place of JSON", "JSON ではなく Web ページ")
	}
	return &Error{Unavailable: true, text: c.lang.F("%s sent %s; check %s.url, and any proxy or login page in between",
		"%s が%sを返しました。%s.url と、途中のプロキシやログインページを確認してください", c.source.URL, what, c.source.Key)}
}

// closed returns the error of a request to close a pull request, given its reply.
func (c *client) closed(pull Pull, err error) error {
	if err == nil && !pull.Closed {
		return &Error{text: c.lang.F("%s is still open; close it by hand", "%s がクローズされていません。手動でクローズしてください", pull.URL)}
	}
	return err
}

// statusError explains a reply that is no success.
func (c *client) statusError(response *http.Response, body []byte) *Error {
	lang, key, status := c.lang, c.source.Key, response.StatusCode
	e := &Error{Status: status, said: serverMessage(body)}
	var advice string
	switch wait, limited := rateLimit(response, e.said); {
	case limited:
		e.Unavailable, e.wait = true, wait
		advice = lang.F("the rate limit is reached, and ends in %s", "レート制限に達しました。解除まで%sです", lang.Duration(wait))
	case status == http.StatusUnauthorized:
		e.Unavailable = true
		advice = lang.F("the token is refused; make a new one for %s.token", "トークンが拒否されました。%s.token に新しいトークンを設定してください", key)
	case status == http.StatusForbidden:
		advice = lang.F("the token lacks a right; let it read and write issues and pull requests", "トークンの権限が足りません。issue とプルリクエストの読み書きを許可してください")
	case status/100 == 3:
		e.Unavailable = true
		to, _, _ := strings.Cut(response.Header.Get("Location"), "?")
		advice = lang.F("the repository or the server has moved, to %s; correct %[2]s.repo or %[2]s.url", "リポジトリかサーバーが %s に移動しています。%[2]s.repo か %[2]s.url を直してください", text.Head(text.Line(to), 200), key)
	case status == http.StatusNotFound || status == http.StatusGone:
		advice = lang.F("it is not found; check %[1]s.repo and %[1]s.url, and that the token may see the repository and its issues",
			"見つかりません。%[1]s.repo と %[1]s.url、およびトークンでリポジトリと issue を参照できることを確認してください", key)
	case status >= 500:
		e.Unavailable, e.wait = true, retryPause
		advice = lang.F("the server has a fault; it is asked again next time", "サーバー側の障害です。次回に再試行します")
	default:
		advice = lang.F("the request is refused", "リクエストが拒否されました")
	}
	e.text = advice + " (" + strings.TrimSuffix("HTTP "+strconv.Itoa(status)+": "+e.said, ": ") + ")"
	return e
}

// serverMessage returns the start of the message in an error's JSON.
func serverMessage(body []byte) string {
	var reply struct {
		// GitLab's message may be a list or an object, and GitHub's errors may be texts or objects.
		Message, Error, Errors json.RawMessage
	}
	_ = json.Unmarshal(body, &reply)
	said := cmp.Or(string(reply.Message), string(reply.Error))
	if len(reply.Errors) > len("null") {
		said += " " + string(reply.Errors)
	}
	return text.Head(text.Line(strings.ReplaceAll(said, `"`, "")), 300)
}

// rateLimit returns how long a limit lasts. GitHub also sends 403 for one.
func rateLimit(response *http.Response, said string) (wait time.Duration, limited bool) {
	header := response.Header
	exhausted := header.Get("X-Ratelimit-Remaining") == "0"
	hinted := exhausted || header.Get("Retry-After") != "" || strings.Contains(strings.ToLower(said), "rate limit")
	if response.StatusCode != http.StatusTooManyRequests && (response.StatusCode != http.StatusForbidden || !hinted) {
		return 0, false
	}
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return max(time.Second, time.Duration(seconds)*time.Second), true
	}
	if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && exhausted {
		return max(time.Second, time.Unix(reset, 0).Sub(clock.System{}.Now())), true
	}
	return time.Minute, true
}
