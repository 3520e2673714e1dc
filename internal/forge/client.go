package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
)

const (
	// maxReply is the most bytes in a reply, and maxListed the most elements in a list.
	maxReply  = 32 << 20
	maxListed = 10_000
	// A request is tried at most tries times, and only after a pause of up to longestPause.
	tries        = 3
	longestPause = 15 * time.Second
)

// client makes the requests about one repository.
type client struct {
	source config.WorkSource
	lang   text.Lang
	http   *http.Client
	// root is the repository's URL in the API, and header has the token.
	root   string
	header http.Header
	// writeGap is the least time between two writes, and nextWrite the awake time of the next.
	writeGap, nextWrite time.Duration
}

func newClient(source config.WorkSource, lang text.Lang) *client {
	return &client{source: source, lang: lang, header: http.Header{"User-Agent": {"Nightledger"}, "Accept": {"application/json"}}, http: &http.Client{
		Transport: transport,
		Timeout:   source.Timeout,
		// A redirect could take the token to another host, and would turn a write into a read.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// get reads one object.
func get[T any](ctx context.Context, c *client, path string) (result T, err error) {
	_, err = c.do(ctx, http.MethodGet, path, nil, &result)
	return result, err
}

// getAll reads a list that has no pages.
func getAll[T any](ctx context.Context, c *client, path string) ([]T, error) {
	return get[elements[T]](ctx, c, path)
}

// checked is a reply that can tell whether it is what was asked for. Any JSON object decodes into
// any struct, such as a proxy's {"message": "maintenance"}.
type checked interface{ valid() bool }

func isInvalid(reply any) bool {
	c, ok := reply.(checked)
	return ok && !c.valid()
}

// elements is a list in a reply.
type elements[T any] []T

func (all elements[T]) valid() bool {
	for _, element := range all {
		if isInvalid(element) {
			return false
		}
	}
	return true
}

// send writes an object, and returns the reply.
func send[T any](ctx context.Context, c *client, method, path string, payload any) (result T, err error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return result, err
	}
	clock.Wait(ctx, clock.System{}, c.nextWrite-clock.System{}.Awake())
	_, err = c.do(ctx, method, path, body, &result)
	c.nextWrite = clock.System{}.Awake() + c.writeGap
	return result, err
}

// do makes a request, and decodes its reply. After a fault it repeats only a read, since the
// server may have carried out a write.
func (c *client) do(ctx context.Context, method, path string, body []byte, into any) (http.Header, error) {
	for try := 1; ; try++ {
		header, err := c.once(ctx, method, path, body, into)
		if err == nil {
			return header, nil
		}
		refused := err.Status/100 == 4
		if try == tries || err.wait == 0 || err.wait > longestPause || method != http.MethodGet && !refused {
			return nil, err
		}
		waited := clock.Wait(ctx, clock.System{}, err.wait)
		if !waited {
			return nil, err
		}
	}
}

func (c *client) once(ctx context.Context, method, path string, body []byte, into any) (http.Header, *Error) {
	if c.source.Unset != "" {
		return nil, &Error{Unavailable: true, text: c.source.Unset}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.root+path, bytes.NewReader(body))
	if err != nil {
		return nil, c.networkError(err)
	}
	maps.Copy(request.Header, c.header)
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.networkError(err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	switch {
	case response.StatusCode/100 != 2:
		return nil, c.statusError(response, reply)
	case err != nil:
		return nil, c.networkError(err)
	case len(reply) > maxReply:
		return nil, &Error{text: c.lang.F("a reply is over the limit of 32 MiB", "応答が上限の 32 MiB を超えています")}
	}
	if err := json.Unmarshal(reply, into); err != nil || string(bytes.TrimSpace(reply)) == "null" || isInvalid(into) {
		return nil, c.notJSON(reply)
	}
	return response.Header, nil
}

var nextLink = text.Pattern(`<[^>?]*\?([^>]*)>\s*;\s*rel="?next\b`)

// list reads all pages of a list. It takes only the query from a link to the next page, since the
// link's host may be another. It fails if the pages hold less than the server announced.
func list[T any](ctx context.Context, c *client, path string, query url.Values) (all []T, err error) {
	query = maps.Clone(query)
	seen := map[string]bool{}
	for page := 1; ; page++ {
		seen[query.Encode()] = true
		var some elements[T]
		header, err := c.do(ctx, http.MethodGet, path+"?"+query.Encode(), nil, &some)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
		total, _ := strconv.Atoi(cmp.Or(header.Get("X-Total-Count"), header.Get("X-Total")))
		link := nextLink().FindStringSubmatch(header.Get("Link"))
		more := link != nil || header.Get("X-Next-Page") != "" || len(all) < total
		query.Set("page", strconv.Itoa(page+1))
		if link != nil {
			next, _ := url.ParseQuery(link[1])
			maps.Copy(query, next)
		}
		switch {
		case len(all) > maxListed:
			return nil, &Error{text: c.lang.F("the list %s is over the limit of 10,000 entries", "一覧 %s が上限の 10,000 件を超えています", path)}
		case len(some) == 0 && (more || page > 1), more && seen[query.Encode()]:
			return nil, &Error{text: c.lang.F("the list %s broke off at page %d, so some of it is missing; it is read again next time",
				"一覧 %s が%dページ目で途切れ、一部を読めませんでした。次回に読み直します", path, page)}
		case !more:
			return all, nil
		}
	}
}

// transport is shared, so that a long-lived process reuses its connections.
var transport = config.Transport()
