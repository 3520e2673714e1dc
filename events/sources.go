package events

// AddedID is the TodoID of the items that `ledger add` queues.
const AddedID = "added"

// Added queues an item.
type Added struct {
	Item    string `json:"item"`
	Title   string `json:"title"`
	Body    string `json:"body,omitempty"`
	Check   string `json:"check,omitempty"`
	Workdir string `json:"workdir,omitempty"`
	// After lists the items that it comes after.
	After []Item `json:"after,omitempty"`
	// ProposedBy is the item whose agent added it. It then runs only after an [Approved].
	ProposedBy string `json:"proposed_by,omitempty"`
}

// Approved says that a person accepted a proposal.
type Approved struct {
	Item  string `json:"item"`
	Title string `json:"title"`
}

// Removed says that a person took back an [Added] item.
type Removed struct {
	Item  string `json:"item"`
	Title string `json:"title"`
	// Followers are the titles of the first ten added items that come after it.
	Followers []string `json:"followers,omitempty"`
}

// Issue ties an attempt to the issue that it works on.
type Issue struct {
	// TodoID is that of the issue's source.
	TodoID string `json:"todo_id"`
	Number int    `json:"number"`
	// Remote and Base are set if a success is to become a pull request: the git remote that gets
	// its branch, and the branch that it is to be merged into.
	Remote string `json:"remote,omitempty"`
	Base   string `json:"base,omitempty"`
}

// WantsPull reports whether a success is to become a pull request. The issue may be nil.
func (i *Issue) WantsPull() bool { return i != nil && i.Base != "" }

// Post is something that ledger owes to a forge.
type Post string

// The posts.
const (
	PostPull    Post = "pull"    // a pull request was opened
	PostComment Post = "comment" // the issue got its comment
	PostClose   Post = "close"   // the pull request was closed, since its work was rejected or replaced
)

// Posted says that a forge has what it was owed for an attempt.
type Posted struct {
	// Source is the source's name.
	Source  string `json:"source"`
	Item    string `json:"item"`
	Attempt string `json:"attempt"`
	Issue   int    `json:"issue"`
	Post    Post   `json:"post"`
	// Pull and URL are those of the pull request.
	Pull int    `json:"pull,omitempty"`
	URL  string `json:"url,omitempty"`
	// Gone means that nothing was posted, since the issue no longer exists.
	Gone bool `json:"gone,omitempty"`
}

// SourceFault says that a run or a verify went on without a source.
type SourceFault struct {
	// Source is the source's name. Setting is the key that names the file, for a further TODO file.
	Source  string `json:"source"`
	Setting string `json:"setting,omitempty"`
	// Reason is one of the following, or why a TODO file cannot be used.
	Reason Reason `json:"reason"`
	Detail string `json:"detail,omitempty"`
}

// The reasons of a [SourceFault]. ReasonUnreadable also withholds an item.
const (
	ReasonUnreadable Reason = "unreadable" // its items
	ReasonReplies    Reason = "replies"    // its pull requests, or the replies to questions, could not be read
	ReasonUnposted   Reason = "unposted"   // it is still owed a post
	ReasonTodoEmpty  Reason = "todo-empty"
)

// Note returns the notice about it.
func (f SourceFault) Note() Note {
	return Note{Topic: TopicSourceFault, Subject: f.Source, Path: f.Setting, Reason: f.Reason, Detail: f.Detail}
}

// IssueClaim asks to be the one host of a cluster that works on some issues, up to a time. It is
// granted for each that no other host holds at the event's time. The stream's order decides.
type IssueClaim struct {
	// Issues are the IDs of their items.
	Issues []string `json:"issues"`
	Until  Time     `json:"until"`
}

// More reasons to drop or to withhold an item.
const (
	ReasonProposed  Reason = "proposed"
	ReasonUntrusted Reason = "untrusted"
	// ReasonDropped is for an item that `ledger drop` took back, or an issue that lost its label, during the night.
	ReasonDropped Reason = "dropped"
	// ReasonClaimed is for an issue that another host holds. The Detail is that host.
	ReasonClaimed Reason = "claimed"
	// ReasonCutOff is for an issue that could not be claimed. The Detail is the cluster's error.
	ReasonCutOff Reason = "cut-off"
)

// Topics about sources.
const (
	TopicSourceFault Topic = "source-fault" // Subject, Reason and Detail of the SourceFault, and its Setting as Path; a notice
	TopicUntrusted   Topic = "untrusted"    // Number issues of the source Subject; a notice only if nothing ran
	TopicProposed    Topic = "proposed"     // an agent proposed Item
	TopicPull        Topic = "pull"         // Item has the pull request Detail
)
