// Package forge talks to GitHub, GitLab and Gitea about one repository. It knows their APIs, and
// nothing of nights. Each forge is one file, which adds its constructor to [kinds].
package forge

import (
	"context"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
)

// Forge is one repository on a forge. Its errors are of type [*Error]. It is not safe for concurrent use.
type Forge interface {
	Repository(ctx context.Context) (Repository, error)
	HasLabel(ctx context.Context, label string) (bool, error)
	// Writers returns those of some users who have write access. The requests do not grow with
	// the number of strangers among them.
	Writers(ctx context.Context, users []User) ([]User, error)

	// Issues returns the open issues with a label. It may return others too, but no pull request.
	Issues(ctx context.Context, label string) ([]Issue, error)
	Issue(ctx context.Context, number int) (Issue, error)
	// Comments returns an issue's comments, oldest first.
	Comments(ctx context.Context, issue int) ([]Comment, error)
	Comment(ctx context.Context, issue int, body string) error
	// Reopened returns when an issue was last reopened, or the zero time.
	Reopened(ctx context.Context, issue int) (time.Time, error)

	// FindPull returns the pull request of a branch, open or not, or nil.
	FindPull(ctx context.Context, base, head string) (*Pull, error)
	OpenPull(ctx context.Context, draft Draft) (Pull, error)
	Pull(ctx context.Context, number int) (Pull, error)
	// PullComments returns what was said on a pull request, in its reviews too.
	PullComments(ctx context.Context, number int) ([]Comment, error)
	ClosePull(ctx context.Context, number int) error
}

// Repository is what the token's user sees of the repository.
type Repository struct {
	DefaultBranch string
	MayPush       bool
}

// User is an account on the forge. Login is in lower case.
type User struct {
	ID    int64
	Login string
}

// Issue is an issue. Its text is from outside.
type Issue struct {
	Number           int
	Title, Body, URL string
	Author           User
	Labels           []string
	Open             bool
	Updated          time.Time
}

// Has reports whether the issue has a label, in any letter case.
func (i Issue) Has(label string) bool {
	return slices.ContainsFunc(i.Labels, func(own string) bool { return strings.EqualFold(own, label) })
}

// Comment is a comment. Path is set for one on a file of a pull request.
type Comment struct {
	Author     User
	Body, Path string
	At         time.Time
}

// Draft is a pull request to open.
type Draft struct{ Title, Body, Base, Head string }

// Pull is a pull request. One that is merged is closed too.
type Pull struct {
	Number         int
	URL            string
	Closed, Merged bool
	// ClosedAt is when it was last closed or merged, if the forge says.
	ClosedAt time.Time
}

// kinds holds the constructors by the kind of source.
var kinds = map[string]func(*client, config.WorkSource) Forge{}

// Open returns a source's forge. It makes no request.
func Open(source config.WorkSource, lang text.Lang) Forge {
	return kinds[source.Kind](newClient(source, lang), source)
}

// fewUsers is how many users a forge is asked about one by one. For more, its list of members is read.
const fewUsers = 10

// convert applies a function to each element of a list that was read.
func convert[From, To any](list []From, err error, to func(From) To) ([]To, error) {
	converted := make([]To, len(list))
	for i, from := range list {
		converted[i] = to(from)
	}
	return converted, err
}

// issueEvent is an entry of an issue's history. GitHub names it in Event, Gitea in Type, and GitLab in State.
type issueEvent struct {
	Event, Type, State string
	At                 time.Time `json:"created_at"`
}

func (e issueEvent) valid() bool { return !e.At.IsZero() }

// lastReopened is [Forge.Reopened] for a history that was read.
func lastReopened(history []issueEvent, err error) (at time.Time, _ error) {
	for _, e := range history {
		if slices.Contains([]string{"reopen", "reopened", "opened"}, e.Event+e.Type+e.State) && e.At.After(at) {
			at = e.At
		}
	}
	return at, err
}

// filter returns the users for whom a request says yes. A user whom the forge does not know is a no.
func filter(users []User, ask func(User) (bool, error)) (kept []User, err error) {
	for _, user := range users {
		yes, err := ask(user)
		if err != nil && !IsNotFound(err) {
			return nil, err
		}
		if yes {
			kept = append(kept, user)
		}
	}
	return kept, nil
}

// among returns the users who are in a list.
func among(users, list []User) []User {
	return slices.DeleteFunc(slices.Clone(users), func(user User) bool {
		return !slices.ContainsFunc(list, func(listed User) bool { return listed.Login == user.Login })
	})
}
