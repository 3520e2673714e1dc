package transcript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

func resultKind(failed bool) Kind {
	if failed {
		return Error
	}
	return Result
}

func (r *reader) readClaude(line []byte) {
	var e struct {
		Type, Subtype, Error string
		Parent               string `json:"parent_tool_use_id"`
		Message              struct {
			Content []struct {
				Type, Text, Name string
				Input, Content   json.RawMessage
				IsError          bool `json:"is_error"`
			}
		}
		RateLimit struct{ Status string } `json:"rate_limit_info"`
	}
	decode(line, &e)
	if e.Subtype == "api_retry" {
		r.add(Entry{Kind: Error, Text: "api_retry: " + e.Error})
	}
	if e.RateLimit.Status == "rejected" {
		r.add(Entry{Kind: Error, Text: "rate_limit_event: rejected"})
	}
	for _, block := range e.Message.Content {
		entry := Entry{Nested: e.Parent != ""}
		switch {
		case block.Type == "tool_use":
			entry.Kind, entry.Tool, entry.Text = Call, block.Name, subject(block.Input)
		case block.Type == "tool_result":
			entry.Kind, entry.Text = resultKind(block.IsError), textOf(block.Content)
		case block.Type == "text" && e.Type == "assistant" && e.Error != "":
			entry.Kind, entry.Text = Error, block.Text
		case block.Type == "text" && e.Type == "assistant":
			entry.Text = block.Text
		}
		r.add(entry)
	}
}

type codexItem struct {
	ID, Type, Text, Message, Status string
	Command, Server, Tool, Query    string
	Output                          string `json:"aggregated_output"`
	ExitCode                        int    `json:"exit_code"`
	Arguments                       json.RawMessage
	Changes                         []struct{ Path, Kind string }
	Result                          struct{ Content json.RawMessage }
	Error                           struct{ Message string }
}

func (r *reader) readCodex(line []byte) {
	var e struct {
		Type  string
		Item  codexItem
		Error struct{ Message string }
	}
	decode(line, &e)
	item := e.Item
	switch {
	case e.Type == "turn.failed":
		r.add(Entry{Kind: Error, Text: e.Error.Message})
	case item.Type == "error":
		r.add(Entry{Kind: Error, Text: item.Message})
	case item.Type == "agent_message" && e.Type == "item.completed":
		r.add(Entry{Kind: Said, Text: item.Text})
	case item.Type == "", item.Type == "agent_message", item.Type == "reasoning", item.Type == "todo_list":
	default:
		if !r.started[item.ID] {
			r.add(item.call())
		}
		r.started[item.ID] = e.Type != "item.completed"
		if e.Type == "item.completed" {
			r.add(item.result())
		}
	}
}

func (item codexItem) call() Entry {
	var files []string
	for _, change := range item.Changes {
		files = append(files, change.Kind+" "+change.Path)
	}
	tool := map[string]string{"command_execution": "shell", "file_change": "apply_patch", "mcp_tool_call": item.Server + "." + item.Tool}[item.Type]
	return Entry{Kind: Call, Tool: cmp.Or(tool, item.Type), Text: cmp.Or(item.Command, strings.Join(files, ", "), item.Query, subject(item.Arguments))}
}

func (item codexItem) result() Entry {
	output := strings.TrimSpace(cmp.Or(item.Output, item.Error.Message, textOf(item.Result.Content)))
	switch {
	case item.ExitCode != 0:
		return Entry{Kind: Error, Text: strings.TrimSpace(fmt.Sprintf("%s\n(exit status %d)", output, item.ExitCode))}
	case item.Status == "failed" || item.Status == "declined":
		return Entry{Kind: Error, Text: cmp.Or(output, item.Status)}
	}
	return Entry{Kind: Result, Text: output}
}

func (r *reader) readGemini(line []byte) {
	var e struct {
		Type, Role, Content, Status, Output string
		Tool                                string `json:"tool_name"`
		Parameters                          json.RawMessage
		Error                               struct{ Message string }
	}
	decode(line, &e)
	switch {
	case e.Type == "message" && e.Role == "assistant":
		r.addPiece(e.Content)
	case e.Type == "tool_use":
		r.add(Entry{Kind: Call, Tool: e.Tool, Text: subject(e.Parameters)})
	case e.Type == "tool_result":
		r.add(Entry{Kind: resultKind(e.Status == "error"), Text: cmp.Or(e.Error.Message, e.Output)})
	}
}
