package agents

import (
	"strings"
	"testing"
)

// The streams are from the real Claude Code and a mock API, without the fields that do not matter here.
func TestRealStreamsWithStoppedTasks(t *testing.T) {
	for name, want := range map[string]Ending{
		"subagent-at-ceiling": BackgroundTasks, "bash-signalled": BackgroundTasks,
		"subagent-stopped-by-model": Complete, "bash-stopped-by-model": Complete, "bash-of-subagent": Complete,
	} {
		if got := read(capture(t, "claude/"+name+".stdout")).Ending(); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestTasksAndSubagents(t *testing.T) {
	lineOf := map[string]string{
		"listed":    `{"type":"system","subtype":"background_tasks_changed","tasks":[{"task_id":"t"}]}`,
		"unlisted":  `{"type":"system","subtype":"background_tasks_changed","tasks":[]}`,
		"killed":    `{"type":"system","subtype":"task_updated","task_id":"t","patch":{"status":"killed"}}`,
		"stopped":   `{"type":"system","subtype":"task_notification","task_id":"t","status":"stopped"}`,
		"completed": `{"type":"system","subtype":"task_notification","task_id":"t","status":"completed"}`,
		"call":      `{"type":"assistant","message":{"id":"1","content":[{"type":"tool_use","id":"a"}]}}`,
		"call2":     `{"type":"assistant","message":{"id":"1","content":[{"type":"tool_use","id":"b"}]}}`,
		"back":      `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a"}]}}`,
		"back2":     `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"b"}]}}`,
		"reply":     `{"type":"assistant","message":{"id":"2","content":[{"type":"text"}]}}`,
		"subagent":  `{"type":"assistant","parent_tool_use_id":"a","message":{"id":"3","content":[{"type":"text"}]}}`,
		"result":    `{"type":"result","subtype":"success"}`,
	}
	for stream, want := range map[string]Ending{
		"listed result unlisted":                          BackgroundTasks,
		"listed result stopped unlisted":                  BackgroundTasks,
		"listed reply killed unlisted subagent result":    BackgroundTasks,
		"listed result completed unlisted":                Complete,
		"listed result unlisted completed":                Complete,
		"listed call killed unlisted back stopped result": Complete,
		"listed result killed unlisted reply result":      Complete,
		"reply result stopped":                            Complete,
		"call subagent":                                   InToolCall,
		"call subagent call2 back2":                       InToolCall,
		"call subagent back reply result":                 Complete,
	} {
		var output strings.Builder
		for name := range strings.FieldsSeq(stream) {
			output.WriteString(lineOf[name] + "\n")
		}
		if got := read(output.String()).Ending(); got != want {
			t.Errorf("%s: got %d, want %d", stream, got, want)
		}
	}
}
