package agents

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"nightledger.example/ledger/internal/text"
)

const (
	// maxLineSize bounds memory. Longer lines are tool results, which say nothing
	// about how the attempt ended.
	maxLineSize = 2 << 20
	// ResultSuffix ends the name of a result file.
	ResultSuffix  = ".result.json"
	maxMentions   = 20
	maxPathLength = 1024
	// unexplained is the text for an error that has no message.
	unexplained = "the agent reported an error; `ledger logs` shows its output"
)

// ParsedOutput is what an agent said on its standard output.
type ParsedOutput struct {
	// Structured is whether it printed an agent's events, and Plain anything else.
	Structured, Plain bool
	// Reply is its last answer, or else Error is the error that it reported.
	Reply, Error string
	// Notice is the last error that it reported and has not recovered from.
	Notice string
	// Held is whether its last event said that a usage limit blocks it.
	Held bool
	// Denied lists the tools that it was refused.
	Denied []string
	// Mentions are pieces of its text that end in [ResultSuffix], oldest first.
	Mentions []string
	// Model and PermissionMode are from Claude Code's first event.
	Model, PermissionMode string
	// Halt is the reason that the CLI gave for stopping the model before it was done.
	Halt string
	// Worked is whether the model replied or called a tool.
	Worked bool

	InputTokens, OutputTokens int64
	CostUSD                   float64
	Turns                     int
	SessionID                 string

	// concluded is true once it has printed a result, and finished until it continues after that.
	concluded, finished bool
	background          backgroundTasks
	// inTurn is true from the start of a turn until its final event.
	inTurn bool
	// openCalls holds the IDs of the tool calls that have no result yet.
	openCalls []string
	// session holds the figures that the agent gave for its whole session, and ownInput the
	// tokens that it is known to have read in this run.
	session  Usage
	ownInput int64
	// usageKnown is true if the last turn's final event reported its tokens or its cost.
	usageKnown bool
	// idle is true if the line just read is a retry notice or a heartbeat, and so no progress.
	idle bool
	// replying is true if the last event was a piece of a reply, or a tool call.
	replying bool
	// replyCut is true once the reply has passed maxReplySize.
	replyCut bool
	// The tokens of the messages since the last result, for an agent that is ended
	// before its next. Only a result reports the cost.
	messageID, subagentMessageID string
	pendingInput, pendingOutput  int64
	// What it said about a usage limit or an API error.
	rejected       bool
	resetsAt       time.Time
	status         int
	cause, failure string
}

// Pulse is the progress of a running agent.
type Pulse struct {
	// Bytes is how much it has printed, and Streams whether that shows its progress.
	// Retry notices and heartbeats are left out, or an agent that is stuck would never stall.
	Bytes   int64
	Streams bool
	// Lingering is true if it has printed its result, and has no background task left.
	Lingering bool
}

// Reader is an io.Writer for an agent's standard output.
type Reader struct {
	mu       sync.Mutex
	parsed   ParsedOutput
	bytes    int64
	line     []byte
	overlong bool
}

func (r *Reader) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bytes += int64(len(p))
	for piece := range bytes.Lines(p) {
		if len(r.line)+len(piece) > maxLineSize {
			if !r.overlong && !bytes.HasPrefix(r.line, []byte("{")) {
				r.parsed.Plain = true
			}
			r.line = r.line[:0]
			r.overlong = true
		}
		r.line = append(r.line, piece...)
		if piece[len(piece)-1] == '\n' {
			r.endLine()
		}
	}
	return len(p), nil
}

func (r *Reader) endLine() {
	line := bytes.TrimSpace(bytes.TrimPrefix(r.line, []byte("\ufeff")))
	skipped := r.overlong || len(line) == 0
	structured := false
	r.parsed.idle = false
	if !skipped && line[0] == '{' {
		structured = r.parsed.readEvent(line)
	}
	switch {
	case skipped:
	case structured:
		r.parsed.Structured = true
	case !r.parsed.Plain:
		r.parsed.Plain = text.Line(string(line)) != ""
	}
	if bytes.Contains(line, []byte(ResultSuffix)) {
		r.parsed.mention(line, structured)
	}
	if r.parsed.idle {
		r.bytes -= int64(len(r.line))
	}
	r.line = r.line[:0]
	r.overlong = false
}

// readEvent takes a line, and reports whether it was an agent's event. The format is
// detected from the line itself, since a wrapper or AGENT_CLI may run any agent.
func (r *ParsedOutput) readEvent(line []byte) bool {
	var head struct {
		Type    string          `json:"type"`
		Subtype string          `json:"subtype"`
		Status  json.RawMessage `json:"status"`
		// Gemini's events have one of these, which other programs' JSON seldom does.
		Timestamp string `json:"timestamp"`
		SessionID string `json:"session_id"`
		Role      string `json:"role"`
		ToolID    string `json:"tool_id"`
		Severity  string `json:"severity"`
	}
	if ok := decode(line, &head); !ok {
		return false
	}
	family, _, dotted := strings.Cut(head.Type, ".")
	switch {
	case head.Type == "result" && head.Status != nil && head.Subtype == "", head.Type == "error" && head.Severity != "",
		slices.Contains([]string{"init", "message", "tool_use", "tool_result"}, head.Type) && head.Timestamp+head.SessionID+head.Role+head.ToolID != "":
		return feed(line, r.readGemini)
	case head.Type == "error", dotted && slices.Contains([]string{"thread", "turn", "item"}, family):
		return feed(line, r.readCodex)
	case slices.Contains([]string{"system", "assistant", "user", "stream_event", "rate_limit_event", "tool_progress", "result"}, head.Type):
		return feed(line, r.readClaude)
	}
	return false
}

func feed[T any](line []byte, read func(T)) bool {
	var event T
	ok := decode(line, &event)
	if ok {
		read(event)
	}
	return ok
}

// decode skips a field that has changed its type, and still reads the rest.
func decode(data []byte, into any) bool {
	err := json.Unmarshal(data, into)
	_, partly := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || partly
}

func (r *ParsedOutput) deny(tool string) {
	if !slices.Contains(r.Denied, tool) {
		r.Denied = append(r.Denied, tool)
	}
}

var jsonString = text.Pattern(`"(?:[^"\\]|\\.)*"`)

func (r *ParsedOutput) mention(line []byte, structured bool) {
	texts := [][]byte{line}
	if structured || json.Valid(line) {
		texts = nil
		for _, quoted := range jsonString().FindAll(line, -1) {
			if !bytes.Contains(quoted, []byte(ResultSuffix)) {
				continue
			}
			var s string
			if err := json.Unmarshal(quoted, &s); err == nil {
				texts = append(texts, []byte(s))
			}
		}
	}
	for _, s := range texts {
		if end := bytes.LastIndex(s, []byte(ResultSuffix)); end >= 0 {
			s = s[max(0, end-maxPathLength) : end+len(ResultSuffix)]
			r.Mentions = append(r.Mentions, text.Plain(text.Decode(s)))
		}
	}
	r.Mentions = r.Mentions[max(0, len(r.Mentions)-maxMentions):]
}

// Pulse returns the progress so far. It may be called while the agent runs.
func (r *Reader) Pulse() Pulse {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Pulse{r.bytes, r.parsed.Structured, r.parsed.finished && r.parsed.background.running == 0}
}

// Parsed ends the output and returns what it said.
func (r *Reader) Parsed() ParsedOutput {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.endLine()
	return r.snapshot()
}

// Snapshot returns what the complete lines so far said. It may be called while the agent runs.
func (r *Reader) Snapshot() ParsedOutput {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.snapshot()
}

func (r *Reader) snapshot() ParsedOutput {
	parsed := r.parsed
	parsed.Denied = slices.Clone(parsed.Denied)
	parsed.InputTokens += parsed.pendingInput
	parsed.OutputTokens += parsed.pendingOutput
	return parsed
}
