package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/demo/shop"
	"nightledger.example/ledger/internal/home"
)

// workInShop runs the night for real, so that its work waits for review. A run in the past needs a
// shifted clock, whose events are no history. It therefore runs in a home of its own, and its events
// are copied without that mark.
func (r *run) workInShop(ctx context.Context) error {
	stage := r.stage.At(r.Now())
	stage.Home = home.Dir(r.Home.Resolve("scratch"))
	if _, err := stage.Configure(r.present); err != nil {
		return err
	}
	var commands [][]string
	for _, task := range shop.Tasks(r.lang) {
		commands = append(commands, Add(task))
	}
	var export []byte
	for _, args := range append(commands, []string{"run"}, []string{"export"}) {
		var err error
		export, err = stage.Ledger(ctx, io.Discard, args...)
		if err != nil {
			return err
		}
	}
	for line := range strings.Lines(string(export)) {
		var e events.Event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			return err
		}
		// The simulation gives the verdict, since it knows what was sent before.
		if e.Data.Type() == events.TypeProbe {
			break
		}
		e.Seq, e.Shifted = 0, false
		r.keepError(r.Log.Append(e))
		r.clock.now, r.rec.Run = e.Time, e.Run
		switch boot, _ := e.Data.(events.Boot); boot.Phase {
		case events.PhaseStart:
			r.trace(boot.Phase, fmt.Sprint("pid ", boot.PID))
		case events.PhaseExit:
			r.trace(boot.Phase, fmt.Sprint("0 after ", e.Time.Sub(stage.Now).Round(time.Second)))
		default:
		}
	}
	r.keepError(os.CopyFS(r.Home.Output(), os.DirFS(stage.Home.Output())))
	r.keepError(os.RemoveAll(string(stage.Home)))
	_, err := r.stage.Git().Run(ctx, "worktree", "prune")
	return err
}
