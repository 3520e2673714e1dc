package events

// Proof is what shows that a success is real.
type Proof string

// The levels of proof. A success has the first that fits.
const (
	// ProofProven means that the item's own check failed before the agent, and passes after it.
	ProofProven Proof = "proven"
	// ProofChecked means that it changed a git repository, and a check passes.
	ProofChecked Proof = "checked"
	// ProofChanged means that it changed a git repository, and there is no check.
	ProofChanged Proof = "changed"
	// ProofAnswered means that it asked for words or for a test run, and there is an answer.
	ProofAnswered Proof = "answered"
	// ProofClaimed means that there is only the agent's word.
	ProofClaimed Proof = "claimed"
)

// CheckResult is whether the checks passed on an attempt's work. It is empty if none ran.
type CheckResult string

// The results.
const (
	CheckPassed CheckResult = "passed"
	CheckFailed CheckResult = "failed"
)

// CheckStage says which check ran, and when.
type CheckStage string

// The stages.
const (
	StageBaseline  CheckStage = "baseline"   // night.check, before the first agent at a starting point
	StageOwnBefore CheckStage = "own-before" // the item's own check, before the agent
	StageOwn       CheckStage = "own"        // the item's own check, after the agent
	StageNight     CheckStage = "night"      // night.check, after the agent
	StageRestored  CheckStage = "restored"   // night.check, after a failing change has left the checkout
)

// Checked is one run of a check. It is recorded between an attempt's spawn and its exit.
type Checked struct {
	Item    string     `json:"item"`
	Attempt string     `json:"attempt"`
	Stage   CheckStage `json:"stage"`
	Command string     `json:"command"`
	// Folder is the item's working folder, also where the check ran in a worktree.
	Folder string      `json:"folder"`
	Result CheckResult `json:"result"`
	// Tree is the git tree that it ran on, in a worktree.
	Tree string `json:"tree,omitempty"`
	// Detail quotes a failed check's output, and says how it ended.
	Detail    string `json:"detail,omitempty"`
	ElapsedMS int64  `json:"elapsed_ms"`
}

// Change is an attempt's work in a git repository, as two commits of that repository.
// It covers all of the item's rounds, and the work of earlier nights that it went on from.
type Change struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// SourceReview marks the attempt of night.reviewer at an item. It lies between the spawn and
// the exit of the attempt that it reviews. Its cost counts for the night, and its status does not:
// success is an approval, and incomplete an objection.
const SourceReview Source = "review"

// More reasons for an attempt's status, and for a plan to drop an item.
const (
	// ReasonQuestion is for an incomplete attempt whose agent asked a question, and for an item that waits for the answer.
	ReasonQuestion Reason = "question"
	// ReasonReviewer is for an incomplete attempt that the reviewer objected to. A fix round follows it.
	ReasonReviewer Reason = "reviewer"
	// ReasonParked drops an item that had no success on night.max_tries nights.
	ReasonParked Reason = "parked"
)

// More reasons for a run's warning. [ReasonLeftRed] also serves here, for the checkout Subject.
const (
	// ReasonNoSnapshot means that git could not save the checkout Subject, and ReasonUnsaved that it left some files out.
	ReasonNoSnapshot Reason = "no-snapshot"
	ReasonUnsaved    Reason = "unsaved"
	// ReasonSwitched means that an item left the checkout Subject on the branch Detail, or on none.
	ReasonSwitched Reason = "switched"
	// ReasonFlagsUnread means that git could not show the change of the item Subject, so it may lack flags.
	ReasonFlagsUnread Reason = "flags-unread"
)

// Why an item is not started.
const (
	// ReasonBreaker follows night.breaker failures in a row with the same text, which is the Detail.
	ReasonBreaker Reason = "breaker"
	// ReasonMidMerge is for a checkout in the middle of a git operation, which is the Detail.
	ReasonMidMerge Reason = "mid-merge"
	// ReasonLeftRed is for a checkout whose check an item broke, where the item's changes could not
	// be moved away. Detail says why not.
	ReasonLeftRed Reason = "left-red"
)

// Withheld says that a planned item will not be started in this run. It stays unprocessed.
type Withheld struct {
	Item   string `json:"item"`
	Reason Reason `json:"reason"`
	Folder string `json:"folder,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// What an item has destroyed.
const (
	ReasonLostFiles   Reason = "lost-files"   // uncommitted changes
	ReasonLostStash   Reason = "lost-stash"   // an entry of the stash
	ReasonLostCommits Reason = "lost-commits" // commits that no branch has any more
)

// Destroyed says that an item which worked in place destroyed work of the user's.
type Destroyed struct {
	Item   string `json:"item"`
	Reason Reason `json:"reason"`
	Repo   string `json:"repo"`
	// Ref is the commit under refs/nightledger/ that holds the work.
	Ref string `json:"ref"`
	// Paths are the first of Count files.
	Paths []string `json:"paths"`
	Count int      `json:"count"`
	// Restore is the shell command that brings the work back, or those Paths.
	Restore string `json:"restore"`
}

// Answer is a person's answer to an item's question, or a hint for an item that has none.
type Answer struct {
	Item string `json:"item"`
	// TodoID is that of the item's source, as in [Options].
	TodoID   string `json:"todo_id"`
	Title    string `json:"title"`
	Question string `json:"question,omitempty"`
	Text     string `json:"text"`
	// Rejection marks the Why of a [Reviewed], which the history keeps among the answers.
	Rejection bool `json:"rejection,omitempty"`
}

// Topics about the items' work. All are notices, except where a comment says otherwise.
const (
	TopicQuestion       Topic = "question"        // Item asks Detail
	TopicUnanswered     Topic = "unanswered"      // Item asked Detail on an earlier night; a notice only if nothing ran
	TopicFlag           Topic = "flag"            // Item has Flag, with the Reason, Path and Detail of a Finding; Number more are left out
	TopicClaimed        Topic = "claimed"         // Item changed nothing in the repository Path
	TopicDestroyed      Topic = "destroyed"       // Item destroyed what Reason says: Number files, of which Path names up to ten; Detail is the command that restores those
	TopicWithheld       Topic = "withheld"        // Number items in the folder Path, with the Reason and Detail of the Withheld
	TopicParked         Topic = "parked"          // Item, after Number nights
	TopicMostlyFailed   Topic = "mostly-failed"   // Number items failed, which is over half of those that ran
	TopicNoneDone       Topic = "none-done"       // Number items ran, and none succeeded
	TopicCheckFails     Topic = "check-fails"     // on the work of Item, which ended for another reason, with Detail; a notice only if nothing succeeded
	TopicAlreadyFailing Topic = "already-failing" // night.check in the folder Path, with Detail; no notice
)
