// Package timetable finds the schedule in force: the current schedule.json, or else the last
// accepted version. It starts no process, so the verifier may use it too.
package timetable

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/slots"
)

// MaxPrompt is the most bytes that a task's prompt may have.
const MaxPrompt = 8 << 20

// Checkpoint names the checkpoint of the tasks' states.
const Checkpoint = "slots-2"

// Timetable is the schedule in force, and what the log knows of it.
type Timetable struct {
	*slots.Slots
	// File is never nil.
	File *schedule.File
	// Raw is schedule.json as it stands, or nil if there is none.
	Raw []byte
	// Snag is set if File is not the current schedule.json, and says why.
	Snag *events.Snag
	// Busy is whether a dispatcher was alive. Only [Look] sets it.
	Busy bool

	w *workspace.Workspace
}

// Hash returns the SHA-256 of a version or a key, or "" for nil.
func Hash(raw []byte) string {
	if raw == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(raw))
}

// Read returns the bytes of schedule.json, or nil if there is none.
func Read(dir home.Dir) ([]byte, error) {
	info, err := os.Stat(dir.Schedule())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, text.F("%v; make it readable", "%v。読み取れるようにしてください", err)
	case !info.Mode().IsRegular():
		return nil, text.F("%s: it is not a file; make it one", "%s: ファイルではありません。通常のファイルにしてください", dir.Schedule())
	case info.Size() > schedule.MaxSize:
		return nil, text.F("%s: it is over the limit of 4 MiB; keep prompts in prompts/, and drop the tasks that you no longer need",
			"%s: 上限の 4 MiB を超えています。プロンプトは prompts/ に置き、不要なタスクを削除してください", dir.Schedule())
	}
	raw, err := text.ReadBytes(dir.Schedule(), schedule.MaxSize)
	if err != nil {
		return nil, text.F("%v; make it readable", "%v。読み取れるようにしてください", err)
	}
	return raw, nil
}

// Parse reads a version, and checks its agents and prompts. Pending names a task whose
// prompt is about to be written. The error is masked, and in the user's language.
func Parse(w *workspace.Workspace, raw []byte, pending string) (*schedule.File, error) {
	if raw == nil {
		return empty(), nil
	}
	checks := schedule.Checks{Prompt: func(id string) error {
		if info, err := os.Stat(w.Home.Prompt(id)); id != pending && (err != nil || !info.Mode().IsRegular() || info.Size() == 0) {
			return text.F(`%s is missing or empty; write the prompt there, or give the task a "command"`,
				`%s がないか、空です。そこにプロンプトを書くか、タスクに "command" を指定してください`, w.Home.Prompt(id))
		}
		return nil
	}}
	// Broken settings may lack agents that the user has.
	if w.Broken == nil {
		checks.Agent = func(typed string) (string, error) {
			agent, err := w.Config.Agent(typed)
			return agent.Name, err
		}
		checks.Project = func(typed string) error {
			_, err := w.Config.Project(typed)
			return err
		}
	}
	file, err := schedule.Parse(w.Home.Schedule(), raw, checks)
	if err == nil {
		return file, nil
	}
	return file, errors.New(w.Masker.Text(w.Config.Lang.Error(err)))
}

func empty() *schedule.File {
	file, _ := schedule.Parse("", []byte(`{"tasks": []}`), schedule.Checks{})
	return file
}

// Used reports whether the home has, or has had, a schedule.
func Used(dir home.Dir) bool {
	_, noFile := os.Lstat(dir.Schedule())
	_, noVersions := os.Lstat(dir.State(copiesFolder))
	return noFile == nil || noVersions == nil
}

// Load returns the schedule in force. It records nothing.
func Load(ctx context.Context, w *workspace.Workspace) *Timetable {
	t := &Timetable{Slots: workspace.Recall[slots.Slots](ctx, w, Checkpoint, slots.Types()...), w: w}
	var err error
	t.Raw, err = Read(w.Home)
	if err == nil {
		t.File, err = Parse(w, t.Raw, "")
	}
	switch {
	case err != nil:
		t.Snag = &events.Snag{Reason: events.ReasonBroken, Subject: w.Home.Schedule(), Detail: text.Head(w.Config.Lang.Error(err), 1000)}
	case t.Unapproved():
		t.Snag = &events.Snag{Reason: events.ReasonUnapproved, Subject: w.Home.Schedule()}
	default:
		return t
	}
	t.File = t.acceptedFile(ctx)
	return t
}

// Look is [Load] for a caller other than the dispatcher. It also sets Busy, which distinguishes a
// running task from one whose dispatcher died.
func Look(ctx context.Context, w *workspace.Workspace) *Timetable {
	before := traces.Held(w.Home, traces.Dispatcher)
	t := Load(ctx, w)
	t.Busy = before || traces.Held(w.Home, traces.Dispatcher)
	return t
}

// State returns what the log knows of a task, for a timetable from [Look]. An attempt whose
// dispatcher has died is interrupted, as the next dispatch will record.
func (t *Timetable) State(id string) slots.Task {
	state := t.Tasks[id]
	if state.Latest.State == slots.Running && !t.Busy {
		state.Latest.State, state.Latest.Status, state.Latest.Ended = slots.Failed, events.StatusInterrupted, t.w.Now()
		state.LastRun = state.Latest
	}
	return state
}

// Unapproved reports whether the file was changed directly while there is a key.
func (t *Timetable) Unapproved() bool { return t.Key.Hash != "" && Hash(t.Raw) != t.Version.Hash }

// Accepted returns the bytes of the accepted version, or nil if there is none or it is lost.
func (t *Timetable) Accepted(ctx context.Context) []byte {
	if t.Version.Hash == "" {
		return nil
	}
	if kept := readCopy(t.w.Home, t.copyName(t.Version.Hash)); Hash(kept) == t.Version.Hash {
		return kept
	}
	for _, e := range t.w.Log.Skim(ctx, t.w.Config.Host, t.Night, events.TypeSchedule) {
		// A masked command cannot run.
		if version, ok := e.Data.(events.Schedule); ok && version.Hash == t.Version.Hash && version.Text != "" && !strings.Contains(version.Text, redact.Mask) {
			return []byte(version.Text)
		}
	}
	return nil
}

// copyName returns the name of a version's copy. A rehearsal has its own copies.
func (t *Timetable) copyName(hash string) string {
	if t.w.Shifted() {
		return "shifted-" + hash
	}
	return hash
}

// acceptedFile parses the accepted version without checks, so that a missing prompt or agent fails
// only its own task.
func (t *Timetable) acceptedFile(ctx context.Context) *schedule.File {
	if raw := t.Accepted(ctx); raw != nil {
		if file, err := schedule.Parse(t.w.Home.Schedule(), raw, schedule.Checks{}); err == nil {
			return file
		}
	}
	return empty()
}

// An event holds a version's text up to longestText bytes, and up to mostChanges of its changes.
const (
	maxEventText    = 128 << 10
	maxEventChanges = 200
)

// Accept makes a version the one in force, and records it unless it is that already. The
// caller holds the schedule's lock.
func (t *Timetable) Accept(ctx context.Context, rec *workspace.Recorder, raw []byte, file *schedule.File, by string) {
	hash, old := Hash(raw), t.Version.Hash
	if raw != nil {
		_ = writeCopy(t.w.Home, t.copyName(hash), raw) // The event has it too.
	}
	if hash != old {
		if raw == nil && by == "edit" && len(t.acceptedFile(ctx).Tasks) > 0 {
			rec.Record(events.Snag{Reason: events.ReasonDeleted, Subject: t.w.Home.Schedule()})
		}
		version := events.Schedule{Number: t.Version.Number + 1, Hash: hash, By: by, Changes: append([]string{}, schedule.Changes(t.acceptedFile(ctx), file)...)}
		if n := len(version.Changes); n > maxEventChanges {
			version.Changes = append(version.Changes[:maxEventChanges], fmt.Sprint("… ", n-maxEventChanges))
		}
		if whole := text.DecodeFile(raw); len(whole) <= maxEventText {
			version.Text = whole
		}
		t.Apply(rec.Record(version))
		if old != "" {
			removeCopy(t.w.Home, t.copyName(old))
		}
	}
	t.Raw, t.File, t.Snag = raw, file, nil
}
