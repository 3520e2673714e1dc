package agents

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/internal/config"
)

const (
	claudeKey   = "ANTHROPIC_API_KEY"
	claudeToken = "CLAUDE_CODE_OAUTH_TOKEN"
)

var claude = cli{
	program:    "claude",
	places:     []string{"~/.claude/local/claude"},
	extensions: []string{"anthropic.claude-code-*/resources/native-binary/claude"},
	resume:     []string{"--resume"},
	args: func(agent config.Agent, session string) []string {
		// stream-json is refused without --verbose.
		args := []string{"-p", "--output-format", "stream-json", "--verbose"}
		args = append(args, unlessGiven(agent, []string{"--permission-mode", "auto"}, "--dangerously-skip-permissions")...)
		if agent.Model != "" {
			args = append(args, "--model", agent.Model)
		}
		if agent.MaxBudgetUSD > 0 {
			args = append(args, "--max-budget-usd", strconv.FormatFloat(agent.MaxBudgetUSD, 'f', -1, 64))
		}
		return slices.Concat(args, agent.Args, resuming("--resume", session))
	},
	// A key in the environment would silently bill the API in place of the subscription.
	withheld: []string{claudeKey, claudeToken},
	login: func(agent config.Agent, settings *config.Config) map[string]string {
		login := map[string]string{claudeToken: settings.Lookup(claudeToken)}
		if agent.APIBilling {
			login[claudeKey] = cmp.Or(agent.Key, settings.Lookup(claudeKey))
		}
		return login
	},
}

// claudeEvent is a line of Claude Code's stream-json.
type claudeEvent struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	SessionID string `json:"session_id"`
	Model     string `json:"model"`
	Mode      string `json:"permissionMode"`
	Heartbeat bool   `json:"heartbeat"`
	RateLimit struct {
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`

	// Parent is set on a subagent's messages. It is the call that started the subagent.
	Parent string `json:"parent_tool_use_id"`

	Tasks  []claudeTask `json:"tasks"`
	TaskID string       `json:"task_id"`
	// A task_notification has TaskStatus, and a task_updated has Patch.
	TaskStatus string `json:"status"`
	Patch      struct {
		Status string `json:"status"`
	} `json:"patch"`

	// Failure names the error, on the assistant message that reports a failed request.
	Failure string `json:"error"`
	// Every API failure has the subtype "success"; only IsError marks it.
	IsError  bool     `json:"is_error"`
	Result   string   `json:"result"`
	Errors   []string `json:"errors"`
	APIError string   `json:"api_error"`
	Status   int      `json:"api_error_status"`
	Denials  []struct {
		Tool string `json:"tool_name"`
	} `json:"permission_denials"`
	Turns          int    `json:"num_turns"`
	TerminalReason string `json:"terminal_reason"`
	StopReason     string `json:"stop_reason"`
	// CostUSD and Models cover the whole session. Usage has only what came since the last
	// result, and nothing of a subagent's.
	CostUSD float64 `json:"total_cost_usd"`
	Models  map[string]struct {
		Input      int64 `json:"inputTokens"`
		CacheRead  int64 `json:"cacheReadInputTokens"`
		CacheWrite int64 `json:"cacheCreationInputTokens"`
		Output     int64 `json:"outputTokens"`
	} `json:"modelUsage"`
	Usage claudeUsage `json:"usage"`
	// A message comes once for each of its blocks, with the same ID.
	Message struct {
		ID      string        `json:"id"`
		Usage   claudeUsage   `json:"usage"`
		Content []claudeBlock `json:"content"`
	} `json:"message"`
}

type claudeBlock struct {
	Type string `json:"type"`
	ID   string `json:"id"`
	// CallID is the tool call that a result belongs to.
	CallID string `json:"tool_use_id"`
}

type claudeUsage struct {
	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (u claudeUsage) input() int64 { return u.Input + u.CacheRead + u.CacheWrite }

// claudeFailures gives the HTTP status that each name stands for. The real one may be
// missing, as for a broken stream, or say less, as a 403 for a login does.
var claudeFailures = map[string]int{
	"authentication_failed": http.StatusUnauthorized, "oauth_org_not_allowed": http.StatusUnauthorized, "billing_error": http.StatusPaymentRequired,
	"overloaded": http.StatusServiceUnavailable, "server_error": http.StatusInternalServerError,
}

func (r *ParsedOutput) readClaude(e claudeEvent) {
	switch e.Type {
	case "system":
		switch e.Subtype {
		case "background_tasks_changed":
			r.background.list(e.Tasks, r.finished)
		case "task_updated", "task_notification":
			r.background.update(e.TaskID, cmp.Or(e.Patch.Status, e.TaskStatus), len(r.openCalls) > 0)
		case "init":
			r.inTurn = true
			r.Model = e.Model
			r.PermissionMode = e.Mode
		}
		r.idle = e.Subtype == "api_retry"
	case "tool_progress":
		r.idle = e.Heartbeat
		return
	case "assistant", "user", "stream_event":
		r.claudeMessage(e)
	case "rate_limit_event":
		// Warnings come with runs that go well; only "rejected" blocks.
		r.rejected = e.RateLimit.Status == "rejected"
		if r.rejected && e.RateLimit.ResetsAt > 0 {
			r.resetsAt = time.Unix(e.RateLimit.ResetsAt, 0)
		}
	case "result":
		r.claudeResult(e)
	}
	r.Held = r.rejected && (e.Type == "rate_limit_event" || r.Held && e.Type == "system")
	r.SessionID = cmp.Or(e.SessionID, r.SessionID)
}

func (r *ParsedOutput) claudeMessage(e claudeEvent) {
	r.finished = false
	r.inTurn = true
	if e.Type == "assistant" && e.Failure == "" {
		r.Worked = true
	}
	// A subagent's calls need no tracking: its own call is open, or it is a background task.
	if e.Parent != "" {
		r.countMessage(e, &r.subagentMessageID)
		return
	}
	r.failure = e.Failure
	if e.Type == "assistant" && (e.Message.ID == "" || e.Message.ID != r.messageID) {
		// The model replies only after its calls have returned, even if a wrapper hides the results.
		r.openCalls = nil
		// Claude Code has told it of the stopped tasks, and it went on without them.
		r.background.stopped = nil
	}
	r.countMessage(e, &r.messageID)
	for _, block := range e.Message.Content {
		switch block.Type {
		case "tool_use":
			r.openCall(block.ID)
		case "tool_result":
			r.closeCall(block.CallID)
		}
	}
}

// countMessage adds a message's tokens, unless lastID shows that they were added.
func (r *ParsedOutput) countMessage(e claudeEvent, lastID *string) {
	if e.Message.ID != "" && e.Message.ID != *lastID {
		*lastID = e.Message.ID
		r.pendingInput += e.Message.Usage.input()
		r.pendingOutput += e.Message.Usage.Output
	}
}

// halt returns why Claude Code stopped the model early, or "".
func (e claudeEvent) halt() string {
	switch {
	case strings.HasPrefix(e.Subtype, "error"):
		return e.Subtype
	case e.TerminalReason != "" && e.TerminalReason != "completed":
		return e.TerminalReason
	case e.TerminalReason == "" && slices.Contains([]string{"tool_use", "max_tokens"}, e.StopReason):
		return e.StopReason
	}
	return ""
}

func (r *ParsedOutput) claudeResult(e claudeEvent) {
	r.finished = true
	r.concluded = true
	r.inTurn = false
	r.openCalls = nil
	r.Halt = e.halt()
	r.usageKnown = e.CostUSD > 0 || e.Usage.Output > 0
	r.CostUSD = e.CostUSD
	r.Turns += e.Turns
	r.pendingInput, r.pendingOutput = 0, 0
	r.InputTokens += e.Usage.input()
	r.OutputTokens += e.Usage.Output
	r.ownInput += e.Usage.input()
	var input, output int64
	for _, model := range e.Models {
		input += claudeUsage(model).input()
		output += model.Output
	}
	r.session = Usage{InputTokens: input, OutputTokens: output, CostUSD: e.CostUSD}
	r.InputTokens = max(r.InputTokens, input)
	r.OutputTokens = max(r.OutputTokens, output)
	for _, denial := range e.Denials {
		r.deny(denial.Tool)
	}
	r.Reply = e.Result
	r.Error = ""
	r.status = e.Status
	r.cause = e.APIError
	if e.IsError {
		r.Reply = ""
		r.Error = cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Subtype, unexplained)
	}
	if e.IsError && e.Subtype == "success" {
		r.status = cmp.Or(claudeFailures[r.failure], r.status)
	}
}
