package proc

import "context"

type bystanderKey struct{}

// AsBystander returns a context for children that leave no process behind, such as a git command that
// reads. On Linux the end of a child also ends every orphan of this process, whoever started it. The
// end of a bystander spares them, so it can run beside a check that has started a server.
func AsBystander(ctx context.Context) context.Context {
	return context.WithValue(ctx, bystanderKey{}, true)
}
