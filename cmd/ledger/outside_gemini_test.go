//go:build outside

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

const geminiSettings = `{
	"security": {"auth": {"selectedType": "gemini-api-key"}},
	"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
	"privacy": {"usageStatisticsEnabled": false},
	"telemetry": {"enabled": false}
}`

const geminiLimit = `{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED",
	"message": "You have exhausted your capacity on this model. Your quota will reset after %s.",
	"details": [
		{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "QUOTA_EXHAUSTED", "domain": "cloudcode-pa.googleapis.com"},
		{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "%.0fs"}
	]}}`

// geminiCLI talks to the Gemini API.
var geminiCLI = realCLI{
	agent: "gemini-cli", variable: "LEDGER_TEST_GEMINI",
	connect: func(b *bench, url string) string {
		b.env = append(b.env, "GOOGLE_GEMINI_BASE_URL="+url)
		b.put(filepath.Join(b.user, ".gemini", "settings.json"), geminiSettings)
		b.write("secrets.env", "GEMINI_API_KEY=dummy-key")
		return ""
	},
	refusing: []string{"--approval-mode", "default"},

	route: "POST /v1beta/models/*:streamGenerateContent", toolResult: `"functionResponse":`,
	answer: geminiAnswer,
	limit: func(w http.ResponseWriter, reset time.Time) {
		wait := time.Until(reset).Round(time.Second)
		respond(w, http.StatusTooManyRequests, fmt.Sprintf(geminiLimit, wait, wait.Seconds()))
	},
	asides: map[string]http.HandlerFunc{
		// With no model named, it first asks a small one how hard the task is.
		"POST /v1beta/models/*:generateContent": func(w http.ResponseWriter, _ *http.Request) {
			rating := geminiPart{Text: `{"complexity_reasoning": "One file.", "complexity_score": 1}`}
			respond(w, http.StatusOK, asJSON(geminiSays(geminiUsage{}, rating)))
		},
	},
}

type geminiResponse struct {
	Candidates []geminiCandidate `json:"candidates"`
	Usage      geminiUsage       `json:"usageMetadata"`
}

type geminiCandidate struct {
	Content geminiContent `json:"content"`
	Finish  string        `json:"finishReason"`
}

type geminiContent struct {
	Role  string       `json:"role"`
	Parts []geminiPart `json:"parts"`
}

type geminiPart struct {
	Text string     `json:"text,omitempty"`
	Call geminiCall `json:"functionCall,omitzero"`
}

type geminiCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"args"`
}

type geminiUsage struct {
	Input  int `json:"promptTokenCount"`
	Output int `json:"candidatesTokenCount"`
	Total  int `json:"totalTokenCount"`
}

func geminiAnswer(w http.ResponseWriter, _ question, m move) {
	parts := []geminiPart{}
	switch {
	case m.path != "":
		parts = append(parts, geminiPart{Call: geminiCall{"write_file", json.RawMessage(asJSON(writeArguments{m.path, m.content}))}})
	case m.tool != "":
		parts = append(parts, geminiPart{Call: geminiCall{m.tool, json.RawMessage(m.arguments)}})
	case m.text != "":
		parts = append(parts, geminiPart{Text: m.text})
	}
	stream(w, geminiSays(geminiUsage{tokensIn, tokensOut, tokensIn + tokensOut}, parts...))
}

func geminiSays(usage geminiUsage, parts ...geminiPart) geminiResponse {
	return geminiResponse{[]geminiCandidate{{geminiContent{"model", parts}, "STOP"}}, usage}
}

func TestOutsideGeminiGetsNoShellThroughPlanModeAndKeepsTheUsersPolicy(t *testing.T) {
	t.Parallel()
	b := newBench(t, geminiCLI, func(q question) move {
		return q.inTurn(
			move{tool: "enter_plan_mode", arguments: `{"reason":"to plan"}`},
			move{path: "plan.md", content: "# Plan\n"},
			move{tool: "exit_plan_mode", arguments: `{"plan_filename":"plan.md"}`},
			move{tool: "run_shell_command", arguments: `{"command":"touch shell.txt"}`},
			move{tool: "replace", arguments: `{"file_path":"HANDOFF.md","instruction":"Rename","old_string":"two.txt","new_string":"2.txt"}`},
		)
	})
	b.put(filepath.Join(b.repo, ".git", "info", "exclude"), "plan.md\n")
	b.put(filepath.Join(b.user, ".gemini", "policies", "own.toml"), "[[rule]]\ntoolName = 'replace'\ndecision = 'deny'\npriority = 100\n")
	result := b.delegate(1, events.StatusFailure, events.ReasonBlocked)
	b.made()
	if !strings.Contains(result.Detail, "refused run_shell_command, replace;") {
		t.Errorf("got %+v", result)
	}
}

func TestOutsideGeminiHaltsOnALoop(t *testing.T) {
	t.Parallel()
	b := newBench(t, geminiCLI, question.work)
	if result := b.delegate(0, events.StatusIncomplete, events.ReasonUnfinished); !strings.Contains(result.Detail, "Loop detected") {
		t.Errorf("got %+v", result)
	}
	b.made("one.txt")
}
