package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
)

// toolTimeout limits a scheduler's program, so that a hung one cannot block the morning's message.
const toolTimeout = 15 * time.Second

// ExitError is the error of a scheduler's program that exited with a code other than 0.
type ExitError struct {
	Command, Stderr string
	Code            int
}

func (r *ExitError) Error() string {
	return r.Command + ": " + cmp.Or(r.Stderr, fmt.Sprint("exit status ", r.Code))
}

// Exited reports whether err is an [ExitError] with one of these codes.
func Exited(err error, codes ...int) bool {
	exit, ok := errors.AsType[*ExitError](err)
	return ok && slices.Contains(codes, exit.Code)
}

// Tool runs a scheduler's program in the C locale, and returns its output.
func Tool(ctx context.Context, stdin string, env []string, argv ...string) (string, error) {
	var stdout, stderr strings.Builder
	result, err := proc.Run(ctx, proc.Spec{
		Argv: argv, Env: append(append(os.Environ(), env...), "LC_ALL=C", "LEDGER_SCHEDULE_KEY="), Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr,
	}, proc.Watch{Clock: clock.System{}, Timeout: toolTimeout})
	command := strings.Join(argv[:min(len(argv), 3)], " ")
	switch {
	case err != nil:
		return "", err
	case result.Ended != nil:
		return "", fmt.Errorf("%s: %w", command, result.Ended)
	case result.Code != 0:
		return "", &ExitError{command, text.Line(text.LastLines(stderr.String(), 3)), result.Code}
	}
	return stdout.String(), nil
}
