package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/config"
)

func init() {
	kinds[config.KindGitea] = func(c *client, source config.WorkSource) Forge {
		c.root = source.URL + "/repos/" + source.Repo
		c.header.Set("Authorization", "token "+source.Token)
		return gitea{github{c, url.Values{"limit": {"50"}}}}
	}
}

// gitea is Gitea or Forgejo. It has the methods in which they differ from GitHub.
type gitea struct{ github }

// HasLabel also finds a label of the organization, which the repository's list leaves out.
func (g gitea) HasLabel(ctx context.Context, label string) (bool, error) {
	named := func(l namedLabel) bool { return strings.EqualFold(l.Name, label) }
	labels, err := list[namedLabel](ctx, g.client, "/labels", g.pageSize)
	if err != nil || slices.ContainsFunc(labels, named) {
		return err == nil, err
	}
	organization := *g.client
	organization.root = g.source.URL + "/orgs/" + g.owner()
	labels, err = list[namedLabel](ctx, &organization, "/labels", g.pageSize)
	// A token may be allowed the repository alone. The label may then exist.
	if IsForbidden(err) {
		writers, err := g.assignees(ctx)
		return !g.isPersonal(writers), err
	}
	if IsNotFound(err) {
		return false, nil
	}
	return slices.ContainsFunc(labels, named), err
}

func (g gitea) owner() string {
	owner, _, _ := strings.Cut(strings.ToLower(g.source.Repo), "/")
	return owner
}

// assignees returns those who have write access. In an organization it also has teams that only read.
func (g gitea) assignees(ctx context.Context) ([]User, error) {
	users, err := getAll[githubUser](ctx, g.client, "/assignees")
	return convert(users, err, githubUser.user)
}

// isPersonal reports whether the repository's owner is a person. An organization is never an assignee.
func (g gitea) isPersonal(assignees []User) bool {
	return slices.ContainsFunc(assignees, func(u User) bool { return u.Login == g.owner() })
}

func (g gitea) Writers(ctx context.Context, users []User) ([]User, error) {
	assignees, err := g.assignees(ctx)
	if err != nil || g.isPersonal(assignees) {
		return among(users, assignees), err
	}
	return filter(among(users, assignees), func(user User) (bool, error) {
		// Only an administrator of the repository is told the rights of others.
		yes, err := g.mayWrite(ctx, user)
		if IsForbidden(err) {
			return false, nil
		}
		return yes, err
	})
}

// Issues returns all open issues if Gitea does not know the label.
func (g gitea) Issues(ctx context.Context, label string) ([]Issue, error) {
	return g.issues(ctx, g.query("state", "open", "labels", label, "type", "issues"))
}

// Comments makes one request, since Gitea does not page this list.
func (g gitea) Comments(ctx context.Context, issue int) ([]Comment, error) {
	all, err := getAll[githubComment](ctx, g.client, issuePath(issue)+"/comments")
	return convert(all, err, githubComment.comment)
}

// Reopened asks for no page, and so gets the whole list. Gitea does not say whether a page of it is the last.
func (g gitea) Reopened(ctx context.Context, issue int) (time.Time, error) {
	return lastReopened(getAll[issueEvent](ctx, g.client, issuePath(issue)+"/timeline"))
}

func (g gitea) FindPull(ctx context.Context, base, head string) (*Pull, error) {
	found, err := get[githubPull](ctx, g.client, "/pulls/"+url.PathEscape(base)+"/"+head)
	if IsNotFound(err) {
		return nil, nil
	}
	return new(found.pull()), err
}

func (g gitea) OpenPull(ctx context.Context, d Draft) (Pull, error) {
	opened, err := send[githubPull](ctx, g.client, http.MethodPost, "/pulls", githubDraft{Title: "WIP: " + d.Title, Body: d.Body, Base: d.Base, Head: d.Head})
	return opened.pull(), err
}

func (g gitea) PullComments(ctx context.Context, number int) ([]Comment, error) {
	reviews, err := list[githubComment](ctx, g.client, pullPath(number)+"/reviews", g.pageSize)
	if err != nil {
		return nil, err
	}
	var said []githubComment
	for _, review := range slices.DeleteFunc(reviews, isPending) {
		said = append(said, review)
		if review.CommentsCount == 0 {
			continue
		}
		onFiles, err := getAll[githubComment](ctx, g.client, fmt.Sprintf("%s/reviews/%d/comments", pullPath(number), review.ID))
		if err != nil {
			return nil, err
		}
		said = append(said, onFiles...)
	}
	comments, err := g.Comments(ctx, number)
	reviewed, err := convert(said, err, githubComment.comment)
	return append(reviewed, comments...), err
}
