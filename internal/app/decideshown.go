package app

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/history"
	"nightledger.example/ledger/projectors/review"
)

// A page or a walk may be hours old when a person decides. So each function here takes the exact work or
// question that it showed, and changes nothing if that no longer waits.

// Shown is what a person saw before an accept. [Accept] compares it once it has its turn.
type Shown struct {
	// Attempts are the work that may be taken.
	Attempts []string
	// Targets has each [ReviewItem.Target]. It is empty if no branch was named, as in the terminal.
	Targets []string
}

func (s *Shown) has(work review.Work) bool {
	return s == nil || slices.Contains(s.Attempts, work.Attempt)
}

func (s *Shown) leadsTo(repo, branch string) bool {
	return s == nil || len(s.Targets) == 0 || slices.Contains(s.Targets, keyOf(repo, branch))
}

// Target tells apart the repository and the branch that an accept would move.
func (i ReviewItem) Target() string { return keyOf(i.Repo, i.Onto) }

// AcceptShown is [Accept] for the work of one attempt, with what it comes after.
func AcceptShown(ctx context.Context, w *workspace.Workspace, attempt string, shown Shown, checking func(command string)) (Decided, error) {
	return decideShown(ctx, w, attempt, events.Accepted, func() (Decided, error) {
		return Accept(ctx, w, AcceptOptions{Items: []string{attempt}, Shown: &shown, Checking: checking})
	})
}

// RejectShown is [Reject] for the work of one attempt.
func RejectShown(ctx context.Context, w *workspace.Workspace, attempt, why string) (Decided, error) {
	return decideShown(ctx, w, attempt, events.Rejected, func() (Decided, error) { return Reject(ctx, w, attempt, why) })
}

func decideShown(ctx context.Context, w *workspace.Workspace, attempt string, decision events.Decision, decide func() (Decided, error)) (Decided, error) {
	state := &landing.Preview(ctx, w).Review
	if state.Waits(attempt) {
		result, err := decide()
		if len(result.Decisions) > 0 {
			return result, err
		}
		// Another tab may have decided while this one waited for its turn.
		state = w.Review(ctx)
		if state.Waits(attempt) {
			return result, err
		}
	}
	say := words(w)
	at := slices.IndexFunc(state.Works, func(work review.Work) bool { return work.Attempt == attempt })
	if at < 0 {
		return Decided{}, errors.New(say.F("That work no longer waits; a later run may have replaced it. Nothing changed.", "その作業はもうレビュー待ちではありません（後の実行で置き換えられた可能性があります）。何も変更していません。"))
	}
	work := state.Works[at]
	already := say.F(`"%s" is accepted already. Nothing changed.`, "「%s」は承認済みです。何も変更していません。", work.Offer.Title)
	if work.Decision == events.Rejected {
		already = say.F(`"%s" is rejected already. Nothing changed.`, "「%s」は却下済みです。何も変更していません。", work.Offer.Title)
	}
	if work.Decision != decision {
		return Decided{}, errors.New(already)
	}
	return Decided{Notes: []string{already}}, nil
}

// Key tells a question apart from other items' questions, and from its own item's later ones.
func (q Question) Key() string { return keyOf(q.ID, q.Question) }

// Key tells a proposal apart from any other, even from one with its ID and another text or check.
func (p ProposedItem) Key() string { return keyOf(p.ID, p.Title, p.Body, p.Check, p.Workdir) }

func keyOf(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// DecideProposalShown is [DecideProposal] for the proposal with a key.
func DecideProposalShown(ctx context.Context, w *workspace.Workspace, key string, decision events.Decision) (Decided, error) {
	for _, proposal := range proposalsOf(w.History(ctx)) {
		if proposal.Key() == key {
			return DecideProposal(ctx, w, proposal.ID, decision)
		}
	}
	return Decided{}, errors.New(words(w).F("That proposal is decided already. Nothing changed.", "その提案は判断済みです。何も変更していません。"))
}

// AnswerShown is [Answer] for the question with a key. Of two answers, only the first is recorded.
func AnswerShown(ctx context.Context, w *workspace.Workspace, key, answer string) (events.Answer, error) {
	say := words(w)
	if text.Line(answer) == "" {
		return events.Answer{}, Usagef("%s", say.F("The answer is empty.", "回答が空です。"))
	}
	if w.Broken != nil {
		return events.Answer{}, w.Broken
	}
	d, err := landing.BeginDecisions(ctx, w)
	if err != nil {
		return events.Answer{}, err
	}
	defer d.End()
	for _, q := range reviewList(ctx, w, d.History).Questions {
		if q.Key() == key {
			return Answer(ctx, w, AnswerOptions{Item: q.ID, Text: answer})
		}
	}
	return events.Answer{}, errors.New(say.F("That question is answered already, or its item has changed. Nothing more was recorded.", "その質問は回答済みか、項目が変更されています。新たな記録はしていません。"))
}

// SkipShown is [Skip] for the item of an attempt in the run that is going on.
func SkipShown(ctx context.Context, w *workspace.Workspace, attempt string) (title string, err error) {
	item, running := "", false
	if lock := runningLock(w); lock != nil && events.ValidNight(lock.Night) {
		for _, e := range w.Log.Skim(ctx, w.Config.Host, lock.Night, events.TypeSpawn, events.TypeExit) {
			if spawn, ok := e.Data.(events.Spawn); ok && spawn.Attempt == attempt && e.Run == lock.Run {
				item, running = spawn.Item, true
			} else if exit, ok := e.Data.(events.Exit); ok && exit.Item == item && exit.Source == events.SourceNight {
				// After a fix round has begun, the person still means the same item.
				running = running && exit.Continued
			}
		}
	}
	if !running {
		return "", errors.New(words(w).F("That item has ended already. Nothing changed.", "その項目はすでに終了しています。何も変更していません。"))
	}
	return Skip(ctx, w, item)
}

// DropShown is [Drop] for the added item with an ID.
func DropShown(ctx context.Context, w *workspace.Workspace, id string) (events.Removed, error) {
	if !slices.ContainsFunc(w.History(ctx).Added, func(item history.AddedItem) bool { return item.Item == id }) {
		return events.Removed{}, errors.New(words(w).F("That item is no longer queued. Nothing changed.", "その項目はもうキューにありません。何も変更していません。"))
	}
	return Drop(ctx, w, id)
}
