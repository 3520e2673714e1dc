package events

import (
	"cmp"
)

// Phase is a step of the launcher's trace.
type Phase string

// The phases of a [Boot].
const (
	PhaseStart Phase = "start"
	PhaseWarn  Phase = "warn"
	PhaseAbort Phase = "abort"
	PhaseExit  Phase = "exit"
)

// Why the launcher warned or aborted, and why a batch ended early.
const (
	ReasonSettings       Reason = "settings"
	ReasonKillswitch     Reason = "killswitch"
	ReasonLock           Reason = "lock"
	ReasonWorkdir        Reason = "workdir"
	ReasonPrepare        Reason = "prepare"
	ReasonTodoMissing    Reason = "todo-missing"
	ReasonTodoUnreadable Reason = "todo-unreadable"
	ReasonTodoTooBig     Reason = "todo-too-big"
	ReasonTodoUnknown    Reason = "todo-unknown"
	ReasonTodoLines      Reason = "todo-lines"     // Detail is the limit
	ReasonTodoEntries    Reason = "todo-entries"   // Detail is the limit
	ReasonTodoTitles     Reason = "todo-titles"    // Detail is the limit in MiB
	ReasonTodoLongLine   Reason = "todo-long-line" // Detail is the line's number
	ReasonTrace          Reason = "trace"
	ReasonUnrecorded     Reason = "unrecorded"
	ReasonDeadline       Reason = "deadline"
	ReasonLate           Reason = "late"
	ReasonSignal         Reason = "signal"
	ReasonLauncherDied   Reason = "launcher-died"
	ReasonWrapper        Reason = "wrapper"
	ReasonBatchDied      Reason = "batch-died"
)

// Boot is a step of the launcher. The same steps go to boot.log.
type Boot struct {
	Phase     Phase  `json:"phase"`
	PID       int    `json:"pid,omitempty"`
	Scheduled bool   `json:"scheduled,omitempty"`
	Reason    Reason `json:"reason,omitempty"`
	// Subject is the file or the command that a warning or an abort is about.
	Subject string `json:"subject,omitempty"`
	Detail  string `json:"detail,omitempty"`
	// Code and ElapsedMS are set on exit.
	Code      *int   `json:"code,omitempty"`
	ElapsedMS *int64 `json:"elapsed_ms,omitempty"`
}

// Manifest is a run's plan. It is recorded before any child starts.
type Manifest struct {
	Options Options `json:"options"`
	// Count is the number of planned items, those in a [ManifestPart] included.
	Count    int       `json:"count"`
	Items    []Item    `json:"items"`
	Dropped  []Dropped `json:"dropped"`
	Deadline Time      `json:"deadline"`
	PID      int       `json:"pid"`
	// Late marks a scheduled run that fired after its deadline.
	Late bool `json:"late,omitempty"`
	// Unread are the first of the lists that gave no item, and UnreadCount counts them all.
	Unread      []Unread `json:"unread,omitempty"`
	UnreadCount int      `json:"unread_count,omitempty"`
	// Empty marks a TODO file that has no text.
	Empty bool `json:"empty,omitempty"`
}

// ManifestPart holds the items that did not fit in a [Manifest]. A run's parts
// are recorded ahead of its manifest, so that a manifest is always whole, and
// their items follow the manifest's own.
type ManifestPart struct {
	Items   []Item    `json:"items"`
	Dropped []Dropped `json:"dropped"`
}

// Options are the settings and flags that a run worked under.
type Options struct {
	Todo string `json:"todo"`
	// TodoID is a hash of the file's path, which masking cannot change.
	TodoID  string `json:"todo_id"`
	Workdir string `json:"workdir"`
	// Count is the most items to run; 0 is all.
	Count     int      `json:"count"`
	TimeoutMS int64    `json:"timeout_ms"`
	MinSlotMS int64    `json:"min_slot_ms"`
	Agents    []string `json:"agents,omitempty"`
	Redo      bool     `json:"redo,omitempty"`
	Scheduled bool     `json:"scheduled,omitempty"`
	// Graded is set by a build that gives each success a [Proof]. A night without it is judged
	// by the rules of format 1, so that it replays to its recorded verdict.
	Graded      bool `json:"graded,omitempty"`
	TrustClaims bool `json:"trust_claims,omitempty"`
	// Parallel is night.parallel, if that is above 1.
	Parallel int `json:"parallel,omitempty"`
	// Sources are the IDs of the other sources that were read. NoTodo means that the TODO file was not.
	Sources []string `json:"sources,omitempty"`
	NoTodo  bool     `json:"no_todo,omitempty"`
}

// Item is a piece of work that a run planned.
type Item struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Tried counts the earlier nights that tried the item since it last succeeded.
	Tried int `json:"tried,omitempty"`
	// TodoID is that of the item's source, unless that is the TODO file of the [Options].
	TodoID string `json:"todo_id,omitempty"`
	// Version is a hash of the text of an item whose ID does not depend on it, such as an issue.
	Version string `json:"version,omitempty"`
}

// Why a line of the TODO file is not run.
const (
	ReasonDone      Reason = "done"
	ReasonDuplicate Reason = "duplicate"
	ReasonPointer   Reason = "pointer"
	ReasonBlocked   Reason = "blocked"
	ReasonCount     Reason = "count"
	ReasonFinished  Reason = "finished"
)

// Dropped is a line of the TODO file that a run did not plan.
type Dropped struct {
	// ID is set while the item is still open: for blocked, count, finished, question, parked and rejected.
	ID     string `json:"id,omitempty"`
	Title  string `json:"title"`
	Reason Reason `json:"reason"`
	Line   int    `json:"line"`
	// Tried is as in [Item]. Question is the one that waits for an answer.
	Tried    int    `json:"tried,omitempty"`
	Question string `json:"question,omitempty"`
	// NewlyParked is set in the plans of the first night that drops the item as parked.
	NewlyParked bool `json:"newly_parked,omitempty"`
	// Accepted marks a finished item whose work was accepted.
	Accepted bool `json:"accepted,omitempty"`
	// TodoID and Version are as in [Item]. Source is set with TodoID, and is that source's name.
	TodoID  string `json:"todo_id,omitempty"`
	Version string `json:"version,omitempty"`
	Source  string `json:"source,omitempty"`
}

// Why a list of the TODO file gave no item.
const (
	ReasonNoBoxes     Reason = "no-boxes"     // it has no checkbox, and its heading does not name tasks
	ReasonLegend      Reason = "legend"       // its heading names a legend or a format
	ReasonUnderTicked Reason = "under-ticked" // it is open boxes inside a ticked item
)

// Unread is a list of the TODO file that gave no item, although no heading ruled it out.
type Unread struct {
	Heading string `json:"heading"`
	// Line is where the list starts, and Length counts its entries.
	Line   int    `json:"line"`
	Length int    `json:"length"`
	Reason Reason `json:"reason"`
	// File is set for a list of a further TODO file.
	File string `json:"file,omitempty"`
}

// Note returns the notice about this list of the TODO file at path, or of its own File.
func (u Unread) Note(path string) Note {
	return Note{Topic: TopicUnreadList, Reason: u.Reason, Subject: cmp.Or(u.File, path), Detail: u.Heading, Number: u.Line}
}

// The notices of a night that has no item, although its TODO file may be meant to give some.
const (
	TopicTodoEmpty  Topic = "todo-empty"  // the file Subject has no text
	TopicUnreadList Topic = "unread-list" // the list at line Number of Subject, under the heading Detail, gave no item
	TopicMoreUnread Topic = "more-unread" // Number more lists gave no item
)

// DeadlineCut says that too little time was left to start another item.
type DeadlineCut struct {
	Unprocessed int  `json:"unprocessed"`
	Deadline    Time `json:"deadline"`
}

// BatchEnd closes a manifest. A run without one is alive, or has died.
type BatchEnd struct {
	// Reason is empty when the run reached the end of its plan.
	Reason Reason `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// Progress is a message from `ledger emit`.
type Progress struct {
	Message string `json:"message"`
	Item    string `json:"item,omitempty"`
}
