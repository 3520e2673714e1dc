package events

// Decision is what became of work that waited for review.
type Decision string

// The decisions.
const (
	Accepted Decision = "accepted"
	Rejected Decision = "rejected"
)

// Reopened takes back a rejection, since the work's pull request is open again. The work waits, in
// place of any other of its item.
const Reopened Decision = "reopened"

// ReasonRejected drops an item whose work was rejected without a reason.
const ReasonRejected Reason = "rejected"

// Reviewed is a decision on an [Offer].
type Reviewed struct {
	// These are as in the exit that holds the offer.
	Source  Source `json:"source"`
	Item    string `json:"item"`
	Attempt string `json:"attempt"`
	Agent   string `json:"agent"`
	Kind    Kind   `json:"kind,omitempty"`
	TodoID  string `json:"todo_id,omitempty"`
	Title   string `json:"title"`

	Decision Decision `json:"decision"`
	// Noticed means that ledger found the work merged, or its branch deleted.
	Noticed bool `json:"noticed,omitempty"`
	// Pull is the number of the pull request, if the decision was taken there.
	Pull int `json:"pull,omitempty"`
	// ClosedAt is when that was closed or merged, by the forge's clock.
	ClosedAt *Time `json:"closed_at,omitempty"`
	// Why is the reason for a rejection. With one, the item runs again.
	Why string `json:"why,omitempty"`
	// Commit is the commit that `ledger accept` put on the user's branch.
	Commit string `json:"commit,omitempty"`
}
