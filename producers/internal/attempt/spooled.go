package attempt

import (
	"encoding/json"
	"path/filepath"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/added"
)

// recordSpooled records the messages of a child that cannot reach the log, and its proposals.
func (a *Attempt) recordSpooled(slot *resultSlot, last bool) {
	for _, message := range slot.spool.Next(last) {
		a.rec.Record(events.Progress{Message: a.toHost(message), Item: a.Work.ID})
	}
	for _, line := range slot.proposals.Next(last) {
		slot.proposed++
		var typed events.Added
		if err := json.Unmarshal([]byte(line), &typed); err != nil || slot.proposed > added.MostProposals {
			continue
		}
		// It is for the user's folder, and not for the worktree or the sandbox that the child sees.
		workdir := a.paths.ToHost(typed.Workdir)
		if inside, err := filepath.Rel(a.Work.Dir, workdir); err != nil {
			workdir = a.Work.Workdir
		} else if filepath.IsLocal(inside) {
			workdir = filepath.Join(a.Work.Workdir, inside)
		}
		proposal, err := added.New(a.rec.Config.Lang, a.rec.Masker, events.Added{Title: typed.Title, Body: typed.Body, Check: typed.Check, Workdir: workdir, ProposedBy: a.Work.ID})
		if err == nil {
			a.rec.Record(proposal)
		}
	}
}
