package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

// VerdictProjector writes each night's verdict.
var VerdictProjector = Projector{
	Name:  "verdict",
	Pass:  writeVerdictViews,
	Wakes: func(e events.Event) bool { return e.Data.Type() != events.TypeProgress },
}

// viewsCheckpoint records which views `project verdict` has written. It can be deleted.
type viewsCheckpoint struct {
	Host   string              `json:"host"`
	Lang   text.Lang           `json:"lang"`
	Nights map[string]viewMark `json:"nights"`
}

// viewMark holds the sizes of a night's journal and of the view made from it.
type viewMark struct {
	Journal int64 `json:"journal"`
	View    int64 `json:"view"`
}

const checkpointEvery = 100

// writeVerdictViews brings verdicts/ up to date. A view is a function of its night's
// events and the language alone, so its bytes do not depend on how it was reached.
func writeVerdictViews(ctx context.Context, w *workspace.Workspace, rebuild bool) error {
	lock, err := traces.Acquire(ctx, w.Home, "verdicts", time.Minute)
	if err != nil {
		return fmt.Errorf("lock the verdict views: %w; end the other `ledger project verdict`, or make the home writable", err)
	}
	defer lock.Release()
	atomicfile.Sweep(w.Home.Verdicts())
	path := w.Home.State("verdicts-1.checkpoint")
	var done viewsCheckpoint
	data, _ := text.ReadBytes(path, 64<<20)
	err = json.Unmarshal(data, &done)
	if rebuild || err != nil || done.Host != w.Config.Host || done.Lang != w.Config.Lang || done.Nights == nil {
		done = viewsCheckpoint{w.Config.Host, w.Config.Lang, map[string]viewMark{}}
	}
	save := func() error {
		data, err := json.Marshal(done)
		return errors.Join(err, atomicfile.Write(path, data))
	}
	written := 0
	sizes := map[string]int64{}
	for _, size := range w.Log.Sizes(w.Config.Host) {
		sizes[size.Night] = size.Bytes
	}
	for _, night := range w.Log.Nights(ctx, w.Config.Host, "") {
		view := filepath.Join(w.Home.Verdicts(), night+".json")
		if mark := (viewMark{sizes[night], fileSize(view)}); mark.Journal > 0 && done.Nights[night] == mark {
			continue
		}
		all := w.Log.Night(ctx, w.Config.Host, night)
		if err := ctx.Err(); err != nil {
			return errors.Join(err, save())
		}
		if err := writeVerdictView(w, view, all); err != nil {
			return home.Unwritable(fmt.Errorf("write the view: %w", err))
		}
		// Without the stream, a journal that was cut would be taken as complete.
		if _, down := w.Log.Health(); down == nil {
			done.Nights[night] = viewMark{sizes[night], fileSize(view)}
		}
		written++
		if written%checkpointEvery == 0 {
			_ = save() // The final save reports an error.
		}
	}
	return save()
}

func writeVerdictView(w *workspace.Workspace, path string, all []events.Event) error {
	if !slices.ContainsFunc(all, verdict.Concerns) {
		return nil
	}
	last := all[len(all)-1]
	judged, _, _ := verdict.Replay(all, last.Time)
	return WriteView(path, words(w).Report(last.Host, last.Night, judged))
}

func fileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
