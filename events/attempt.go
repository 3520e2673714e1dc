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

// Kind is what a piece of work asks for.
type Kind string

// The kinds of work. The last three ask only for text.
const (
	KindImplement   Kind = "implement"
	KindVerify      Kind = "verify"
	KindInvestigate Kind = "investigate"
	KindClassify    Kind = "classify"
	KindSummarize   Kind = "summarize"
)

// Origin is whether a person is waiting for a delegation.
type Origin string

// The origins. Only OriginUnattended counts against the daily allowance.
const (
	OriginInteractive Origin = "interactive"
	OriginUnattended  Origin = "unattended"
)

// Status is the state of a piece of work.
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
	// ReasonUnfinished is for an agent that exited before its work was over.
	ReasonUnfinished Reason = "unfinished"
	// ReasonAllowanceOff is for an allowance that an admin switched off or set to $0.
	ReasonAllowanceOff Reason = "allowance-off"
)

// TopicUnusable is for the agent Subject, which can do no work until a person acts. Detail says why.
const TopicUnusable Topic = "unusable"

// TopicRefused is for the item or task Subject, whose agent was refused what Detail lists.
const TopicRefused Topic = "refused"

// Spawn opens an attempt. It is recorded before the start is tried.
type Spawn struct {
	Source    Source `json:"source"`
	Item      string `json:"item"`
	Title     string `json:"title,omitempty"`
	Attempt   string `json:"attempt"`
	Agent     string `json:"agent"`
	TimeoutMS int64  `json:"timeout_ms"`
	Kind      Kind   `json:"kind,omitempty"`
	// Origin is set for a delegation, and Branch for work in a worktree.
	Origin Origin `json:"origin,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Worktree names the folder of that worktree, unless Item does.
	Worktree string `json:"worktree,omitempty"`
	// EstimatedUSD counts against the night's budget for as long as the attempt has no exit.
	EstimatedUSD float64 `json:"estimated_usd,omitempty"`
	// Slot is set for a scheduled task.
	Slot *Occurrence `json:"slot,omitempty"`
	// Round counts the fix rounds from 1. It is 0 for the attempt before them.
	Round int `json:"round,omitempty"`
	// Issue is set for an item from a forge.
	Issue *Issue `json:"issue,omitempty"`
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
	// Summary is the agent's own summary. Detail is the end of the error output.
	Summary string `json:"summary,omitempty"`
	Detail  string `json:"detail,omitempty"`
	// InputTokens includes the tokens that were read from or written to a cache.
	InputTokens  int64   `json:"input_tokens,omitempty"`
	OutputTokens int64   `json:"output_tokens,omitempty"`
	CostUSD      float64 `json:"cost_usd,omitempty"`
	Turns        int     `json:"turns,omitempty"`
	SessionID    string  `json:"session_id,omitempty"`
	Kind         Kind    `json:"kind,omitempty"`
	// EstimatedUSD counts against the night's budget besides CostUSD, for usage that was not reported.
	EstimatedUSD float64 `json:"estimated_usd,omitempty"`
	// Unusable means that the agent would fail any work in the same way, so the run starts it no more.
	Unusable bool `json:"unusable,omitempty"`
	// Refused lists the permissions that ledger refused an ACP agent, whatever the status.
	Refused string `json:"refused,omitempty"`
	// Answered means that Summary is the start of an API model's reply.
	Answered bool `json:"answered,omitempty"`
	// Resume is the shell command that resumes a session which did not finish its work.
	Resume string  `json:"resume,omitempty"`
	Branch *Branch `json:"branch,omitempty"`
	// Slot is set for a scheduled task.
	Slot *Occurrence `json:"slot,omitempty"`

	// Round is that of the spawn. Continued means that a fix round is to follow this exit.
	Round     int  `json:"round,omitempty"`
	Continued bool `json:"continued,omitempty"`
	// Proof is set for the success of a night's item.
	Proof Proof       `json:"proof,omitempty"`
	Check CheckResult `json:"check,omitempty"`
	// Flags are read after an item's last round, however that ended. A [Flagged] has their causes.
	Flags    Flags  `json:"flags,omitempty"`
	Question string `json:"question,omitempty"`
	// Repo is the git checkout that holds the item's working folder. Change is nil if nothing in it changed.
	Repo   string  `json:"repo,omitempty"`
	Change *Change `json:"change,omitempty"`
	// MovedAside means that the item worked in place and broke night.check, so its changes are now on Branch only.
	MovedAside bool `json:"moved_aside,omitempty"`
	// Offer is set for a success whose work waits for review.
	Offer *Offer `json:"offer,omitempty"`
	// Issue is that of the spawn.
	Issue *Issue `json:"issue,omitempty"`
}

// Deferred says that work was postponed for an external reason, such as a usage limit.
type Deferred struct {
	Source Source `json:"source"`
	Item   string `json:"item"`
	Agent  string `json:"agent"`
	Reason Reason `json:"reason"`
	// Until is nil when no time ends the wait, as after a failed login.
	Until *Time `json:"until"`
	Kind  Kind  `json:"kind,omitempty"`
	// Account is set for a limit that applies to every host that names the account for this agent.
	Account string `json:"account,omitempty"`
	// Slot is set for a scheduled task.
	Slot *Occurrence `json:"slot,omitempty"`
}

// Wait says that a night has no usable agent, and sleeps until one is available.
type Wait struct {
	Agent string `json:"agent"`
	Until Time   `json:"until"`
}

// Cleared says that a person ended an agent's cooldown.
type Cleared struct {
	Agent string `json:"agent"`
	// Limits are the IDs of the [Deferred] events that no longer hold.
	Limits []string `json:"limits"`
}

// Claim asks for one call of a day's allowance. It is granted if fewer than Cap were
// granted before it. All of a day's claims are filed under the night of that date,
// whatever the hour, since only a night's events have one order.
type Claim struct {
	Item string `json:"item"`
	Cap  int    `json:"cap"`
	// Account names an allowance that hosts share. Without it, the claim is on the host's own.
	Account string `json:"account,omitempty"`
}

// Sleep says that the machine was asleep or paused during an attempt.
type Sleep struct {
	Item    string `json:"item"`
	SleptMS int64  `json:"slept_ms"`
}
