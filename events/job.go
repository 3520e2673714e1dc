package events

// Why a trigger ran nothing.
const (
	ReasonOncePerDay Reason = "once-per-day"
	ReasonDoneFile   Reason = "done-file"
	ReasonRunning    Reason = "running"
	ReasonForget     Reason = "forget"
)

// Trigger says that `ledger exec` was called for a job. Its attempts follow, unless it is skipped.
type Trigger struct {
	Item string `json:"item"`
	// EveryMS, if set, is how often the job is expected from now on.
	EveryMS int64 `json:"every_ms,omitempty"`
	// Skipped is why nothing ran. With [ReasonForget], the job is no longer expected.
	Skipped Reason `json:"skipped,omitempty"`
}

// Overdue is a job that has not fired in time.
type Overdue struct {
	Item    string `json:"item"`
	EveryMS int64  `json:"every_ms"`
	Last    Time   `json:"last"`
}
