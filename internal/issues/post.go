package issues

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/forge"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/issues/posts"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
)

const (
	// lockName is the lock of the one process that posts, or records replies.
	lockName = "forges"
	// exchangeTime bounds a call of Post or Replies. What is left stays owed.
	exchangeTime = 5 * time.Minute
	// owedNights is how long a post is tried.
	owedNights = 14
	// settleTime is how long a forge gets to finish a write whose reply was never read.
	settleTime = 3 * time.Second
)

func readPosts(ctx context.Context, w *workspace.Workspace) *posts.Posts {
	return workspace.Recall[posts.Posts](ctx, w, "posts-2", posts.Types()...)
}

// Post sends what the forges are owed, and records each post. It leaves out the outcomes that are
// still open, since another agent may take the item over. It returns a fault for each source that is still owed something.
func (all Trackers) Post(ctx context.Context, rec *workspace.Recorder, open func(run, item string) bool) (faults []events.SourceFault) {
	if len(all) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, exchangeTime)
	defer cancel()
	lock, lockErr := traces.Acquire(ctx, rec.Home, lockName, exchangeTime)
	defer lock.Release()
	state := readPosts(context.WithoutCancel(ctx), rec.Workspace)
	for _, o := range slices.Clone(state.Outcomes) {
		t := all.Find(o.Issue.TodoID)
		if t == nil || o.Owed() == "" || open(o.Run, o.Item) || o.Night < rec.Day(-owedNights) && o.Owed() != events.PostClose {
			continue
		}
		err := cmp.Or(lockErr, t.down, t.postsDown, t.unposted[o.Attempt])
		if err == nil {
			err = t.settle(ctx, rec, state, o.Attempt)
			t.unposted[o.Attempt] = err
		}
		if forge.IsUnavailable(err) {
			t.postsDown = err
		}
		if err != nil && !slices.ContainsFunc(faults, func(f events.SourceFault) bool { return f.Source == t.Name }) {
			faults = append(faults, t.Fault(events.ReasonUnposted, errors.New(rec.Config.Lang.F("issue %d: %v", "issue %d: %v", o.Issue.Number, err))))
		}
	}
	return faults
}

// settle makes each post that an attempt is owed, and none twice.
func (t *Tracker) settle(ctx context.Context, rec *workspace.Recorder, state *posts.Posts, attempt string) error {
	for _, post := range []events.Post{events.PostPull, events.PostComment, events.PostClose} {
		o, kept := state.Of(attempt)
		if !kept || o.Owed() != post {
			continue
		}
		posted := events.Posted{Source: t.Name, Item: o.Item, Attempt: o.Attempt, Issue: o.Issue.Number, Post: post, Pull: o.Pull, URL: o.URL}
		err := t.writing(ctx, func() error { return t.post(ctx, o, &posted) })
		if err != nil {
			return err
		}
		// The fold must meet a post after its exit.
		own := *rec
		own.NightName = max(rec.NightName, o.Night)
		state.Apply(own.Record(posted))
	}
	return nil
}

// writing runs a write. If the last one was cut off, as by a kill, it first waits for the forge to
// finish that, so that the search for it can find it. A file exists for as long as that is in doubt.
func (t *Tracker) writing(ctx context.Context, write func() error) error {
	path := t.w.Home.State("posting-" + t.ID())
	// The file's age says little, since reads and a push came between it and the write.
	if _, err := os.Stat(path); err == nil {
		clock.Wait(ctx, clock.System{}, settleTime)
	}
	if err := os.WriteFile(path, []byte("\n"), 0o600); err != nil {
		return home.Unwritable(err)
	}
	err := write()
	if reply, failed := errors.AsType[*forge.Error](err); !failed || reply.Status/100 == 4 {
		_ = os.Remove(path)
	}
	return err
}

// post makes one post, unless the forge has it already.
func (t *Tracker) post(ctx context.Context, o posts.Outcome, posted *events.Posted) error {
	switch posted.Post {
	case events.PostPull:
		pull, err := t.openPull(ctx, o)
		posted.Pull, posted.URL = pull.Number, pull.URL
		return err
	case events.PostClose:
		pull, err := t.forge.Pull(ctx, o.Pull)
		if err == nil && !pull.Closed {
			err = t.forge.ClosePull(ctx, o.Pull)
		}
		posted.Gone, err = t.gone(ctx, err)
		return err
	default:
		comments, err := t.forge.Comments(ctx, o.Issue.Number)
		if err != nil || slices.ContainsFunc(comments, func(c forge.Comment) bool { return markerOf(c.Body) == o.Marker }) {
			posted.Gone, err = t.gone(ctx, err)
			return err
		}
		return t.forge.Comment(ctx, o.Issue.Number, t.comment(o))
	}
}

func (t *Tracker) openPull(ctx context.Context, o posts.Outcome) (forge.Pull, error) {
	draft := t.draft(o)
	found, err := t.forge.FindPull(ctx, draft.Base, draft.Head)
	switch {
	case err != nil:
		return forge.Pull{}, err
	case found != nil:
		return *found, nil
	}
	if err := t.push(ctx, o.Repo, o.Issue.Remote, o.Offer.Commit, draft.Head); err != nil {
		return forge.Pull{}, err
	}
	return t.forge.OpenPull(ctx, draft)
}

// Pulls returns the address of each pull request that is not merged, by its attempt. It makes no request.
func (all Trackers) Pulls(ctx context.Context) map[string]string {
	pulls := map[string]string{}
	if len(all) > 0 {
		for _, o := range readPosts(ctx, all[0].w).Outcomes {
			pulls[o.Attempt] = o.URL
		}
	}
	return pulls
}
