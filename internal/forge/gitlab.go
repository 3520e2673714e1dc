package forge

import (
	"cmp"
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
	kinds[config.KindGitLab] = func(c *client, source config.WorkSource) Forge {
		c.root = source.URL + "/projects/" + url.PathEscape(source.Repo)
		c.header.Set("Private-Token", source.Token)
		return gitlab{c}
	}
}

// gitlab is GitLab, where a pull request is a merge request and a comment is a note.
type gitlab struct{ *client }

// gitlabDeveloper is the lowest access level that may push.
const gitlabDeveloper = 30

type gitlabUser struct {
	ID          int64
	Username    string
	AccessLevel int `json:"access_level"`
}

func (u gitlabUser) user() User { return User{u.ID, strings.ToLower(u.Username)} }

func (u gitlabUser) valid() bool { return u.ID > 0 }

type gitlabProject struct {
	ID            int64
	DefaultBranch string `json:"default_branch"`
	Permissions   struct {
		Project gitlabUser `json:"project_access"`
		Group   gitlabUser `json:"group_access"`
	}
}

func (p gitlabProject) valid() bool { return p.ID > 0 }

type gitlabIssue struct {
	IID                       int
	Title, Description, State string
	URL                       string `json:"web_url"`
	Author                    gitlabUser
	Labels                    []string
	Updated                   time.Time `json:"updated_at"`
}

func (i gitlabIssue) issue() Issue {
	return Issue{Number: i.IID, Title: i.Title, Body: i.Description, URL: i.URL, Author: i.Author.user(), Labels: i.Labels, Open: i.State != "closed", Updated: i.Updated}
}

type gitlabNote struct {
	ID                             int64
	At                             time.Time `json:"created_at"`
	Body                           string
	Author                         gitlabUser
	System, Internal, Confidential bool
	Position                       struct {
		NewPath string `json:"new_path"`
	}
}

func (n gitlabNote) valid() bool { return n.ID > 0 }

type gitlabMerge struct {
	IID      int
	State    string
	URL      string    `json:"web_url"`
	ClosedAt time.Time `json:"closed_at"`
	MergedAt time.Time `json:"merged_at"`
}

func (m gitlabMerge) pull() Pull {
	if m.State == "merged" {
		return Pull{Number: m.IID, URL: m.URL, Closed: true, Merged: true, ClosedAt: m.MergedAt}
	}
	return Pull{Number: m.IID, URL: m.URL, Closed: m.State == "closed", ClosedAt: m.ClosedAt}
}

func (m gitlabMerge) valid() bool { return m.IID > 0 && m.State != "" }

func mergePath(number int) string { return "/merge_requests/" + strconv.Itoa(number) }

func (g gitlab) Repository(ctx context.Context) (Repository, error) {
	project, err := get[gitlabProject](ctx, g.client, "")
	// Access through a shared group is not told. The push itself then shows it.
	level := cmp.Or(max(project.Permissions.Project.AccessLevel, project.Permissions.Group.AccessLevel), gitlabDeveloper)
	return Repository{project.DefaultBranch, level >= gitlabDeveloper}, err
}

func (g gitlab) HasLabel(ctx context.Context, label string) (bool, error) {
	labels, err := list[namedLabel](ctx, g.client, "/labels", url.Values{"per_page": {"100"}, "search": {label}})
	return slices.Contains(labels, namedLabel{label}), err
}

func (g gitlab) Writers(ctx context.Context, users []User) ([]User, error) {
	if len(users) <= fewUsers {
		return filter(users, func(user User) (bool, error) {
			member, err := get[gitlabUser](ctx, g.client, "/members/all/"+strconv.FormatInt(user.ID, 10))
			return member.AccessLevel >= gitlabDeveloper, err
		})
	}
	members, err := list[gitlabUser](ctx, g.client, "/members/all", url.Values{"per_page": {"100"}})
	writers, err := convert(slices.DeleteFunc(members, func(u gitlabUser) bool { return u.AccessLevel < gitlabDeveloper }), err, gitlabUser.user)
	return among(users, writers), err
}

func (g gitlab) Issues(ctx context.Context, label string) ([]Issue, error) {
	all, err := list[gitlabIssue](ctx, g.client, "/issues", url.Values{"per_page": {"100"}, "state": {"opened"}, "labels": {label}, "order_by": {"created_at"}, "sort": {"asc"}})
	return convert(all, err, gitlabIssue.issue)
}

func (g gitlab) Issue(ctx context.Context, number int) (Issue, error) {
	issue, err := get[gitlabIssue](ctx, g.client, issuePath(number))
	return issue.issue(), err
}

func (g gitlab) Comments(ctx context.Context, issue int) ([]Comment, error) {
	return g.notes(ctx, issuePath(issue))
}

// notes leaves out GitLab's own, and the internal ones, which an agent might repeat in public.
func (g gitlab) notes(ctx context.Context, path string) ([]Comment, error) {
	all, err := list[gitlabNote](ctx, g.client, path+"/notes", url.Values{"per_page": {"100"}, "order_by": {"created_at"}, "sort": {"asc"}})
	all = slices.DeleteFunc(all, func(n gitlabNote) bool { return n.System || n.Internal || n.Confidential })
	return convert(all, err, func(n gitlabNote) Comment { return Comment{n.Author.user(), n.Body, n.Position.NewPath, n.At} })
}

func (g gitlab) Comment(ctx context.Context, issue int, body string) error {
	_, err := send[gitlabNote](ctx, g.client, http.MethodPost, issuePath(issue)+"/notes", commentPayload{body})
	return err
}

func (g gitlab) Reopened(ctx context.Context, issue int) (time.Time, error) {
	return lastReopened(list[issueEvent](ctx, g.client, issuePath(issue)+"/resource_state_events", url.Values{"per_page": {"100"}}))
}

func (g gitlab) FindPull(ctx context.Context, _, head string) (*Pull, error) {
	found, err := list[gitlabMerge](ctx, g.client, "/merge_requests", url.Values{"state": {"all"}, "source_branch": {head}})
	if len(found) == 0 {
		return nil, err
	}
	return new(found[0].pull()), nil
}

func (g gitlab) OpenPull(ctx context.Context, d Draft) (Pull, error) {
	opened, err := send[gitlabMerge](ctx, g.client, http.MethodPost, "/merge_requests", struct {
		Title       string `json:"title"`
		Description string `json:"description"`
		Source      string `json:"source_branch"`
		Target      string `json:"target_branch"`
	}{"Draft: " + d.Title, d.Body, d.Head, d.Base})
	return opened.pull(), err
}

func (g gitlab) Pull(ctx context.Context, number int) (Pull, error) {
	merge, err := get[gitlabMerge](ctx, g.client, mergePath(number))
	return merge.pull(), err
}

func (g gitlab) PullComments(ctx context.Context, number int) ([]Comment, error) {
	return g.notes(ctx, mergePath(number))
}

func (g gitlab) ClosePull(ctx context.Context, number int) error {
	merge, err := send[gitlabMerge](ctx, g.client, http.MethodPut, mergePath(number), struct {
		Event string `json:"state_event"`
	}{"close"})
	return g.closed(merge.pull(), err)
}
