package dispatch

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/slots"
)

// KeyVariable holds the write key.
const KeyVariable = "LEDGER_SCHEDULE_KEY"

// maxRequestBytes lets a request fit in its event without being cut.
const maxRequestBytes = 100 << 10

// ErrNoKey means that a change needs the write key, and did not come with it.
var ErrNoKey = error(text.F("this needs the write key; put it in %s", "この操作には書き込みキーが必要です。%s に設定してください", KeyVariable))

// Invalid is the error for a change or a file with invalid content.
type Invalid struct{ error }

// In returns the error's text in a language.
func (e Invalid) In(lang text.Lang) string { return lang.Error(e.error) }

// Editor changes the schedule. It holds the schedule's lock until it is closed, so that no
// concurrent change is lost.
type Editor struct {
	rec   *workspace.Recorder
	table *timetable.Timetable
	lock  *traces.Lock
	// Allowed is whether there is no key, or the right one was given.
	Allowed bool
}

// Edit opens the schedule with a key, which may be empty.
func Edit(ctx context.Context, rec *workspace.Recorder, key string) *Editor {
	timetable.EncryptCopies(ctx, rec.Home)
	e := &Editor{rec: rec, lock: timetable.Lock(ctx, rec.Home)}
	e.table = timetable.Load(ctx, rec.Workspace)
	needed := e.table.Key.Hash
	e.Allowed = needed == "" || subtle.ConstantTimeCompare([]byte(timetable.Hash([]byte(strings.TrimSpace(key)))), []byte(needed)) == 1
	return e
}

// Close releases the lock.
func (e *Editor) Close() { e.lock.Release() }

// record appends an event. It returns a write error, since keys, requests and decisions are stored
// nowhere else.
func (e *Editor) record(data events.Data) (id string, err error) {
	event := e.rec.Event(data)
	if err := e.rec.Log.Append(event); err != nil {
		return "", home.Unwritable(err)
	}
	e.table.Apply(event)
	return event.ID, nil
}

// Change applies a change. Without the key it records a request instead, and returns the request's
// ID.
func (e *Editor) Change(ctx context.Context, change events.Request) (request string, err error) {
	if e.Allowed {
		return "", e.apply(ctx, change, change.Verb)
	}
	// The change is tried on the accepted version, so that its mistakes are reported now.
	if _, _, err := e.applyTo(e.table.Accepted(ctx), change); err != nil {
		return "", err
	}
	if len(fmt.Sprint(change)) > maxRequestBytes {
		return "", Invalid{text.F("a request may have up to 100 KiB; put the long text in a file, and name that in the prompt",
			"申請は 100 KiB までです。長い文章はファイルに書き、プロンプトでそのパスを示してください")}
	}
	if fmt.Sprint(e.rec.Event(change).Data) != fmt.Sprint(change) {
		return "", Invalid{text.F("the request holds what looks like a secret, which would be masked; keep it in a file, and name that",
			"申請に秘密情報らしきものがあり、伏せ字になってしまいます。ファイルに書いて、そのパスを示してください")}
	}
	for _, waiting := range e.table.Requests {
		if fmt.Sprint(waiting.Request) == fmt.Sprint(change) {
			return waiting.ID, nil
		}
	}
	return e.record(change)
}

// applyTo returns a version with a change made to it.
func (e *Editor) applyTo(raw []byte, change events.Request) (edited []byte, file *schedule.File, err error) {
	switch change.Verb {
	case "add":
		edited, err = schedule.Add(raw, change.Item, change.Values)
	case "remove":
		edited, err = schedule.Remove(raw, change.Item)
	default:
		edited = raw
		if len(change.Values) > 0 {
			edited, err = schedule.Set(raw, change.Item, change.Values)
		}
	}
	if err != nil {
		return nil, nil, Invalid{fmt.Errorf("%s: %w", e.rec.Home.Schedule(), err)}
	}
	pending := ""
	if change.Prompt != "" {
		pending = change.Item
		old, _ := text.ReadFile(e.rec.Home.Prompt(pending), timetable.MaxPrompt)
		old = strings.TrimSpace(old)
		if change.Verb == "add" && old != "" && old != change.Prompt {
			return nil, nil, Invalid{text.F("%s holds another prompt; leave --prompt out to use it, or delete it",
				"%s には別のプロンプトがあります。それを使うなら --prompt を省き、使わないなら削除してください", e.rec.Home.Prompt(pending))}
		}
	}
	if file, err = timetable.Parse(e.rec.Workspace, edited, pending); err != nil {
		return nil, nil, Invalid{text.F("nothing is changed, since the result would be wrong:\n%v",
			"変更後の内容に誤りがあるため、何も変更していません:\n%v", err)}
	}
	if pending != "" && !slices.ContainsFunc(file.Tasks, func(task schedule.Task) bool { return task.ID == pending && task.Command == nil }) {
		return nil, nil, Invalid{text.F("%q is no task that runs a prompt; leave --prompt out",
			"%q はプロンプトを実行するタスクではありません。--prompt を省いてください", text.Head(pending, 64))}
	}
	return edited, file, nil
}

func (e *Editor) apply(ctx context.Context, change events.Request, by string) error {
	if _, err := timetable.Read(e.rec.Home); err != nil {
		return Invalid{err}
	}
	if e.table.Unapproved() {
		return Invalid{text.F("%s was edited directly; first run `ledger schedule approve --file`, or `reject --file`",
			"%s は直接編集されています。先に `ledger schedule approve --file` か `reject --file` を実行してください", e.rec.Home.Schedule())}
	}
	edited, file, err := e.applyTo(e.table.Raw, change)
	if err != nil {
		return err
	}
	// A direct edit that no dispatch has accepted yet becomes a version of its own.
	if e.table.Snag == nil {
		e.table.Accept(ctx, e.rec, e.table.Raw, e.table.File, "edit")
	}
	if change.Prompt != "" {
		err = replaceFile(e.rec.Home.Prompt(change.Item), []byte(change.Prompt+"\n"))
	}
	if err == nil {
		err = replaceFile(e.rec.Home.Schedule(), edited)
	}
	if err == nil {
		e.table.Accept(ctx, e.rec, edited, file, by)
	}
	return err
}

// replaceFile writes a user's file atomically, through a link and with its permissions.
func replaceFile(path string, data []byte) error {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	old, missing := os.Stat(path)
	if err := atomicfile.Write(path, data); err != nil {
		return text.F("%v; free some space, or make the folder writable", "%v。空き容量を増やすか、フォルダを書き込み可能にしてください", err)
	}
	if missing == nil {
		_ = os.Chmod(path, old.Mode().Perm())
	}
	return nil
}

// Decide approves and applies a request, or rejects it.
func (e *Editor) Decide(ctx context.Context, id string, approve bool) error {
	i := slices.IndexFunc(e.table.Requests, func(r slots.Request) bool { return strings.EqualFold(r.ID, strings.TrimSpace(id)) })
	if !e.Allowed {
		return ErrNoKey
	} else if i < 0 {
		return Invalid{text.F("no request %q is waiting; `ledger schedule requests` lists them",
			"承認待ちの申請 %q はありません。`ledger schedule requests` で一覧を確認できます", text.Head(id, 40))}
	}
	request := e.table.Requests[i]
	if approve {
		if err := e.apply(ctx, request.Request, "approve"); err != nil {
			return err
		}
	}
	_, err := e.record(events.Decided{ID: request.ID, Approved: approve})
	return err
}

// ApproveFile accepts schedule.json as it stands.
func (e *Editor) ApproveFile(ctx context.Context) error {
	if !e.Allowed {
		return ErrNoKey
	}
	raw, err := timetable.Read(e.rec.Home)
	var file *schedule.File
	if err == nil {
		file, err = timetable.Parse(e.rec.Workspace, raw, "")
	}
	if err != nil {
		return Invalid{err}
	}
	e.table.Accept(ctx, e.rec, raw, file, "approve")
	return nil
}

// RejectFile puts the accepted version back, and returns where the edit is kept. It needs no
// key, as it changes nothing that runs.
func (e *Editor) RejectFile(ctx context.Context) (kept string, err error) {
	accepted := e.table.Accepted(ctx)
	if e.table.Snag == nil {
		return "", Invalid{text.F("%s is the schedule in force; there is nothing to reject",
			"%s は現在有効なスケジュールです。却下するものはありません", e.rec.Home.Schedule())}
	} else if accepted == nil && e.table.Version.Hash != "" {
		return "", Invalid{text.F("the accepted version is lost, so no task runs and it cannot be put back; correct %s, and run `ledger schedule approve --file`",
			"承認済みの版が失われたため、タスクは実行されず、元にも戻せません。%s を直してから `ledger schedule approve --file` を実行してください", e.rec.Home.Schedule())}
	}
	if e.table.Raw != nil {
		kept = e.rec.Home.Schedule() + ".rejected-" + e.rec.Now().Format("20060102-150405")
		err = replaceFile(kept, e.table.Raw)
	}
	if err != nil {
		return kept, err
	}
	if e.table.Version.Hash != "" {
		return kept, replaceFile(e.rec.Home.Schedule(), accepted)
	}
	if err := os.Remove(e.rec.Home.Schedule()); err != nil {
		return kept, text.F("%v; delete it by hand", "%v。手動で削除してください", err)
	}
	return kept, nil
}

// NewKey makes a write key, or with off removes it. Only the key's hash is stored. Making the
// first key accepts the current file.
func (e *Editor) NewKey(ctx context.Context, off bool) (key string, err error) {
	if !e.Allowed {
		return "", ErrNoKey
	}
	if e.table.Key.Hash == "" {
		if err := e.ApproveFile(ctx); err != nil {
			return "", err
		}
	}
	set := events.Key{Number: e.table.Key.Number + 1}
	if !off {
		key = rand.Text()
		set.Hash = timetable.Hash([]byte(key))
	}
	_, err = e.record(set)
	return key, err
}
