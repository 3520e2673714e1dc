package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/night"
)

// rehearsal is a night in a scratch home.
type rehearsal struct {
	CheckReport
	own     *workspace.Workspace
	say     wording.Words
	scratch home.Dir
	// withoutTodo means that the real night would run without its TODO file.
	withoutTodo bool
	// message is the text that the stand-in channel received.
	message string
}

// writeSettings writes the user's settings without anything that costs money or changes files.
func (r *rehearsal) writeSettings(program, hook string) error {
	type table = map[string]any
	own, n := r.own.Config, r.own.Config.Night
	nightly := table{
		"enabled": n.Enabled, "start": n.Start.String(), "deadline": n.Deadline.String(), "verify": n.Verify.String(),
		"timeout": n.Timeout.String(), "min_slot": n.MinSlot.String(),
		"todo": n.Todo, "workdir": r.scratch, "headings": n.Headings, "agents": n.Agents,
	}
	if r.withoutTodo {
		nightly["todo"] = "todo.md"
		if err := os.WriteFile(r.scratch.Resolve("todo.md"), []byte("## TODO\n- Rehearse the night\n"), 0o600); err != nil {
			return err
		}
	}
	if n.Count > 0 {
		nightly["count"] = n.Count
	}
	// An item may name any agent.
	agents := table{}
	for name := range own.Agents {
		agents[name] = table{"kind": config.KindCommand, "command": []string{program, StandInCommand, "--quick"}}
	}
	settings := table{"language": own.Lang, "night": nightly, "agents": agents, "notify": []table{{"url": hook}}}
	// A project's name may be a heading of the TODO file.
	projects := table{}
	for _, name := range own.ProjectNames() {
		projects[name] = table{"workdir": r.scratch}
	}
	settings["projects"] = projects
	if own.Zone != time.Local {
		settings["timezone"] = own.Zone.String()
	}
	data, err := toml.Marshal(settings)
	return errors.Join(err, os.WriteFile(r.scratch.Settings(), data, 0o600))
}

// perform fires both wrappers, each at its time on a shifted clock, and checks the traces.
func (r *rehearsal) perform(ctx context.Context, d *deploy.Description) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("listen for the rehearsal's message: %w; let ledger listen on 127.0.0.1", err)
	}
	messages := make(chan string, 8)
	path := "/" + events.NewID()
	server := http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		var message struct{ Text string }
		if request.URL.Path != path {
			return
		}
		err := json.NewDecoder(request.Body).Decode(&message)
		if err == nil && len(messages) < cap(messages) {
			messages <- message.Text
		}
	})}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()
	nightly, morning, err := d.Rehearsal(ctx, r.scratch)
	if err = errors.Join(err, r.writeSettings(d.Binary, "http://"+listener.Addr().String()+path)); err != nil {
		return fmt.Errorf("prepare the scratch home: %w; set TMPDIR to a folder with some space", err)
	}
	due := r.own.Config.Nights().Of(nextStart(r.own))
	r.fire(ctx, events.JobNight, nightly, due.Start)
	r.fire(ctx, events.JobVerify, morning, due.End)
	for len(messages) > 0 {
		r.message = text.Plain(<-messages)
	}
	r.checkTraces(ctx, due.Name)
	return ctx.Err()
}

func (r *rehearsal) fire(ctx context.Context, job string, spec proc.Spec, at time.Time) {
	spec.Env = append(spec.Env, "LEDGER_NOW="+at.Format(time.RFC3339))
	result, err := proc.Run(ctx, spec, proc.Watch{Clock: clock.System{}, Timeout: 10 * time.Minute})
	if err == nil && result.Code != 0 {
		err = errors.New(r.say.Result("", int64(result.Code)))
	}
	r.expect(job, err == nil, r.say.F("The wrapper of %s ended well.", "%s のラッパーは正常に終了しました。", job),
		r.say.F("The wrapper of %s failed: %v", "%s のラッパーが失敗しました: %v", job, err))
}

func (r *rehearsal) expect(name string, ok bool, good, bad string) {
	if ok {
		r.add(name, CheckOK, good)
	} else {
		r.add(name, CheckProblem, bad)
	}
}

func (r *rehearsal) checkTraces(ctx context.Context, name string) {
	say := r.say
	w := workspace.Open(r.scratch, r.own.Clock)
	defer w.Close()
	all := w.Log.Night(ctx, w.Config.Host, name)
	lines := traces.Read(r.scratch)
	has := func(phase events.Phase) bool {
		return slices.ContainsFunc(lines, func(line traces.Line) bool { return line.Phase == phase })
	}
	r.expect("boot", has(events.PhaseStart) && has(events.PhaseExit), say.F("boot.log has the start and the exit.", "boot.log に開始と終了があります。"),
		say.F("boot.log lacks the start or the exit.", "boot.log に開始または終了がありません。"))
	if w.Config.Night.Enabled {
		n := night.Fold(all)
		planned := slices.ContainsFunc(n.Runs, func(run *night.Run) bool { return run.Manifest != nil })
		r.expect("manifest", planned, say.F("The manifest plans %s.", "マニフェストの予定は%sです。", say.Count(len(n.Items), "item")), say.F("There is no manifest.", "マニフェストがありません。"))
		records := map[string]int{}
		for _, e := range all {
			if exit, ok := e.Data.(events.Exit); ok {
				records[exit.Item]++
			}
		}
		var missing []string
		for _, item := range n.Items {
			if records[item.ID] != 1 || item.Status != events.StatusSuccess {
				missing = append(missing, item.Title)
			}
		}
		if planned {
			r.expect("items", missing == nil, say.F("Each item has one record, of a success.", "各項目に成功の記録が1件ずつあります。"),
				say.F("These items lack their one record of a success: %s", "次の項目に成功の記録がありません: %s", text.Head(strings.Join(missing, ", "), 300)))
		}
	}
	r.expect("message", strings.Contains(r.message, name), say.F("The message reached a stand-in channel.", "メッセージが代役の通知先に届きました。"), say.F("No message came.", "メッセージが届きませんでした。"))
}
