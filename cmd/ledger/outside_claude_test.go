//go:build outside

package main

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

// claudeCode talks to the Messages API.
var claudeCode = realCLI{
	agent: "claude", variable: "LEDGER_TEST_CLAUDE",
	connect: func(b *bench, url string) string {
		b.env = append(b.env, "ANTHROPIC_BASE_URL="+url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
		// The API reports the end of a limit only for a subscription.
		b.write("secrets.env", "CLAUDE_CODE_OAUTH_TOKEN=dummy-token")
		return ""
	},
	refusing: []string{"--permission-mode", "dontAsk"},

	route: "POST /v1/messages", toolResult: `"type":"tool_result"`,
	answer: claudeAnswer,
	limit: func(w http.ResponseWriter, reset time.Time) {
		w.Header().Set("anthropic-ratelimit-unified-status", "rejected")
		w.Header().Set("anthropic-ratelimit-unified-reset", fmt.Sprint(reset.Unix()))
		w.Header().Set("anthropic-ratelimit-unified-representative-claim", "five_hour")
		respond(w, http.StatusTooManyRequests, `{"type":"error","error":{"type":"rate_limit_error","message":"limit"}}`)
	},
}

type claudeEvent struct {
	Type    string        `json:"type"`
	Index   *int          `json:"index,omitempty"`
	Message claudeMessage `json:"message,omitzero"`
	Block   claudeBlock   `json:"content_block,omitzero"`
	Delta   claudeBlock   `json:"delta,omitzero"`
	Usage   claudeUsage   `json:"usage,omitzero"`
}

type claudeMessage struct {
	ID      string        `json:"id"`
	Type    string        `json:"type"`
	Role    string        `json:"role"`
	Model   string        `json:"model"`
	Content []claudeBlock `json:"content"`
	Usage   claudeUsage   `json:"usage"`
}

// claudeBlock is the start of a block, or a change to a block or a message.
type claudeBlock struct {
	Type  string    `json:"type,omitempty"`
	Text  *string   `json:"text,omitempty"`
	ID    string    `json:"id,omitempty"`
	Name  string    `json:"name,omitempty"`
	Input *struct{} `json:"input,omitempty"`
	JSON  string    `json:"partial_json,omitempty"`
	Stop  string    `json:"stop_reason,omitempty"`
}

type claudeUsage struct {
	Input  int `json:"input_tokens,omitempty"`
	Output int `json:"output_tokens"`
}

// writeArguments are those of Claude Code's Write, and of Gemini CLI's write_file.
type writeArguments struct {
	Path    string `json:"file_path"`
	Content string `json:"content"`
}

func claudeAnswer(w http.ResponseWriter, q question, m move) {
	block, delta, stop := claudeBlock{Type: "text", Text: new("")}, claudeBlock{Type: "text_delta", Text: &m.text}, "end_turn"
	tool, arguments := "Write", asJSON(writeArguments{m.path, m.content})
	if m.shell != "" {
		tool, arguments = "Bash", `{"command":`+asJSON(m.shell)+`}`
	} else if m.tool != "" {
		tool, arguments = m.tool, m.arguments
	}
	if m.path != "" || m.shell != "" || m.tool != "" {
		block = claudeBlock{Type: "tool_use", ID: "toolu_" + events.NewID(), Name: tool, Input: &struct{}{}}
		delta, stop = claudeBlock{Type: "input_json_delta", JSON: arguments}, "tool_use"
	}
	stream(w,
		claudeEvent{Type: "message_start", Message: claudeMessage{
			ID: "msg_" + events.NewID(), Type: "message", Role: "assistant", Model: q.model, Content: []claudeBlock{}, Usage: claudeUsage{tokensIn, 1},
		}},
		claudeEvent{Type: "content_block_start", Index: new(0), Block: block},
		claudeEvent{Type: "content_block_delta", Index: new(0), Delta: delta},
		claudeEvent{Type: "content_block_stop", Index: new(0)},
		claudeEvent{Type: "message_delta", Delta: claudeBlock{Stop: stop}, Usage: claudeUsage{Output: tokensOut}},
		claudeEvent{Type: "message_stop"},
	)
}

func TestOutsideClaudeCodeReportsItsCostWhenItIsStopped(t *testing.T) {
	t.Parallel()
	waiting := make(chan struct{}, 1)
	b := newBench(t, claudeCode, func(q question) move {
		if q.step > 0 {
			waiting <- struct{}{}
			<-t.Context().Done()
		}
		return q.inTurn(q.work())
	})
	cmd := b.command("delegate", "--agent", "claude", "Create one.txt")
	cmd.Dir = b.repo
	b.must(cmd.Start())
	select {
	case <-waiting:
	case <-time.After(time.Minute):
		t.Error("Claude Code never made its second request")
	}
	b.must(cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	if e := only[events.Exit](b); e.Status != events.StatusInterrupted || e.CostUSD == 0 || e.OutputTokens != tokensOut {
		t.Errorf("got %+v", e)
	}
}

func TestOutsideClaudeCodeIsStoppedWhenAModelLacksAutoMode(t *testing.T) {
	t.Parallel()
	b := newBench(t, claudeCode, func(question) move {
		<-t.Context().Done()
		return move{}
	})
	b.table += "model = 'claude-sonnet-4-5'"
	b.configure("")
	t.Log(b.ledger("run"))
	e := only[events.Exit](b)
	if text := b.hook.received()[0].Text; e.Reason != events.ReasonBlocked || strings.Count(text, "acceptEdits") != 1 || !strings.Contains(text, "claude-sonnet-4-5") {
		t.Errorf("got %+v, and %s", e, text)
	}
}
