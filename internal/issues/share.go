package issues

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/issues/claims"
	"nightledger.example/ledger/internal/workspace"
)

const (
	// keepDays is how long a host holds an issue that it has an outcome of, since it alone has the
	// branch, the question and the pull request. Each of its runs renews that.
	keepDays = 14
	// claimNights is how many nights of claims are read. It is over twice the longest claim, so that
	// hosts which begin at different nights still agree.
	claimNights = 32
)

// Claims shares issues between the hosts of a cluster. Without a cluster every claim is granted,
// and nothing is recorded.
type Claims struct {
	w *workspace.Workspace
	// read holds the claims that were read, by ID. It is nil before the first read.
	read map[string]events.Event
}

// NewClaims returns the claims of a home's cluster. It reads nothing yet.
func NewClaims(w *workspace.Workspace) *Claims { return &Claims{w: w} }

// Holders reads who holds each issue. It fails if the cluster cannot answer.
func (c *Claims) Holders(ctx context.Context) (claims.Holders, error) {
	if !c.w.Log.Shared() {
		return nil, nil
	}
	// Another host's night may have an earlier name.
	since := c.w.Day(-2)
	if c.read == nil {
		since = c.w.Day(-claimNights)
	}
	all, err := c.w.Log.AcrossSince(ctx, since, events.TypeIssueClaim)
	if err != nil {
		return nil, err
	}
	if c.read == nil {
		c.read = map[string]events.Event{}
	}
	for _, e := range c.w.Decisive(all) {
		c.read[e.ID] = e
	}
	return claims.Fold(slices.Collect(maps.Values(c.read))), nil
}

// Take claims an item for some time. It returns the other host that holds it, or "" if this one does.
func (c *Claims) Take(ctx context.Context, rec *workspace.Recorder, item string, length time.Duration) (other string, err error) {
	holders, err := c.Holders(ctx)
	other = holders.Other(item, c.w.Config.Host, c.w.Now())
	if err != nil || other != "" || !c.w.Log.Shared() {
		return other, err
	}
	// A claim to work must not shorten the host's own longer one.
	until := c.w.Now().Add(length)
	if own := holders[item]; own.Host == c.w.Config.Host && own.Until.After(until) {
		until = own.Until
	}
	claim, err := c.append(ctx, rec, []string{item}, until)
	if err == nil {
		holders, err = c.Holders(ctx)
	}
	switch holder := holders[item]; {
	case err != nil || holder.Claim == claim.ID:
		return "", err
	case holder.Host == "" || holder.Host == c.w.Config.Host:
		return "", errors.New(c.w.Config.Lang.F("the claim did not reach the cluster", "申請がクラスタに届きませんでした"))
	default:
		return holder.Host, nil
	}
}

// Keep claims some items for [keepDays]. If the cluster is out of reach, the claim is shipped later.
func (c *Claims) Keep(ctx context.Context, rec *workspace.Recorder, items []string) {
	if !c.w.Log.Shared() {
		return
	}
	// This many IDs fit in an event.
	for some := range slices.Chunk(items, 5000) {
		_, _ = c.append(ctx, rec, some, c.w.Now().AddDate(0, 0, keepDays))
	}
}

// append records a claim, and returns once the stream has it.
func (c *Claims) append(ctx context.Context, rec *workspace.Recorder, items []string, until time.Time) (events.Event, error) {
	claim := rec.Record(events.IssueClaim{Issues: items, Until: events.At(until)})
	if fault := c.w.Log.Reach(ctx, rec.NightName).Fault; fault != nil {
		return claim, errors.New(fault.Detail)
	}
	return claim, nil
}
