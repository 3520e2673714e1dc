package forge

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/internal/config"
)

func init() {
	kinds[config.KindGitHub] = func(c *client, source config.WorkSource) Forge {
		c.root = source.URL + "/repos/" + source.Repo
		c.header.Set("Authorization", "Bearer "+source.Token)
		c.header.Set("Accept", "application/vnd.github+json")
		c.header.Set("X-GitHub-Api-Version", "2022-11-28")
		// The hosted GitHub asks for this, to stay under its limit on new content.
		if strings.Contains(source.URL, "://api.") {
			c.writeGap = time.Second
		}
		return github{c, url.Values{"per_page": {"100"}}}
	}
}

// github is GitHub or GitHub Enterprise Server. Gitea has copied much of its API.
type github struct {
	*client
	// pageSize asks for the largest page.
	pageSize url.Values
}

type githubUser struct {
	ID          int64
	Login       string
	Permissions struct{ Push bool }
}

func (u githubUser) user() User { return User{u.ID, strings.ToLower(u.Login)} }

func (u githubUser) valid() bool { return u.Login != "" }

// namedLabel is the same on all three forges.
type namedLabel struct{ Name string }

func (l namedLabel) valid() bool { return l.Name != "" }

type githubRepository struct {
	ID            int64
	DefaultBranch string `json:"default_branch"`
	Permissions   *struct{ Push bool }
}

func (r githubRepository) valid() bool { return r.ID > 0 }

type githubRight struct{ Permission string }

func (r githubRight) valid() bool { return r.Permission != "" }

type githubIssue struct {
	Number             int
	Title, Body, State string
	URL                string `json:"html_url"`
	User               githubUser
	Labels             []namedLabel
	PullRequest        *struct{} `json:"pull_request"`
	Updated            time.Time `json:"updated_at"`
}

func (i githubIssue) issue() Issue {
	issue := Issue{Number: i.Number, Title: i.Title, Body: i.Body, URL: i.URL, Author: i.User.user(), Open: i.State != "closed", Updated: i.Updated}
	for _, label := range i.Labels {
		issue.Labels = append(issue.Labels, label.Name)
	}
	return issue
}

// githubComment is a comment, a review, or a review's comment on a file.
type githubComment struct {
	ID                int64
	Body, Path, State string
	User              githubUser
	At                time.Time `json:"created_at"`
	// CommentsCount is Gitea's, for a review.
	CommentsCount int `json:"comments_count"`
}

func (c githubComment) comment() Comment { return Comment{c.User.user(), c.Body, c.Path, c.At} }

func (c githubComment) valid() bool { return c.ID > 0 }

type githubPull struct {
	Number   int
	State    string
	URL      string `json:"html_url"`
	Merged   bool
	MergedAt string    `json:"merged_at"`
	ClosedAt time.Time `json:"closed_at"`
}

func (p githubPull) pull() Pull {
	return Pull{Number: p.Number, URL: p.URL, Closed: p.State == "closed", Merged: p.Merged || p.MergedAt != "", ClosedAt: p.ClosedAt}
}

func (p githubPull) valid() bool { return p.Number > 0 && p.State != "" }

type githubDraft struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	Base  string `json:"base"`
	Head  string `json:"head"`
	Draft bool   `json:"draft,omitempty"`
}

// commentPayload is the same on all three forges.
type commentPayload struct {
	Body string `json:"body"`
}

// query returns the page size with some keys and values.
func (g github) query(pairs ...string) url.Values {
	query, _ := url.ParseQuery(g.pageSize.Encode())
	for pair := range slices.Chunk(pairs, 2) {
		query.Set(pair[0], pair[1])
	}
	return query
}

func issuePath(number int) string { return "/issues/" + strconv.Itoa(number) }
func pullPath(number int) string  { return "/pulls/" + strconv.Itoa(number) }

func (g github) Repository(ctx context.Context) (Repository, error) {
	repo, err := get[githubRepository](ctx, g.client, "")
	// An app's token is told no permissions. The push itself then shows them.
	return Repository{repo.DefaultBranch, repo.Permissions == nil || repo.Permissions.Push}, err
}

func (g github) HasLabel(ctx context.Context, label string) (bool, error) {
	_, err := get[namedLabel](ctx, g.client, "/labels/"+url.PathEscape(label))
	if IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

func (g github) Writers(ctx context.Context, users []User) ([]User, error) {
	if len(users) <= fewUsers {
		return filter(users, func(user User) (bool, error) { return g.mayWrite(ctx, user) })
	}
	members, err := list[githubUser](ctx, g.client, "/collaborators", g.query("affiliation", "all"))
	writers, err := convert(slices.DeleteFunc(members, func(u githubUser) bool { return !u.Permissions.Push }), err, githubUser.user)
	return among(users, writers), err
}

func (g github) mayWrite(ctx context.Context, user User) (bool, error) {
	reply, err := get[githubRight](ctx, g.client, "/collaborators/"+url.PathEscape(user.Login)+"/permission")
	return slices.Contains([]string{"owner", "admin", "write"}, reply.Permission), err
}

func (g github) Issues(ctx context.Context, label string) ([]Issue, error) {
	return g.issues(ctx, g.query("state", "open", "labels", label, "sort", "created", "direction", "asc"))
}

func (g github) issues(ctx context.Context, query url.Values) ([]Issue, error) {
	all, err := list[githubIssue](ctx, g.client, "/issues", query)
	return convert(slices.DeleteFunc(all, func(i githubIssue) bool { return i.PullRequest != nil }), err, githubIssue.issue)
}

func (g github) Issue(ctx context.Context, number int) (Issue, error) {
	issue, err := get[githubIssue](ctx, g.client, issuePath(number))
	return issue.issue(), err
}

func (g github) Comments(ctx context.Context, issue int) ([]Comment, error) {
	return g.comments(ctx, issuePath(issue)+"/comments")
}

func (g github) comments(ctx context.Context, path string) ([]Comment, error) {
	all, err := list[githubComment](ctx, g.client, path, g.pageSize)
	return convert(slices.DeleteFunc(all, isPending), err, githubComment.comment)
}

// isPending reports whether a review has not been submitted.
func isPending(review githubComment) bool { return review.State == "PENDING" }

func (g github) Comment(ctx context.Context, issue int, body string) error {
	_, err := send[githubComment](ctx, g.client, http.MethodPost, issuePath(issue)+"/comments", commentPayload{body})
	return err
}

func (g github) Reopened(ctx context.Context, issue int) (time.Time, error) {
	return lastReopened(list[issueEvent](ctx, g.client, issuePath(issue)+"/events", g.pageSize))
}

func (g github) FindPull(ctx context.Context, _, head string) (*Pull, error) {
	owner, _, _ := strings.Cut(g.source.Repo, "/")
	found, err := list[githubPull](ctx, g.client, "/pulls", g.query("state", "all", "head", owner+":"+head))
	if len(found) == 0 {
		return nil, err
	}
	return new(found[0].pull()), nil
}

func (g github) OpenPull(ctx context.Context, d Draft) (Pull, error) {
	payload := githubDraft{d.Title, d.Body, d.Base, d.Head, true}
	opened, err := send[githubPull](ctx, g.client, http.MethodPost, "/pulls", payload)
	// Some plans have no drafts.
	if hasStatus(err, http.StatusUnprocessableEntity) && strings.Contains(err.Error(), "Draft pull requests are not supported") {
		payload.Title, payload.Draft = "Draft: "+d.Title, false
		opened, err = send[githubPull](ctx, g.client, http.MethodPost, "/pulls", payload)
	}
	return opened.pull(), err
}

func (g github) Pull(ctx context.Context, number int) (Pull, error) {
	pull, err := get[githubPull](ctx, g.client, pullPath(number))
	return pull.pull(), err
}

func (g github) PullComments(ctx context.Context, number int) (all []Comment, err error) {
	for _, path := range []string{pullPath(number) + "/reviews", pullPath(number) + "/comments", issuePath(number) + "/comments"} {
		some, err := g.comments(ctx, path)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}

func (g github) ClosePull(ctx context.Context, number int) error {
	pull, err := send[githubPull](ctx, g.client, http.MethodPatch, pullPath(number), struct {
		State string `json:"state"`
	}{"closed"})
	return g.closed(pull.pull(), err)
}
