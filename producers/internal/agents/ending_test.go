package agents

import (
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestEnding(t *testing.T) {
	const (
		claudeInit = `{"type":"system","subtype":"init"}`
		claudeCall = `{"type":"assistant","message":{"id":"1","content":[{"type":"tool_use","id":"t"}]}}`
		claudeBack = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t"}]}}`
		claudeText = `{"type":"assistant","message":{"id":"2","content":[{"type":"text"}]}}`
		claudeEnd  = `{"type":"result","subtype":"success"}`
		claudeTask = `{"type":"system","subtype":"background_tasks_changed","tasks":[{}]}`
		codexCall  = `{"type":"item.started","item":{"id":"1","type":"command_execution"}}`
		codexBack  = `{"type":"item.completed","item":{"id":"1","type":"command_execution"}}`
		codexEnd   = `{"type":"turn.completed"}`
		geminiCall = `{"type":"tool_use","tool_id":"t"}`
		geminiBack = `{"type":"tool_result","tool_id":"t","status":"success"}`
		geminiEnd  = `{"type":"result","status":"success"}`
	)
	warning := func(message string) string {
		return `{"type":"error","severity":"warning","message":"` + message + `"}`
	}
	for want, streams := range map[Ending][][]string{
		Complete: {
			{"plain text"}, {claudeEnd}, {claudeInit, claudeCall, claudeEnd}, {codexCall, codexBack, codexEnd},
			{`{"type":"item.started","item":{"id":"2","type":"todo_list"}}`, codexEnd},
			{geminiCall, geminiBack, warning("Model is slow"), geminiEnd},
		},
		NoFinalEvent: {
			{claudeInit}, {claudeCall, claudeBack}, {claudeCall, claudeText}, {claudeEnd, claudeText},
			{`{"type":"turn.started"}`}, {codexCall, codexBack}, {geminiCall, geminiBack},
		},
		InToolCall:      {{claudeInit, claudeCall}, {codexCall}, {codexCall, codexEnd}, {geminiCall}, {geminiCall, geminiEnd}},
		BackgroundTasks: {{claudeInit, claudeTask, claudeEnd}},
		Halted: {
			{warning("Loop detected, stopping execution"), geminiEnd}, {warning("Maximum session turns exceeded"), geminiEnd},
			{geminiCall, `{"type":"tool_result","tool_id":"t","error":{"type":"stop_execution"}}`, geminiEnd},
			{`{"type":"result","subtype":"error_max_turns"}`}, {`{"type":"result","terminal_reason":"hook_stopped"}`},
		},
	} {
		for _, stream := range streams {
			if got := read(strings.Join(stream, "\n")).Ending(); got != want {
				t.Errorf("got %d, want %d for %s", got, want, stream)
			}
		}
	}
}

func TestRealStreamsAreCompleteOnlyWithTheirLastLine(t *testing.T) {
	names, _ := fs.Glob(os.DirFS("testdata"), "*/tool.stdout")
	for _, name := range append(names, "claude/background.stdout", "codex/patch.stdout", "codex/flaky.stdout") {
		all := lines(capture(t, name))
		for n := 1; n <= len(all); n++ {
			if got := read(strings.Join(all[:n], "\n")).Ending(); (got == Complete) != (n == len(all)) && !strings.Contains(all[n-1], `"tasks":[]`) {
				t.Errorf("%s: got %d after %d lines", name, got, n)
			}
		}
	}
}

func TestAHeartbeatIsNoProgress(t *testing.T) {
	var r Reader
	_, _ = r.Write([]byte(`{"type":"system","subtype":"init"}` + "\n"))
	before := r.Pulse()
	_, _ = r.Write([]byte(`{"type":"tool_progress","heartbeat":true}` + "\n"))
	if r.Pulse() != before {
		t.Errorf("got %+v, want %+v", r.Pulse(), before)
	}
}

func TestThinkingCountsAsOutput(t *testing.T) {
	cli := read(`{"type":"result","status":"success","stats":{"input_tokens":600,"output_tokens":60,"total_tokens":6660}}`)
	api := ask(t, noon, 200, `{"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":3,"total_tokens":105}}`)
	if cli.OutputTokens != 6060 || api.OutputTokens != 96 {
		t.Errorf("got %d and %d", cli.OutputTokens, api.OutputTokens)
	}
}
