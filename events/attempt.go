package events

// Source is where a piece of work came from.
type Source string

// The sources of work. Only SourceNight is counted in a verdict.
const (
	SourceNight    Source = "night"
	SourceSchedule Source = "schedule"
	SourceDelegate Source = "delegate"
	SourceExec     Source = "exec"
)

// Status is how a piece of work stands.
type Status string

// The statuses. Running and Unprocessed are derived, and never in an [Exit].
const (
	StatusSuccess     Status = "success"
	StatusIncomplete  Status = "incomplete"
	StatusEmpty       Status = "empty"
	StatusFailure     Status = "failure"
	StatusTimeout     Status = "timeout"
	StatusDeferred    Status = "deferred"
	StatusInterrupted Status = "interrupted"
	StatusRunning     Status = "running"
	StatusUnprocessed Status = "unprocessed"
)

// Why an attempt failed or was deferred. [ReasonBlocked] also serves here, for
// an agent that was refused a tool.
const (
	ReasonLaunch    Reason = "launch"
	ReasonStalled   Reason = "stalled"
	ReasonAuth      Reason = "auth"
	ReasonTransient Reason = "transient"
	ReasonError     Reason = "error"
	ReasonResult    Reason = "result"
	ReasonCheck     Reason = "check"
	ReasonLimit     Reason = "limit"
	ReasonCooldown  Reason = "cooldown"
	ReasonBudget    Reason = "budget"
)

// Spawn opens an attempt. It is recorded before the start is tried.
type Spawn struct {
	Source    Source `json:"source"`
	Item      string `json:"item"`
	Title     string `json:"title,omitempty"`
	Attempt   string `json:"attempt"`
	Agent     string `json:"agent"`
	TimeoutMS int64  `json:"timeout_ms"`
}

// Exit closes an attempt.
type Exit struct {
	Source  Source `json:"source"`
	Item    string `json:"item"`
	Attempt string `json:"attempt"`
	Agent   string `json:"agent"`
	Status  Status `json:"status"`
	Reason  Reason `json:"reason"`
	// Code is the child's exit code: 9 if it could not start, -1 if it was killed.
	Code      int   `json:"code"`
	ElapsedMS int64 `json:"elapsed_ms"`
	// Summary is the agent's own account; Detail is the end of what went wrong.
	Summary string `json:"summary,omitempty"`
	Detail  string `json:"detail,omitempty"`
	// InputTokens includes the tokens that were read from or written to a cache.
	InputTokens  int64   `json:"input_tokens,omitempty"`
	OutputTokens int64   `json:"output_tokens,omitempty"`
	CostUSD      float64 `json:"cost_usd,omitempty"`
	Turns        int     `json:"turns,omitempty"`
	SessionID    string  `json:"session_id,omitempty"`
}

// Deferred says that work was put off through no fault of its own.
type Deferred struct {
	Source Source `json:"source"`
	Item   string `json:"item"`
	Agent  string `json:"agent"`
	Reason Reason `json:"reason"`
	// Until is nil when no time ends the wait, as after a failed login.
	Until *Time `json:"until"`
}

// Sleep says that the machine was asleep or paused during an attempt.
type Sleep struct {
	Item    string `json:"item"`
	SleptMS int64  `json:"slept_ms"`
}
