package agents

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/config"
)

const codexKey, openAIKey = "CODEX_API_KEY", "OPENAI_API_KEY"

var codex = cli{
	program:    "codex",
	places:     []string{"%LOCALAPPDATA%/OpenAI/Codex/bin/" + hashed + "/codex"},
	extensions: []string{"openai.chatgpt-*/bin/" + codexSystem() + "-*/codex"},
	resume:     []string{"resume"},
	args: func(agent config.Agent, session string) []string {
		// Its own default sandbox is read-only, and it would still exit 0.
		args := slices.Concat([]string{"exec", "--json", "--skip-git-repo-check"},
			unlessGiven(agent, []string{"-s", "workspace-write"}, "--sandbox", "--approve-for-me", "--dangerously-bypass-approvals-and-sandbox", "--yolo"))
		if agent.NeedsWindowsSandbox() {
			// The value has no quotes, which cannot be passed to a .cmd shim.
			args = append(args, "-c", "windows.sandbox=unelevated")
		}
		if agent.Model != "" {
			args = append(args, unlessGiven(agent, []string{"-m", agent.Model}, "--model")...)
		}
		// It refuses most flags after "resume".
		return slices.Concat(args, agent.Args, resuming("resume", session), []string{"-"})
	},
	withheld: []string{codexKey, openAIKey},
	login: func(agent config.Agent, settings *config.Config) map[string]string {
		if !agent.APIBilling {
			return map[string]string{}
		}
		// `codex exec` reads only the first. The second is for providers in its config.
		return map[string]string{
			codexKey: cmp.Or(agent.Key, settings.Lookup(codexKey), settings.Lookup(openAIKey)), openAIKey: settings.Lookup(openAIKey),
		}
	},
}

// codexSystem names this system's folder in the extension, which on Windows also has
// a Linux binary for WSL.
func codexSystem() string { return strings.Replace(runtime.GOOS, "darwin", "macos", 1) }

// codexEvent is a line of `codex exec --json`.
type codexEvent struct {
	Type     string `json:"type"`
	ThreadID string `json:"thread_id"`
	Message  string `json:"message"`
	Error    struct {
		Message string `json:"message"`
	} `json:"error"`
	Item struct {
		ID     string `json:"id"`
		Type   string `json:"type"`
		Text   string `json:"text"`
		Status string `json:"status"`
	} `json:"item"`
	// Usage covers the whole thread, and Input includes what was cached.
	Usage struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	} `json:"usage"`
}

func (r *ParsedOutput) readCodex(e codexEvent) {
	r.finished = false
	r.Notice = ""
	if strings.HasPrefix(e.Type, "item.") && e.Item.Type != "error" {
		r.Worked = true
		r.inTurn = r.inTurn || !r.concluded
	}
	switch e.Type {
	case "thread.started":
		r.SessionID = e.ThreadID
		r.inTurn = true
	case "turn.started":
		r.Turns++
		r.inTurn = true
	case "item.started":
		// A to-do list stays open for the whole turn.
		if !slices.Contains([]string{"todo_list", "reasoning", "agent_message"}, e.Item.Type) {
			r.openCall(e.Item.ID)
		}
	case "error":
		// This event is not final: a success may follow.
		r.Notice = cmp.Or(e.Message, e.Error.Message)
		r.idle = true
	case "item.completed":
		r.closeCall(e.Item.ID)
		// A shell write that the sandbox stops shows nothing at all, and ends as empty.
		switch item := e.Item; {
		case item.Type == "error":
			r.idle = true
		case item.Type == "agent_message":
			r.Reply = item.Text
		case item.Type == "file_change" && item.Status == "failed":
			r.deny("apply_patch")
		case item.Type == "file_change":
			// A patch also fails when it does not apply. A later patch that works shows that writing is allowed.
			r.Denied = slices.DeleteFunc(r.Denied, func(tool string) bool { return tool == "apply_patch" })
		case item.Type == "command_execution" && item.Status == "declined":
			r.deny("exec_command")
		}
	case "turn.completed":
		r.finished = true
		r.concluded = true
		r.Error = ""
		r.InputTokens, r.OutputTokens = e.Usage.Input, e.Usage.Output
		r.session = Usage{InputTokens: e.Usage.Input, OutputTokens: e.Usage.Output}
		r.inTurn = false
		r.usageKnown = true
	case "turn.failed":
		r.inTurn = false
		r.usageKnown = false
		r.finished = true
		r.concluded = true
		r.Reply = ""
		r.Error = cmp.Or(e.Error.Message, unexplained)
	}
}
