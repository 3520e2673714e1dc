package events

// Offer is work that waits for review. It is part of the [Exit] of a success on a branch.
type Offer struct {
	Title string `json:"title"`
	// Summary joins the summaries of all rounds.
	Summary string `json:"summary,omitempty"`
	// TodoID is as in [Options]. It is empty for a scheduled task.
	TodoID  string `json:"todo_id,omitempty"`
	Project string `json:"project,omitempty"`
	// Folder is the working folder, from the top of the repository.
	Folder string `json:"folder"`
	// Branch holds the agent's own commits.
	Branch string `json:"branch"`
	// Base is the user's commit under the work. Target is the ref that it was read from, if any.
	Base   string `json:"base"`
	Target string `json:"target,omitempty"`
	// Commit holds the item's whole change and nothing else, on top of Parent.
	Commit string `json:"commit"`
	Parent string `json:"parent"`
	// NightBranch is set if Commit landed. Held means that the work may never be put on a night branch.
	NightBranch string `json:"night_branch,omitempty"`
	Held        bool   `json:"held,omitempty"`
	// After lists the items that it depends on.
	After []string `json:"after,omitempty"`
	// Extends lists the item's earlier attempts that it was built on. It replaces the item's other work.
	Extends []string `json:"extends,omitempty"`
	// Paths are the first files that it changes, and Findings the first causes of its flags.
	Paths    []string  `json:"paths"`
	Findings []Finding `json:"findings,omitempty"`
}

// Based says which commit a run's worktrees in a repository start from.
type Based struct {
	Repo    string `json:"repo"`
	Project string `json:"project,omitempty"`
	// Name is the base as it is set, or else the branch that is checked out, or HEAD.
	Name   string `json:"name"`
	Commit string `json:"commit"`
}

// GitWarning says that a step in a repository failed, and that the run went on without it.
type GitWarning struct {
	Repo    string `json:"repo"`
	Reason  Reason `json:"reason"`
	Subject string `json:"subject"`
	Detail  string `json:"detail,omitempty"`
}

// The reasons of a [GitWarning].
const (
	ReasonFetch       Reason = "fetch"         // of the base Subject, with the error Detail
	ReasonPush        Reason = "push"          // to the remote Subject, with the error Detail
	ReasonNotCarried  Reason = "not-carried"   // the waiting work Subject conflicts with the base in the files Detail
	ReasonFailsOnBase Reason = "fails-on-base" // the waiting work Subject makes the check fail on the base, as Detail says
	ReasonCheckedOut  Reason = "checked-out"   // the night branch Subject is checked out, so it was not moved to the commit Detail
	ReasonOwnCommits  Reason = "own-commits"   // the night branch Subject has a person's commits, so it was not moved to the commit Detail
	ReasonNotMoved    Reason = "not-moved"     // the night branch Subject, with the error Detail
)

// More stages. They run in a new worktree, on the tree that is to land.
const (
	StageLandingOwn CheckStage = "landing-own" // the item's own check
	StageLanding    CheckStage = "landing"     // night.check
)

// JudgesWork reports whether a stage's check runs on an agent's work.
func (s CheckStage) JudgesWork() bool {
	return s == StageOwn || s == StageNight || s == StageLandingOwn || s == StageLanding
}

// More reasons for an item's status, and for the end of a batch.
const (
	// ReasonConflict is for a failure whose work conflicts with the night branch.
	ReasonConflict Reason = "conflict"
	// ReasonDependency withholds an item that comes after one which did not succeed. The Detail is that one's title.
	ReasonDependency Reason = "dependency"
	// ReasonUnusableWork withholds an item that comes after work which it cannot be built on yet. The Detail says what to do.
	ReasonUnusableWork Reason = "unusable-work"
	// ReasonSkipped is for an attempt that `ledger skip` interrupted.
	ReasonSkipped Reason = "skipped"
	// ReasonMaxWaiting and ReasonWeekBudget end a batch. The Detail is night.max_waiting, or budget.week_usd.
	ReasonMaxWaiting Reason = "max-waiting"
	ReasonWeekBudget Reason = "week-budget"
)

// Off says that a night is not due.
type Off struct {
	Reason Reason `json:"reason"`
	// Until is the first night after a pause.
	Until string `json:"until,omitempty"`
}

// Note returns the evidence for it.
func (o Off) Note() Note { return Note{Topic: TopicOff, Reason: o.Reason, Detail: o.Until} }

// The reasons of an [Off]. ReasonPaused also ends a batch, with Until as the Detail.
const (
	ReasonDayOff Reason = "day-off"
	ReasonPaused Reason = "paused"
	// ReasonWasPaused is for a night whose start passed in a pause that has been ended since.
	ReasonWasPaused Reason = "was-paused"
)

// Topics about landing and control.
const (
	TopicBase       Topic = "base"        // the repository Path started from Subject, at the commit Detail
	TopicLanded     Topic = "landed"      // Number items landed on the branch Subject of the repository Path
	TopicTaskWork   Topic = "task-work"   // the task Subject left work for review on the branch Detail
	TopicGitWarning Topic = "git-warning" // Reason, Subject and Detail of the GitWarning in Path; a notice
	TopicDependency Topic = "dependency"  // Item was withheld with Reason and Detail; a notice
	TopicMaxWaiting Topic = "max-waiting" // Detail is night.max_waiting
	TopicWeekBudget Topic = "week-budget" // Detail is budget.week_usd
	TopicOff        Topic = "off"         // Reason of the Off, and its Until as Detail
)
