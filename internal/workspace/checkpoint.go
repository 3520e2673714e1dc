package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"strconv"

	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/text"
)

// checkpoint is a fold's state after the nights before a date. It can be deleted at any time.
type checkpoint struct {
	Before string `json:"before"`
	// Seal is a hash of the state, and of the sizes of those nights' journals. A
	// late event, an import or a repair changes it, and the fold starts over.
	Seal  string          `json:"seal"`
	State json.RawMessage `json:"state"`
}

// maxCheckpoint is the most bytes that are read of a checkpoint. With a bigger one, the fold starts over.
const maxCheckpoint = 64 << 20

// unsettledDays is how many days a night stays out of checkpoints, because it may still change.
const unsettledDays = 1

// Checkpoint returns the file of a fold. A rehearsal sees more events, so it has its own.
func (w *Workspace) Checkpoint(name string) string {
	if w.Shifted() {
		name += "-shifted"
	}
	return w.Home.State(name + ".checkpoint")
}

// loadCheckpoint fills state, and returns the date that it reaches. If ok is false, state is unusable.
func (w *Workspace) loadCheckpoint(name string, sizes []store.Size, state any) (before string, ok bool) {
	var c checkpoint
	data, _ := text.ReadBytes(w.Checkpoint(name), maxCheckpoint)
	if err := json.Unmarshal(data, &c); err != nil || c.Seal != w.seal(c, sizes) {
		return "", false
	}
	if err := json.Unmarshal(c.State, state); err != nil {
		return "", false
	}
	return c.Before, true
}

// saveCheckpoint saves nothing if the fold was stopped, or if the stream is down: a journal
// that was cut would then have been taken as complete.
func (w *Workspace) saveCheckpoint(ctx context.Context, name, before string, sizes []store.Size, state any) {
	if _, down := w.Log.Health(); down != nil || ctx.Err() != nil {
		return
	}
	c := checkpoint{Before: before}
	c.State, _ = json.Marshal(state)
	c.Seal = w.seal(c, sizes)
	data, _ := json.Marshal(c)
	_ = atomicfile.Write(w.Checkpoint(name), data) // Without it the next fold is only slower.
}

func (w *Workspace) seal(c checkpoint, sizes []store.Size) string {
	sealed := fmt.Appendf(nil, "%s %s %s", w.Config.Host, c.Before, c.State)
	for _, size := range sizes {
		if size.Night < c.Before {
			sealed = strconv.AppendInt(append(append(sealed, ' '), size.Night...), size.Bytes, 10)
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(sealed))
}

// RenewCheckpoints clears Hurried, and folds in full what a hurried [Recall] left partial, so that
// the next run finds checkpoints. A run calls it once its report is sent.
func (w *Workspace) RenewCheckpoints(ctx context.Context) {
	w.Hurried = false
	if _, down := w.Log.Health(); down != nil || ctx.Err() != nil {
		return
	}
	for _, fold := range w.partial.Range {
		fold.(func(context.Context))(ctx)
	}
	w.partial.Clear()
	// The batch folds the history in a process of its own. If that fold was partial, it left no checkpoint.
	if _, err := os.Stat(w.Checkpoint(historyCheckpoint)); err != nil && hurriedStart(w.Log.Sizes(w.Config.Host)) != "" {
		w.History(ctx)
	}
}
