package agents

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/coder/acp-go-sdk"

	"nightledger.example/ledger/internal/text"
)

// acpState is how far the exchange with an agent has come.
type acpState struct {
	// progress counts the agent's messages, without its notices of a retry.
	progress int
	// answered is true if the agent has answered the latest request.
	answered bool
	// prompted is true once the prompt is sent in session, and over once the agent has answered it.
	prompted, over bool
	session        string
	// stopping is true once ledger has asked the agent to stop. overInTime means that the turn was over before that.
	stopping, overInTime bool
	// noise is the first line that was no message. overlong is true after a line that passed maxACPLine.
	noise    string
	overlong bool
}

func (s acpState) broken() bool { return s.noise != "" || s.overlong }

// acpTurn folds what an agent sends. The stream, the conversation and the SDK's handlers share it.
type acpTurn struct {
	mu sync.Mutex
	acpState
	log acpLog
	// out has the reply, the open tool calls and the mentions, as for a CLI.
	out ParsedOutput
	// calls holds what is known of each tool call that has not ended.
	calls    map[string]*acpToolCall
	refusals []acpRefusal
	// costUSD is the session's cost so far, and costBeforeUSD what it was before the prompt. Each is nil unless the agent said it.
	costUSD, costBeforeUSD *float64
}

// acpUpdate is a session/update.
type acpUpdate struct {
	Kind string `json:"sessionUpdate"`
	Cost struct {
		Amount   float64
		Currency string
	}
}

func (t *acpTurn) snapshot() acpState {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.acpState
}

// ask notes a request, and reports whether it may still be sent.
func (t *acpTurn) ask(method, session string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stopping || t.broken() {
		return false
	}
	t.answered = false
	t.prompted = method == acp.AgentMethodSessionPrompt
	t.session = session
	return true
}

func (t *acpTurn) stop() acpState {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stopping = true
	return t.acpState
}

// close ends the stored output. Nothing is granted or recorded after it.
func (t *acpTurn) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stopping = true
	t.log.flush()
}

// tookNoise notes a line that is no message. What an agent prints after its turn does no harm.
func (t *acpTurn) tookNoise(line []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.log.addLine(line)
	if !t.over && !t.broken() {
		t.noise = text.Decode(line)
	}
}

func (t *acpTurn) tookOverlongLine() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.overlong = t.overlong || !t.over
}

// took takes in a message.
func (t *acpTurn) took(message acpMessage, line []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if message.Method == acp.ClientMethodSessionUpdate {
		t.tookUpdate(message.Params, line)
		return
	}
	if !message.hasID() {
		t.log.addAside(line)
		return
	}
	t.log.addLine(line)
	if t.over {
		return
	}
	t.progress++
	if message.isAnswer() {
		t.answered = true
		t.over = t.prompted
		t.overInTime = t.over && !t.stopping
	}
}

func (t *acpTurn) tookUpdate(params json.RawMessage, line []byte) {
	var head struct{ Update acpUpdate }
	decode(params, &head)
	update := head.Update
	if update.Kind == "usage_update" && strings.EqualFold(update.Cost.Currency, "USD") && update.Cost.Amount >= 0 {
		t.costUSD = &update.Cost.Amount
	}
	switch {
	// Updates before the prompt replay the session's history.
	case !t.prompted:
		t.progress++
		t.costBeforeUSD = t.costUSD
	case strings.HasSuffix(update.Kind, "_chunk"):
		var chunk struct{ Update struct{ Content acpTextPart } }
		decode(params, &chunk)
		t.tookChunk(update.Kind, chunk.Update.Content.Text)
	case update.Kind == "tool_call", update.Kind == "tool_call_update":
		var call struct{ Update acpToolCall }
		decode(params, &call)
		t.tookToolCall(call.Update, update.Kind == "tool_call", line)
	default:
		t.log.addAside(line)
	}
}

func (t *acpTurn) tookChunk(kind, chunk string) {
	t.log.addChunk(kind, chunk)
	switch {
	case t.over:
	// Gemini CLI reports its retries as thoughts.
	case kind == "agent_thought_chunk" && strings.HasPrefix(chunk, "[Retry "):
		t.out.Notice = chunk
	case kind == "agent_message_chunk":
		t.worked()
		t.out.appendReply(chunk)
	default:
		t.progress++
	}
}

// worked notes a step of the model's. ACP reports no turns, so each run of replies and tool calls counts as one.
func (t *acpTurn) worked() {
	t.progress++
	t.out.Notice = ""
	if !t.out.replying {
		t.out.beginReply()
		t.out.replying = true
	}
}

func (t *acpTurn) tookToolCall(update acpToolCall, first bool, line []byte) {
	ended := update.Status == acp.ToolCallStatusCompleted || update.Status == acp.ToolCallStatusFailed
	// Other updates stream a tool's output in pieces, which could not be masked.
	if first || ended || update.Title != "" {
		t.log.addLine(line)
	}
	if t.over {
		return
	}
	t.progress++
	if first {
		t.worked()
	}
	if bytes.Contains(line, []byte(ResultSuffix)) {
		t.out.mention(line, true)
	}
	t.describeCall(update)
	switch {
	case ended:
		delete(t.calls, update.ID)
		t.out.closeCall(update.ID)
		t.out.replying = false
	case update.Status != "" && !slices.Contains(t.out.openCalls, update.ID):
		t.out.openCall(update.ID)
	}
}

// describeCall returns all that is known of a tool call, since a message has only the fields that changed.
func (t *acpTurn) describeCall(update acpToolCall) acpToolCall {
	known := t.calls[update.ID]
	if known == nil {
		known = &acpToolCall{}
		if len(t.calls) < maxOpenCalls {
			t.calls[update.ID] = known
		}
	}
	known.merge(update)
	return *known
}
