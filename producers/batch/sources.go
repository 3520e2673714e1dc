package batch

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/issues"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/source"
	"nightledger.example/ledger/producers/internal/todo"
	"nightledger.example/ledger/projectors/history"
)

// readTime bounds the reading of the sources that are not files.
const readTime = 10 * time.Minute

// reading is a source, and what it held when the plan was made.
type reading struct {
	source.Source
	source.Origin
	// setting is the key that names a further TODO file.
	setting string
	listing source.Listing
	err     error
	// before is a file's state from before it was read, or nil.
	before os.FileInfo
}

func (r Request) fileReading(w *workspace.Workspace, path string) *reading {
	file := source.NewTodoFile(path, todo.Options{Headings: r.Settings.Headings, Projects: w.Config.ProjectNames(), Today: w.Now(), Mask: w.Masker.Text})
	before, _ := os.Stat(file.Path())
	return &reading{Source: file, Origin: source.Origin{Name: path, File: path}, before: before}
}

func (rd *reading) read(ctx context.Context) {
	rd.listing, rd.err = rd.Items(ctx)
	rd.TodoID, rd.Background = rd.ID(), rd.listing.Background
	for i := range rd.listing.Items {
		rd.listing.Items[i].From = rd.Origin
	}
}

// readOthers reads the added items and the [[source]] tables, in that order.
func (r Request) readOthers(ctx context.Context, w *workspace.Workspace, trackers issues.Trackers, past *history.History) (all []*reading) {
	ctx, cancel := context.WithTimeout(ctx, readTime)
	defer cancel()
	if past.HasAdded {
		all = append(all, &reading{Source: source.Added(past.Added), Origin: source.Origin{Name: events.AddedID}})
		all[0].read(ctx)
	}
	// The forges are read side by side, so that one that hangs does not hold up the others.
	var forges sync.WaitGroup
	defer forges.Wait()
	for _, s := range w.Config.Sources {
		rd := &reading{}
		switch {
		case s.Kind == config.KindFile:
			rd = r.fileReading(w, s.Path)
			rd.setting = s.Key + ".path"
		case s.IsForge():
			rd.Source, trackers = source.Forge{Tracker: trackers[0], Masker: w.Masker}, trackers[1:]
		default:
			dir, _ := r.PlaceOf(w.Config, s)
			rd.Source = source.Command{WorkSource: s, Workspace: w, Dir: dir}
		}
		rd.Name, rd.Workdir, rd.Project = s.Name, s.Workdir, s.Project
		if r.Offline && s.Kind != config.KindFile {
			rd.Source = source.Remembered{Source: rd.Source, Past: past}
		}
		all = append(all, rd)
		if s.IsForge() {
			forges.Go(func() { rd.read(ctx) })
		} else {
			rd.read(ctx)
		}
	}
	return all
}

// fault describes why the source could not be read.
func (rd *reading) fault(w *workspace.Workspace) events.SourceFault {
	fault := events.SourceFault{Source: rd.Name, Setting: rd.setting, Reason: events.ReasonUnreadable, Detail: w.Masker.Text(rd.err.Error())}
	if cause, ok := errors.AsType[*source.Error](rd.err); ok {
		fault.Reason, fault.Detail = cause.Reason, cause.Detail
	}
	return fault
}

// gather puts the items of all readings in the plan's list, and notes those that failed. It returns
// the abort for a TODO file that cannot be read, if there is nothing else to work on.
func (p *Plan) gather(w *workspace.Workspace, r Request, past *history.History) *events.Boot {
	main := p.readings[0]
	if main.err != nil {
		fault := main.fault(w)
		needless := fault.Reason == events.ReasonTodoMissing && r.Settings.Todo == r.Settings.DefaultTodo && len(p.readings) > 1
		if !needless && len(w.Config.Sources)+len(past.Added) == 0 {
			return &events.Boot{Phase: events.PhaseAbort, Reason: fault.Reason, Subject: r.Settings.Todo, Detail: fault.Detail}
		}
		if !needless {
			p.Faults = append(p.Faults, fault)
		}
	}
	p.Background, p.Empty = main.Background, main.listing.Empty
	seen := map[string]bool{}
	for _, rd := range p.readings {
		switch {
		case rd == main:
		case rd.err != nil:
			p.Faults = append(p.Faults, rd.fault(w))
		case rd.listing.Empty:
			p.Faults = append(p.Faults, events.SourceFault{Source: rd.Name, Setting: rd.setting, Reason: events.ReasonTodoEmpty})
		}
		if rd.err != nil {
			continue
		}
		p.Sources = append(p.Sources, rd.Name)
		for _, list := range rd.listing.Unread {
			if rd != main {
				list.File = rd.File
			}
			p.Unread = append(p.Unread, list)
		}
		for _, item := range rd.listing.Items {
			// Two sources may have one issue or one file, and a command may print an ID twice.
			if item.ID != "" && seen[item.ID] && rd != main {
				item.ID, item.Dropped = "", events.ReasonDuplicate
			}
			seen[item.ID] = true
			p.listed = append(p.listed, item)
		}
	}
	return nil
}

// dropClaimed drops the issues that other hosts hold. If the cluster cannot answer, it warns, and
// each issue is withheld when its turn comes.
func (p *Plan) dropClaimed(ctx context.Context, w *workspace.Workspace) {
	if len(p.trackers) == 0 {
		return
	}
	holders, err := p.claims.Holders(ctx)
	if err != nil {
		p.Warnings = append(p.Warnings, w.Config.Lang.F("this host is cut off from the cluster, and starts no issue until it is back; other hosts may have those that are listed (%s)",
			"クラスタに接続できないため、復旧するまで issue は開始しません。一覧の issue は別のホストが担当している場合があります（%s）", w.Masker.Text(err.Error())))
	}
	for i, item := range p.listed {
		if item.Dropped == "" && holders.Other(item.ID, w.Config.Host, w.Now()) != "" {
			p.listed[i].Dropped = events.ReasonClaimed
		}
	}
}

// known returns what the history says of each listed item, for its present text.
func (p *Plan) known(past *history.History) map[string]history.Record {
	records := map[string]history.Record{}
	for _, item := range p.listed {
		record := past.Of(item.From.TodoID, item.ID).At(item.Version)
		// An issue is not done again while its work waits, even if it is edited or labelled anew.
		record.Finished = record.Finished || item.Version != "" && past.Review.HasWaiting(item.ID)
		if record != (history.Record{}) {
			records[item.ID] = record
		}
	}
	return records
}
