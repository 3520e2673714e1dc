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
	// progress counts the agent's messages, without its heartbeats and its notices of a retry.
	progress int
	// request is the ID of the latest request. The SDK counts them from 1.
	request int
	// answered is true if the agent has answered that request, and strayID is the ID of an answer to none since it was sent.
	answered bool
	strayID  string
	// prompted is true once the prompt is sent in session, and over once the agent has answered it.
	prompted, over bool
	session        string
	// stopping is true once ledger has asked the agent to stop. overInTime means that the turn was over before that.
	stopping, overInTime bool
	// noise is the first line that was no message, or the first that asks for a login. overlong is true after a line that passed maxACPLine.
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
	// lastAside is the latest update that was neither a chunk nor about a tool call.
	lastAside string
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
	t.request++
	t.answered = false
	t.strayID = ""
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
	if !t.over && (!t.broken() || loginPrompt().Match(line) && !loginPrompt().MatchString(t.noise)) {
		t.noise = text.Decode(line)
	}
}

func (t *acpTurn) tookOverlongLine() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.overlong = t.overlong || !t.over
}

// took takes in a request or a notification.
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
	if !t.over {
		t.progress++
	}
}

// tookAnswer takes in an answer. It returns the ID of the open request, or 0 if it does not answer that.
func (t *acpTurn) tookAnswer(message acpMessage, line []byte) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.log.addLine(line)
	var id float64
	decode(message.ID, &id)
	switch {
	case t.answered:
	// An agent that is at work has read its prompt, so its error is about another message.
	case !message.hasID() && t.out.Worked:
		t.out.Notice = errorText(message.Error)
	case message.hasID() && id != float64(t.request):
		t.strayID = string(message.ID)
	default:
		t.progress++
		t.answered = true
		t.over = t.prompted
		t.overInTime = t.over && !t.stopping
		return t.request
	}
	return 0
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
		// A repeated update is a heartbeat, and a session's title or time is no work.
		if !t.over && t.lastAside != string(line) && update.Kind != "session_info_update" {
			t.progress++
			t.lastAside = string(line)
		}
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
	// A new call without a status is pending.
	case (first || update.Status != "") && !slices.Contains(t.out.openCalls, update.ID):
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
