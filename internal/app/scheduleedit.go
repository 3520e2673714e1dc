package app

import (
	"context"
	"errors"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/dispatch"
)

// ScheduleEditor changes schedule.json. It holds the schedule's lock until it is closed.
type ScheduleEditor struct {
	w      *workspace.Workspace
	editor *dispatch.Editor
}

// EditSchedule opens the schedule for changes. Key is the write key, or "" if the caller has none.
func EditSchedule(ctx context.Context, w *workspace.Workspace, key string, observe Observer) ScheduleEditor {
	return ScheduleEditor{w, dispatch.Edit(ctx, asideRecorder(w, observe), key)}
}

// Close releases the lock.
func (s ScheduleEditor) Close() { s.editor.Close() }

// ScheduleChange is the result of [ScheduleEditor.Change].
type ScheduleChange struct {
	// Request is the ID under which the change waits for approval. It is empty if the change was made.
	Request  string
	Warnings []string
}

// Change adds, sets or removes a task. Without the write key, it files a request instead.
func (s ScheduleEditor) Change(ctx context.Context, change events.Request) (ScheduleChange, error) {
	change.Prompt = strings.TrimSpace(text.DecodeFile([]byte(change.Prompt)))
	request, err := s.editor.Change(ctx, change)
	if request != "" {
		return ScheduleChange{request, []string{words(s.w).F("without the key, this is filed as a request; its owner runs `ledger schedule approve %s`", "キーがないため申請として登録しました。キーの所有者が `ledger schedule approve %s` で承認します", request)}}, nil
	}
	if err != nil {
		return ScheduleChange{}, err
	}
	return ScheduleChange{Warnings: changeWarnings(ctx, s.w, change)}, nil
}

// changeWarnings returns what the user should know after a change.
func changeWarnings(ctx context.Context, w *workspace.Workspace, change events.Request) (warnings []string) {
	say := words(w)
	if change.Verb == "set" && change.Prompt != "" {
		warnings = append(warnings, say.F("wrote %s", "%s に書き込みました", w.Home.Prompt(change.Item)))
	}
	if task, err := ReadSchedule(ctx, w).task(change.Item); err == nil {
		if problem := missingProgram(w, task); problem != "" {
			warnings = append(warnings, problem)
		}
	}
	if change.Verb == "add" && !isInstalled(w) {
		warnings = append(warnings, say.F("tasks run once `ledger deploy install` has been run", "タスクは `ledger deploy install` で登録すると実行されます"))
		if w.Config.Night.Enabled {
			warnings = append(warnings, say.F("that installs the night batch too; for tasks alone, write enabled = false under [night] in ledger.toml",
				"夜間バッチも一緒に登録されます。定期タスクだけにするには、ledger.toml の [night] の下に enabled = false と書いてください"))
		}
	}
	return warnings
}

// KeyOptions says what becomes of the write key.
type KeyOptions struct {
	// Off removes the key instead of making a new one.
	Off bool
	// Lost goes ahead without the old key.
	Lost bool
}

// NewKey replaces the write key, and returns the new one.
func (s ScheduleEditor) NewKey(ctx context.Context, o KeyOptions) (string, error) {
	s.editor.Allowed = s.editor.Allowed || o.Lost
	key, err := s.editor.NewKey(ctx, o.Off)
	if errors.Is(err, dispatch.ErrNoKey) {
		return "", errors.New(err.Error() + ", or if it is lost, run `ledger schedule key --lost` at a terminal")
	}
	return key, err
}

// DecideRequest applies or drops a request.
func (s ScheduleEditor) DecideRequest(ctx context.Context, id string, approve bool) error {
	return s.editor.Decide(ctx, id, approve)
}

// DecideFile accepts a direct edit of schedule.json, or puts the accepted schedule back. In the
// second case it returns the path at which the edit is kept.
func (s ScheduleEditor) DecideFile(ctx context.Context, approve bool) (kept string, err error) {
	if approve {
		return "", s.editor.ApproveFile(ctx)
	}
	return s.editor.RejectFile(ctx)
}
