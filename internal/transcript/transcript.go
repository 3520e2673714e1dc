// Package transcript turns what an agent printed into entries that a person can read.
//
// It knows the events of Claude Code, Codex, Gemini CLI and ACP, and tells them apart line by line.
// A line that is none of those stays as it is, so no error is ever hidden.
package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
)

// Kind is what an [Entry] is.
type Kind int

// The kinds.
const (
	// Said is the agent's own words, or a line of plain output.
	Said Kind = iota
	// Call is a tool call, and Result what the tool returned.
	Call
	Result
	// Error is a failed tool call, or an error of the agent's program.
	Error
)

// Entry is one step of an agent's work.
type Entry struct {
	Kind Kind
	// Tool is set for a Call, whose Text is the command, the file or the other arguments.
	Tool, Text string
	// Nested marks a step of a subagent.
	Nested bool
}

type reader struct {
	entries []Entry
	// inPieces is true while the last entry is a reply that comes in pieces.
	inPieces bool
	// started holds the IDs of Codex's items that were shown when they began.
	started map[string]bool
	// inACP is true once a line has shown that the JSON-RPC is that protocol's.
	inACP bool
	// calls holds the index of the entry of each ACP tool call that has not ended.
	calls map[string]int
}

// Read returns the entries of an agent's standard output.
func Read(output string) []Entry {
	r := reader{started: map[string]bool{}, calls: map[string]int{}}
	for line := range strings.Lines(output) {
		if !r.readEvent([]byte(strings.TrimPrefix(line, "\ufeff"))) {
			r.addPiece(line)
		}
	}
	for i := range r.entries {
		r.entries[i].Text = strings.TrimRight(r.entries[i].Text, " \n")
	}
	return r.entries
}

func (r *reader) readEvent(line []byte) bool {
	var head struct{ Type, JSONRPC string }
	if !strings.HasPrefix(string(line), "{") || !decode(line, &head) {
		return false
	}
	if head.JSONRPC != "" {
		return r.readACP(line)
	}
	family, _, _ := strings.Cut(head.Type, ".")
	switch family {
	case "system", "assistant", "user", "stream_event", "rate_limit_event", "tool_progress":
		r.readClaude(line)
	case "thread", "turn", "item":
		r.readCodex(line)
	case "init", "message", "tool_use", "tool_result":
		r.readGemini(line)
	case "result", "error":
		r.readEnd(line)
	default:
		return false
	}
	return true
}

// decode skips a field that has another type than expected, and still reads the rest.
func decode(data []byte, into any) bool {
	err := json.Unmarshal(data, into)
	_, partly := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || partly
}

// add adds an entry, unless it has no text or repeats the last one, as a final event does.
func (r *reader) add(e Entry) {
	r.inPieces = false
	repeats := len(r.entries) > 0 && e.Kind != Call && strings.TrimSpace(r.entries[len(r.entries)-1].Text) == strings.TrimSpace(e.Text)
	if repeats && e.Kind == Error {
		r.entries[len(r.entries)-1].Kind = Error
	}
	if !repeats && strings.TrimSpace(e.Text+e.Tool) != "" {
		r.entries = append(r.entries, e)
	}
}

func (r *reader) addPiece(piece string) {
	// A long text becomes several entries, since appending to one would copy it again and again.
	if last := len(r.entries) - 1; r.inPieces && (len(r.entries[last].Text) < 4<<10 || !strings.HasSuffix(r.entries[last].Text, "\n")) {
		r.entries[last].Text += piece
	} else if strings.TrimSpace(piece) != "" {
		r.entries = append(r.entries, Entry{Kind: Said, Text: piece})
		r.inPieces = true
	}
}

// readEnd reads the two types of event that more than one agent has.
func (r *reader) readEnd(line []byte) {
	var e struct {
		Result, Message, Subtype, Status string
		IsError                          bool `json:"is_error"`
		Errors                           []string
		Error                            struct{ Message string }
	}
	decode(line, &e)
	switch problem := cmp.Or(e.Error.Message, e.Message, strings.Join(e.Errors, "; ")); {
	case e.IsError:
		r.add(Entry{Kind: Error, Text: cmp.Or(e.Result, problem, e.Subtype)})
	case problem != "":
		r.add(Entry{Kind: Error, Text: problem})
	default:
		r.add(Entry{Kind: Said, Text: e.Result})
	}
}

// subject returns the argument of a tool call that says most, or else all of them.
func subject(arguments json.RawMessage) string {
	var a struct {
		Command, Pattern, Path, URL, Query, Description, Prompt string
		FilePath                                                string `json:"file_path"`
		DirPath                                                 string `json:"dir_path"`
	}
	decode(arguments, &a)
	return cmp.Or(a.Command, a.FilePath, strings.TrimSpace(a.Pattern+" "+cmp.Or(a.Path, a.DirPath)), a.URL, a.Query, a.Description, a.Prompt, string(arguments))
}

// textOf returns a content that is either a string or a list of blocks.
func textOf(content json.RawMessage) string {
	var whole string
	var blocks []struct{ Text string }
	decode(content, &whole)
	decode(content, &blocks)
	for _, block := range blocks {
		whole += block.Text + "\n"
	}
	return whole
}
