package events

// Occurrence ties an attempt, or its deferral, to a scheduled task's time.
type Occurrence struct {
	At Time `json:"at"`
	// Turn counts the dispatches that have handled it, from 1. It orders their events without
	// relying on the clock.
	Turn int `json:"turn"`
	// Failed counts its earlier turns that failed.
	Failed int `json:"failed,omitempty"`
}

// Missed says that a task's occurrences will never run.
type Missed struct {
	Item  string `json:"item"`
	First Time   `json:"first"`
	Last  Time   `json:"last"`
	// Count stops at 1,000.
	Count int `json:"count"`
}

// Seen says that a dispatch found new tasks, or tasks with a new rule.
type Seen struct {
	// Number counts these events, from 1.
	Number int `json:"number"`
	// The occurrences of Tasks are due from Since on.
	Tasks []SeenTask `json:"tasks"`
	Since Time       `json:"since"`
}

// SeenTask is a task's ID and a hash of its rule, which is empty if it is gone or disabled.
type SeenTask struct {
	ID   string `json:"id"`
	Hash string `json:"hash,omitempty"`
	// Rule is that rule as KEY=VALUE words. It is used to find the occurrences still due when the
	// rule changes.
	Rule string `json:"rule,omitempty"`
	// Since is an earlier occurrence that was due under the previous rule, and that this rule has
	// too.
	Since *Time `json:"since,omitempty"`
}

// Schedule says that a version of schedule.json was accepted.
type Schedule struct {
	// Number counts the versions, from 1.
	Number int `json:"number"`
	// Hash is the SHA-256 of the file, or empty if there is none.
	Hash string `json:"hash"`
	// By is what made the version: add, set, remove, approve, or edit for a change to the file itself.
	By      string   `json:"by"`
	Changes []string `json:"changes"`
	// Text is the whole file, masked, unless it is too long for an event.
	Text string `json:"text,omitempty"`
}

// Key says that changes to the schedule need a key from now on, or no longer do.
type Key struct {
	// Number counts the keys, from 1.
	Number int `json:"number"`
	// Hash is the SHA-256 of the key, or empty for none.
	Hash string `json:"hash"`
}

// Request is a change to the schedule that came without the key. Its event's ID names it.
type Request struct {
	// Verb is add, set or remove.
	Verb   string   `json:"verb"`
	Item   string   `json:"item"`
	Values []string `json:"values,omitempty"`
	Prompt string   `json:"prompt,omitempty"`
}

// Decided closes a [Request].
type Decided struct {
	ID       string `json:"id"`
	Approved bool   `json:"approved"`
}

// The reasons of a [Snag].
const (
	ReasonBroken     Reason = "broken"
	ReasonUnapproved Reason = "unapproved"
	ReasonDeleted    Reason = "deleted"
	ReasonHung       Reason = "hung"
)

// Snag is a problem that a dispatch worked around: a schedule.json that it did not run, or a
// dispatcher that it killed. In a probe, [ReasonStalled] is a dispatcher that still hangs.
type Snag struct {
	Reason Reason `json:"reason"`
	// Subject is the file, or the pid.
	Subject string `json:"subject"`
	Detail  string `json:"detail,omitempty"`
}

// Dispatcher is the state of the schedule when a [Probe] was taken.
type Dispatcher struct {
	Snags []Snag `json:"snags,omitempty"`
	// Silent means that it has stopped firing, since LastTick if that is known.
	Silent   bool  `json:"silent,omitempty"`
	LastTick *Time `json:"last_tick,omitempty"`
	// Ahead lists the tasks whose latest occurrence is far in the future, because a clock was
	// wrong.
	Ahead    []Missed `json:"ahead,omitempty"`
	Requests int      `json:"requests,omitempty"`
	// NewRequests lists the waiting requests that no verdict has reported yet.
	NewRequests []NewRequest `json:"new_requests,omitempty"`
	// Held means that the killswitch holds tasks back, and Waiting lists those that are deferred.
	Held    bool       `json:"held,omitempty"`
	Waiting []Deferred `json:"waiting,omitempty"`
}

// NewRequest is a [Request] that is reported for the first time.
type NewRequest struct {
	ID   string `json:"id"`
	Verb string `json:"verb"`
	Item string `json:"item"`
}

// TopicNewRequest is a notice. Subject is the request's ID, and Detail its verb and task.
const TopicNewRequest Topic = "new-request"
