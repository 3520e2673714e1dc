// Package issues joins a home to the forges in its settings. A [Tracker] reads one source's issues
// and decides whom to trust. [Trackers.Post] sends what the log says is owed, and [Trackers.Replies]
// reads what people have decided and answered there. [Claims] shares issues between hosts.
package issues

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/forge"
	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/workspace"
)

// Tracker is one source that is a forge. It is not safe for concurrent use.
type Tracker struct {
	config.WorkSource
	w     *workspace.Workspace
	forge forge.Forge
	id    string
	// writers holds what the forge has said of each user's write access.
	writers map[string]bool
	// defaultBranch is empty until it has been asked for.
	defaultBranch string
	// down and postsDown are set once the forge is unavailable for reading, and for posting, so
	// that a command waits for it only once.
	down, postsDown error
	// unposted holds why an attempt's post failed, so that a command tries each only once.
	unposted map[string]error
	// Patience is how long reads may still wait in all for an outage to end.
	Patience time.Duration
}

// Trackers are those of a home, in the order of the settings.
type Trackers []*Tracker

// Open returns a home's trackers. It makes no request.
func Open(w *workspace.Workspace) (trackers Trackers) {
	for _, source := range w.Config.Sources {
		if !source.IsForge() || w.Broken != nil {
			continue
		}
		t := &Tracker{WorkSource: source, w: w, forge: forge.Open(source, w.Config.Lang), writers: map[string]bool{}, unposted: map[string]error{}}
		t.id = t.hash("")
		if trackers.Find(t.id) != nil {
			t.id = t.hash("label " + t.Label)
		}
		trackers = append(trackers, t)
	}
	return trackers
}

// Find returns the tracker with an ID, or nil.
func (all Trackers) Find(id string) *Tracker {
	at := slices.IndexFunc(all, func(t *Tracker) bool { return t.ID() == id })
	if at < 0 {
		return nil
	}
	return all[at]
}

// ID identifies the source in the history. The first source of a repository keeps it when its label changes.
func (t *Tracker) ID() string { return t.id }

// ItemID returns the ID of an issue's item. It is the same on every host that has the same url and repo.
func (t *Tracker) ItemID(number int) string { return t.hash(fmt.Sprint(number)) }

func (t *Tracker) hash(s string) string {
	_, address, _ := strings.Cut(t.URL, "://")
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.ToLower(address+"\x00"+t.Repo+"\x00"+s))))
}

// outagePause is the pause between two tries during an outage.
const outagePause = 20 * time.Second

// read runs some requests that change nothing, unless the forge is known to be unavailable.
func (t *Tracker) read(ctx context.Context, requests func() error) error {
	for t.down == nil {
		began := t.w.Clock.Awake()
		err := requests()
		if !forge.IsUnavailable(err) {
			return err
		}
		pause := min(outagePause, t.Patience)
		t.Patience -= t.w.Clock.Awake() - began + pause
		waited := pause > 0 && forge.MayPass(err) && clock.Wait(ctx, t.w.Clock, pause)
		if !waited {
			t.down = err
		}
	}
	return t.down
}

// Fault describes an error of the source.
func (t *Tracker) Fault(reason events.Reason, err error) events.SourceFault {
	return events.SourceFault{Source: t.Name, Reason: reason, Detail: t.w.Masker.Text(err.Error())}
}

// Issue is an open issue with the source's label.
type Issue struct {
	forge.Issue
	// Trusted is whether its author may give work. Who put the label on it does not count, since
	// an author can rewrite an issue afterwards.
	Trusted bool
}

// Issues returns the open issues with the label, oldest first.
func (t *Tracker) Issues(ctx context.Context) (found []Issue, err error) {
	err = t.read(ctx, func() error {
		all, err := t.forge.Issues(ctx, t.Label)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(all, func(issue forge.Issue) bool { return issue.Number <= 0 }) {
			return t.noIssue()
		}
		all = slices.DeleteFunc(all, func(issue forge.Issue) bool { return !issue.Open || !issue.Has(t.Label) })
		if len(all) == 0 {
			return t.checkLabel(ctx)
		}
		// An issue may be on two pages, if another was added in between.
		order.By(all, func(a, b forge.Issue) int { return a.Number - b.Number })
		all = slices.CompactFunc(all, func(a, b forge.Issue) bool { return a.Number == b.Number })
		authors := make([]forge.User, len(all))
		for i, issue := range all {
			authors[i] = issue.Author
		}
		if err := t.learnRights(ctx, authors); err != nil {
			return err
		}
		for _, issue := range all {
			found = append(found, Issue{issue, t.trusts(issue.Author)})
		}
		return nil
	})
	return found, err
}

func (t *Tracker) noIssue() error {
	return errors.New(t.w.Config.Lang.F("the reply holds no issue; check %s.kind and %[1]s.url", "応答が issue ではありません。%s.kind と %[1]s.url を確認してください", t.Key))
}

// gone reports whether an error means that an issue or a pull request was deleted or transferred,
// and otherwise returns the error. A token that has lost its access and a repository that has moved
// get the same replies, so it asks for the repository.
func (t *Tracker) gone(ctx context.Context, err error) (bool, error) {
	if !forge.IsNotFound(err) && !forge.IsMoved(err) {
		return false, err
	}
	_, err = t.forge.Repository(ctx)
	return err == nil, err
}

// checkLabel fails if the repository has no such label, since a misspelt one would look like no work.
func (t *Tracker) checkLabel(ctx context.Context) error {
	exists, err := t.forge.HasLabel(ctx, t.Label)
	if err == nil && !exists {
		return errors.New(t.w.Config.Lang.F(`it has no label "%s"; create that label, or correct %s.label`, "ラベル「%s」がありません。ラベルを作るか、%s.label を直してください", t.Label, t.Key))
	}
	return err
}

// learnRights asks the forge about those of some users who are not known yet.
func (t *Tracker) learnRights(ctx context.Context, users []forge.User) error {
	var unknown []forge.User
	for _, user := range users {
		_, known := t.writers[user.Login]
		if !known && user.Login != "" && !t.trusts(user) && !slices.Contains(unknown, user) {
			unknown = append(unknown, user)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	writers, err := t.forge.Writers(ctx, unknown)
	// GitHub tells the rights only to a user who may push. Any other user's token has the authors to go by.
	if err != nil && (!forge.IsForbidden(err) || len(t.Authors) == 0) {
		return err
	}
	for _, user := range unknown {
		t.writers[user.Login] = slices.Contains(writers, user)
	}
	return nil
}

func (t *Tracker) trusts(user forge.User) bool {
	return user.Login != "" && (slices.Contains(t.Authors, user.Login) || t.writers[user.Login])
}

// Standing returns why an issue is no longer to start, or "".
func (t *Tracker) Standing(ctx context.Context, number int) (reason events.Reason, err error) {
	err = t.read(ctx, func() error {
		issue, err := t.forge.Issue(ctx, number)
		gone, err := t.gone(ctx, err)
		switch {
		case gone:
			reason = events.ReasonDropped
		case err != nil:
			return err
		case issue.Number != number:
			return t.noIssue()
		case !issue.Open:
			reason = events.ReasonDone
		case !issue.Has(t.Label):
			reason = events.ReasonDropped
		}
		return nil
	})
	return reason, err
}

// Reopened returns those of some issues that were reopened after the comment for their last outcome,
// and after the decision on its work.
func (t *Tracker) Reopened(ctx context.Context, numbers []int) (reopened []int, err error) {
	state := readPosts(ctx, t.w)
	for _, number := range numbers {
		latest, known := state.Latest[t.ItemID(number)]
		if !known {
			continue
		}
		err = t.read(ctx, func() error {
			at, err := t.forge.Reopened(ctx, number)
			var comments []forge.Comment
			if err == nil && !at.IsZero() {
				comments, err = t.forge.Comments(ctx, number)
			}
			// Anyone can copy a marker, but only into a later comment.
			own := slices.IndexFunc(comments, func(c forge.Comment) bool { return markerOf(c.Body) == latest.Marker })
			if own >= 0 && at.After(comments[own].At) && !at.Before(latest.Decided) {
				reopened = append(reopened, number)
			}
			return err
		})
		if err != nil {
			break
		}
	}
	return reopened, err
}

// Succeeded reports whether this host has done an issue, and its work was not rejected. It makes no request.
func (t *Tracker) Succeeded(ctx context.Context, number int) bool {
	return t.w.Review(ctx).HasWaiting(t.ItemID(number)) || readPosts(ctx, t.w).Latest[t.ItemID(number)].Done
}

// Discussion returns what trusted people have said on an issue, or "".
func (t *Tracker) Discussion(ctx context.Context, number int) (said string, err error) {
	err = t.read(ctx, func() error {
		comments, err := t.forge.Comments(ctx, number)
		if err == nil {
			said, err = t.trustedWords(ctx, comments)
		}
		return err
	})
	return said, err
}

// mostSaid is how many bytes of the latest comments are read. An answer may have as many.
const mostSaid = 16 << 10

// trustedWords joins the comments of trusted people, except ledger's own. It masks them.
func (t *Tracker) trustedWords(ctx context.Context, comments []forge.Comment) (string, error) {
	comments = slices.DeleteFunc(comments, func(c forge.Comment) bool { return markerOf(c.Body) != "" || strings.TrimSpace(c.Body) == "" })
	authors := make([]forge.User, len(comments))
	for i, comment := range comments {
		authors[i] = comment.Author
	}
	if err := t.learnRights(ctx, authors); err != nil {
		return "", err
	}
	var parts []string
	room := mostSaid
	for _, comment := range slices.Backward(comments) {
		if !t.trusts(comment.Author) || room <= 0 {
			continue
		}
		part := strings.TrimSpace(t.w.Masker.Text(strings.TrimPrefix(comment.Path+": ", ": ") + comment.Body))
		if len(part) > room {
			part = strings.ToValidUTF8(part[:room], "") + "…"
		}
		room -= len(part)
		parts = append(parts, part)
	}
	slices.Reverse(parts)
	return strings.Join(parts, "\n\n"), nil
}
