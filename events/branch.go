package events

// Branch holds an item's work. The figures are against the commit that it began at.
type Branch struct {
	Name string `json:"name"`
	// Repo is the checkout that has the branch.
	Repo    string `json:"repo,omitempty"`
	Files   int    `json:"files"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Others are further branches on which the agent left commits.
	Others []string `json:"others,omitempty"`
	// Uncommitted is the worktree, if it has files that no commit holds: ones that git
	// ignores or refuses, or another repository.
	Uncommitted string `json:"uncommitted,omitempty"`
}
