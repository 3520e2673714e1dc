package transcript

import (
	"fmt"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for name, c := range map[string]struct{ output, want string }{
		"Claude Code": {`{"type":"system","subtype":"init"}
{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"I will look."},{"type":"tool_use","name":"Bash","input":{"command":"go test"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":"exit 1"}]}}
{"type":"assistant","parent_tool_use_id":"a","message":{"content":[{"type":"tool_use","name":"Grep","input":{"pattern":"x","path":"src"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","content":[{"type":"text","text":"found"}]}]}}
{"type":"assistant","message":{"content":[{"type":"text","text":"Done."}]}}
{"type":"result","result":"Done."}
{"type":"result","is_error":true,"subtype":"error_max_turns"}`,
			"said I will look. | call Bash go test | error exit 1 | nested call Grep x src | result found | said Done. | error error_max_turns"},
		"Codex": {`{"type":"thread.started","thread_id":"t"}
{"type":"item.started","item":{"id":"1","type":"command_execution","command":"make"}}
{"type":"item.completed","item":{"id":"1","type":"command_execution","command":"make","aggregated_output":"no rule\n","exit_code":2,"status":"failed"}}
{"type":"item.completed","item":{"id":"2","type":"file_change","changes":[{"path":"a.go","kind":"add"}],"status":"completed"}}
{"type":"item.completed","item":{"id":"3","type":"agent_message","text":"Done."}}
{"type":"error","message":"limit"}
{"type":"turn.failed","error":{"message":"limit"}}`,
			"call shell make | error no rule\n(exit status 2) | call apply_patch add a.go | said Done. | error limit"},
		"Gemini CLI": {`{"type":"message","role":"user","content":"the prompt"}
{"type":"message","role":"assistant","content":"I will ","delta":true}
{"type":"message","role":"assistant","content":"look.","delta":true}
{"type":"tool_use","tool_name":"odd","parameters":{"n":1}}
{"type":"tool_result","status":"error","error":{"message":"denied"}}
{"type":"result","status":"success"}`,
			`said I will look. | call odd {"n":1} | error denied`},
		"ACP": {`{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":1}}
{"jsonrpc":"2.0","method":"session/update","params":{"update":{"sessionUpdate":"agent_thought_chunk","content":{"text":"hm"}}}}
{"jsonrpc":"2.0","method":"session/update","params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"I will look."}}}}
{"jsonrpc":"2.0","method":"session/update","params":{"update":{"sessionUpdate":"tool_call","toolCallId":"1","kind":"execute","title":"Terminal"}}}
{"jsonrpc":"2.0","id":0,"method":"session/request_permission","params":{"toolCall":{"toolCallId":"1","title":"make"}}}
{"jsonrpc":"2.0","method":"_ledger/refused","params":{"text":"ledger refused it"}}
{"jsonrpc":"2.0","method":"session/update","params":{"update":{"sessionUpdate":"tool_call_update","toolCallId":"1","status":"failed"}}}
{"jsonrpc":"2.0","method":"session/update","params":{"update":{"sessionUpdate":"tool_call","toolCallId":"2","title":"a.go","status":"completed","content":[{"content":{"text":"found"}}]}}}
{"jsonrpc":"2.0","id":3,"result":{"stopReason":"max_tokens"}}
{"jsonrpc":"2.0","id":4,"error":{"message":"Internal error","data":{"details":"limit"}}}`,
			"said I will look. | call execute make | error ledger refused it | error failed | call other a.go | result found | error stopReason: max_tokens | error Internal error: limit"},
		"other JSON-RPC":  {`{"jsonrpc":"2.0","id":1,"result":7}`, `said {"jsonrpc":"2.0","id":1,"result":7}`},
		"another program": {"one\n\n{\"type\":\"other\"}\n{broken", "said one\n\n{\"type\":\"other\"}\n{broken"},
	} {
		var got []string
		for _, e := range Read(c.output) {
			kind := map[bool]string{true: "nested "}[e.Nested] + []string{"said", "call", "result", "error"}[e.Kind]
			got = append(got, fmt.Sprint(strings.TrimSpace(kind+" "+e.Tool), " ", e.Text))
		}
		if strings.Join(got, " | ") != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
