package agents

import (
	"cmp"
	"encoding/json"
	"errors"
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

func claudeCommand(agent config.Agent, settings *config.Config, argv, env []string) (withFlags, withLogin []string) {
	if len(argv) == 0 {
		argv = []string{"claude"}
	}
	// stream-json is refused without --verbose.
	argv = append(argv, "-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "auto")
	if agent.Model != "" {
		argv = append(argv, "--model", agent.Model)
	}
	if agent.MaxBudgetUSD > 0 {
		argv = append(argv, "--max-budget-usd", strconv.FormatFloat(agent.MaxBudgetUSD, 'f', -1, 64))
	}
	// A key in the environment would silently bill the API in place of the subscription.
	env = without(env, claudeKey, claudeToken)
	if key := cmp.Or(agent.Key, settings.Lookup(claudeKey)); agent.APIBilling && key != "" {
		env = append(env, claudeKey+"="+key)
	}
	if token := settings.Lookup(claudeToken); token != "" {
		env = append(env, claudeToken+"="+token)
	}
	return argv, env
}

// claudeEvent is a line of Claude Code's stream-json.
type claudeEvent struct {
	Type      string     `json:"type"`
	Subtype   string     `json:"subtype"`
	SessionID string     `json:"session_id"`
	Tasks     []struct{} `json:"tasks"`
	RateLimit struct {
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`

	// Every API failure has the subtype "success"; only IsError tells.
	IsError  bool     `json:"is_error"`
	Result   string   `json:"result"`
	Errors   []string `json:"errors"`
	APIError string   `json:"api_error"`
	Status   int      `json:"api_error_status"`
	Denials  []struct {
		Tool string `json:"tool_name"`
	} `json:"permission_denials"`
	Turns int `json:"num_turns"`
	// CostUSD covers the whole session; Usage only what came since the last result.
	CostUSD float64     `json:"total_cost_usd"`
	Usage   claudeUsage `json:"usage"`
	// A message comes once for each of its blocks, with the same ID.
	Message struct {
		ID    string      `json:"id"`
		Usage claudeUsage `json:"usage"`
	} `json:"message"`
}

type claudeUsage struct {
	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (u claudeUsage) input() int64 { return u.Input + u.CacheRead + u.CacheWrite }

// readClaude takes a line, and reports whether it was one of Claude Code's events.
func (r *Reading) readClaude(line []byte) bool {
	var e claudeEvent
	// A field that has changed its type is skipped, and the rest is still read.
	if err := json.Unmarshal(line, &e); err != nil {
		if _, partly := errors.AsType[*json.UnmarshalTypeError](err); !partly {
			return false
		}
	}
	switch e.Type {
	case "system":
		if e.Subtype == "background_tasks_changed" {
			r.background = len(e.Tasks)
		}
	case "assistant", "user", "stream_event":
		if r.finished = false; e.Message.ID != "" && e.Message.ID != r.messageID {
			r.messageID = e.Message.ID
			r.unsettledInput += e.Message.Usage.input()
			r.unsettledOutput += e.Message.Usage.Output
		}
	case "rate_limit_event":
		// Warnings come with runs that go well; only "rejected" blocks.
		if r.rejected = e.RateLimit.Status == "rejected"; r.rejected && e.RateLimit.ResetsAt > 0 {
			r.resetsAt = time.Unix(e.RateLimit.ResetsAt, 0)
		}
	case "result":
		r.claudeResult(e)
	default:
		return false
	}
	r.SessionID = cmp.Or(e.SessionID, r.SessionID)
	return true
}

func (r *Reading) claudeResult(e claudeEvent) {
	r.finished, r.concluded = true, true
	r.CostUSD, r.Turns = e.CostUSD, r.Turns+e.Turns
	r.unsettledInput, r.unsettledOutput = 0, 0
	r.InputTokens += e.Usage.input()
	r.OutputTokens += e.Usage.Output
	for _, denial := range e.Denials {
		if !slices.Contains(r.Denied, denial.Tool) {
			r.Denied = append(r.Denied, denial.Tool)
		}
	}
	r.Reply, r.Error, r.status, r.cause = e.Result, "", e.Status, e.APIError
	if e.IsError {
		r.Reply, r.Error = "", cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Subtype, "the agent reported an error")
	}
}
