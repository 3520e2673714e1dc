package agents

import (
	"cmp"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
)

const geminiKey = "GEMINI_API_KEY"

var gemini = cli{
	program: "gemini",
	resume:  []string{"--resume"},
	args: func(agent config.Agent, session string) []string {
		// Its own default withholds the tools that write. auto_edit still withholds the shell.
		args := slices.Concat([]string{"-o", "stream-json", "--skip-trust"},
			unlessGiven(agent, []string{"--approval-mode", "auto_edit"}, "--yolo", "-y"))
		if agent.Model != "" {
			args = append(args, unlessGiven(agent, []string{"-m", agent.Model}, "--model")...)
		}
		return slices.Concat(args, agent.Args, resuming("--resume", session))
	},
	// Its own settings choose between a login and a key, so passing a key does not change who is billed.
	login: func(agent config.Agent, settings *config.Config) map[string]string {
		return map[string]string{geminiKey: cmp.Or(agent.Key, settings.Lookup(geminiKey))}
	},
}

// geminiEvent is a line of Gemini CLI's stream-json.
type geminiEvent struct {
	Type      string `json:"type"`
	SessionID string `json:"session_id"`
	Role      string `json:"role"`
	Content   string `json:"content"`
	// ToolID begins with the tool's name.
	ToolID  string `json:"tool_id"`
	Status  string `json:"status"`
	Message string `json:"message"`
	Error   struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	} `json:"error"`
	Stats struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
		Total  int64 `json:"total_tokens"`
	} `json:"stats"`
}

// geminiHalt matches the warnings after which Gemini CLI stops the model, and still reports a success.
var geminiHalt = text.Pattern(`(?i)loop detected|stopping execution|execution stopped|session turns|context window will overflow`)

func (r *ParsedOutput) readGemini(e geminiEvent) {
	// Gemini CLI reports no turns, so each run of reply pieces and tool calls counts as one.
	replying := e.Type == "tool_use" || e.Type == "message" && e.Role == "assistant"
	if replying && !r.replying {
		r.beginReply()
		r.openCalls = nil
	}
	if e.Type != "error" {
		r.inTurn = e.Type != "result"
	}
	r.finished = false
	r.replying = replying
	switch e.Type {
	case "init":
		r.SessionID = e.SessionID
	case "message":
		if replying {
			r.appendReply(e.Content)
		}
	case "tool_use":
		r.openCall(e.ToolID)
	case "tool_result":
		r.closeCall(e.ToolID)
		if e.Error.Type == "stop_execution" {
			r.Halt = cmp.Or(e.Error.Message, e.Error.Type)
		}
		// Gemini CLI reports a tool that the approval mode withholds as not registered.
		if slices.Contains([]string{"tool_not_registered", "policy_violation", "path_not_in_workspace", "permission_denied"}, e.Error.Type) {
			tool, _, _ := strings.Cut(e.ToolID, "__")
			// The work does not need the tools that ledger's own policy denies.
			if !strings.HasSuffix(tool, "_plan_mode") {
				r.deny(cmp.Or(tool, e.Error.Type))
			}
		}
	case "error":
		r.Notice = e.Message
		if geminiHalt().MatchString(e.Message) {
			r.Halt = e.Message
		}
	case "result":
		r.InputTokens = e.Stats.Input
		r.OutputTokens = billedOutput(e.Stats.Input, e.Stats.Output, e.Stats.Total)
		r.usageKnown = r.InputTokens+r.OutputTokens > 0
		r.finished = true
		r.concluded = true
		// An empty or filtered reply exits 0, and has its reason in the event before.
		if e.Status == "error" {
			r.Reply = ""
			r.Error = cmp.Or(e.Error.Message, r.Notice, unexplained)
		}
		r.Notice = ""
	}
}
