package transcript

import (
	"cmp"
	"encoding/json"
	"strings"
)

// RefusalMethod names the notification that ledger adds to an ACP agent's output when it refuses a permission.
const RefusalMethod = "_ledger/refused"

// Refusal is that notification's parameters.
type Refusal struct {
	Text string `json:"text"`
}

// acpUpdate is a session/update, or the tool call of a permission request.
type acpUpdate struct {
	SessionUpdate, ToolCallID string
	Title, Kind, Status       string
	RawInput, RawOutput       json.RawMessage
	// Content is one block in a chunk, and a list in a tool call.
	Content json.RawMessage
}

// readACP takes a line of JSON-RPC, and reports whether it was ACP's.
func (r *reader) readACP(line []byte) bool {
	var e struct {
		Method string
		Params struct {
			Refusal
			Update, ToolCall acpUpdate
		}
		Result struct {
			StopReason      string
			ProtocolVersion int
		}
		Error struct {
			Message string
			Data    struct{ Message, Details string }
		}
	}
	decode(line, &e)
	r.inACP = r.inACP || e.Result.ProtocolVersion > 0 || strings.HasPrefix(e.Method, "session/")
	switch update := e.Params.Update; {
	case !r.inACP:
	case e.Method == RefusalMethod:
		r.add(Entry{Kind: Error, Text: e.Params.Text})
	case e.Method == "session/request_permission":
		r.readACPCall(e.Params.ToolCall)
	case update.SessionUpdate == "tool_call", update.SessionUpdate == "tool_call_update":
		r.readACPCall(update)
	case update.SessionUpdate == "agent_message_chunk":
		var block struct{ Text string }
		decode(update.Content, &block)
		r.addPiece(block.Text)
	case e.Error.Message != "":
		r.add(Entry{Kind: Error, Text: strings.TrimSuffix(e.Error.Message+": "+cmp.Or(e.Error.Data.Message, e.Error.Data.Details), ": ")})
	case e.Result.StopReason != "" && e.Result.StopReason != "end_turn":
		r.add(Entry{Kind: Error, Text: "stopReason: " + e.Result.StopReason})
	}
	return r.inACP
}

// readACPCall shows a call once, with its latest title, and then its result.
func (r *reader) readACPCall(call acpUpdate) {
	at, shown := r.calls[call.ToolCallID]
	if !shown {
		at = len(r.entries)
		r.calls[call.ToolCallID] = at
		r.add(Entry{Kind: Call, Tool: "other", Text: subject(call.RawInput)})
	}
	r.entries[at].Tool = cmp.Or(call.Kind, r.entries[at].Tool)
	r.entries[at].Text = cmp.Or(call.Title, r.entries[at].Text)
	if call.Status != "completed" && call.Status != "failed" {
		return
	}
	delete(r.calls, call.ToolCallID)
	var blocks []struct{ Content struct{ Text string } }
	decode(call.Content, &blocks)
	var output string
	for _, block := range blocks {
		output += block.Content.Text + "\n"
	}
	output = cmp.Or(strings.TrimSpace(output), textOf(call.RawOutput))
	if call.Status == "failed" {
		output = cmp.Or(output, call.Status)
	}
	r.add(Entry{Kind: resultKind(call.Status == "failed"), Text: output})
}
