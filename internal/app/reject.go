package app

import (
	"context"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// Decided is the result of [Accept] and [Reject].
type Decided struct {
	Decisions []events.Reviewed
	// Notes say what else a person should know, such as what was left out.
	Notes []string
}

// Reject rejects an item's waiting work. With a reason, the item runs again.
func Reject(ctx context.Context, w *workspace.Workspace, item, why string) (result Decided, err error) {
	say := words(w)
	why = w.Masker.Text(strings.TrimSpace(text.Plain(why)))
	if err := refuseInAttempt(say); err != nil {
		return result, err
	}
	if len(why) > longestAnswer {
		return result, Usagef("%s", say.F("the reason is over the limit of 16 KiB; put it in a file, and name that in the reason", "理由が上限の 16 KiB を超えています。ファイルに書いて、そのパスを理由にしてください"))
	}
	d, err := landing.BeginDecisions(ctx, w)
	if err != nil {
		return result, err
	}
	defer d.End()
	switch proposal, err := findProposal(w, d.History, item); {
	case err != nil:
		return result, err
	case proposal != nil:
		return DecideProposal(ctx, w, proposal.Item, events.Rejected)
	}
	works, err := findUndecided(say, &d.Review, item, events.Rejected)
	if err != nil {
		return result, err
	}
	if len(works) == 0 {
		result.Notes = []string{say.F("That work is rejected already. `ledger answer` gives its item a reason, and lets it run again.",
			"その作業は却下済みです。`ledger answer` で理由を渡すと、再実行されます。")}
	}
	for _, work := range works {
		decision := work.Decide(events.Rejected)
		decision.Why = why
		if err := d.Record(decision); err != nil {
			return result, err
		}
		result.Decisions = append(result.Decisions, decision)
	}
	for _, other := range d.Review.Waiting() {
		switch {
		case !slices.ContainsFunc(works, other.Needs):
		case other.Item == works[0].Item:
			result.Notes = append(result.Notes, say.F(`A later run of "%s" builds on it, and cannot be accepted. Run the item again, or reject that too.`, "「%s」の後の実行はこの作業を土台にしているため、承認できません。項目を再実行するか、そちらも却下してください。", other.Offer.Title))
		default:
			result.Notes = append(result.Notes, say.F(`"%s" comes after it, and cannot be accepted until it is done again.`, "「%s」はこの項目の後続のため、やり直されるまで承認できません。", other.Offer.Title))
		}
	}
	return result, nil
}
