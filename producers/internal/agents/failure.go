package agents

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// Failure is why an agent failed.
type Failure struct {
	// Reason is ReasonLimit, ReasonAllowanceOff, ReasonAuth, ReasonTransient, ReasonBlocked or ReasonError.
	Reason events.Reason
	// Text is the agent's own message.
	Text string
	// Until is when a limit ends. It is always after the time of the failure.
	Until time.Time
	// RetryAfter is how long an API asked to wait after a transient error.
	RetryAfter time.Duration
	// Unusable is true if every other item would fail in the same way with this agent.
	Unusable bool
}

// Output is what surrounds a program's events.
type Output struct {
	// Stdout and Stderr are the ends of its streams, which may repeat the Prompt.
	Stdout, Stderr, Prompt string
	// LimitPattern is the agent's own, if it has one.
	LimitPattern *regexp.Regexp
}

var (
	// errorLine is a line of plain stdout that begins as an agent's errors do. The rest
	// is its prose, or the output of its tools.
	errorLine = text.Pattern(`(?i)^[^\w\n]*(?:you(?:['’]?ve| have)? (?:hit|reached|exhausted|exceeded) |you['’]?re out of|your (?:org|workspace|access token|rate limit|usage|group|seat|admin|team|(?:monthly )?spend)|this service is disabled` +
		`|(?:extra usage|usage credits) (?:is |are |was |were |has been |have been )?(?:disabled|turned off|switched off)|(?:an|the) admin\w* (?:has )?(?:disabled|turned|switched|set) ` +
		`|(?:claude )?(?:` + modelName + ` )?(?:[\w-]+ )?(?:usage )?limit (?:reached|exceeded)|(?:[\w.-]+ ){1,4}limit reached\W+resets` +
		`|(?:api )?error\b|fatal\b|invalid api|not logged in|failed to (?:authenticate|refresh)|credit balance|http[ /]|[45]\d\d |rate limit|quota exceeded|resource exhausted)`)
	// unrelatedLine is a line of a test, of a bug in the program itself, or of one of its tool servers.
	unrelatedLine = text.Pattern(`^(?:(?:--- )?FAIL|(?:Type|Reference|Range|Syntax|Key|Value|Name|Attribute|Index|Assertion)Error\b|\W*MCP )`)
	// recoveredLine matches a line of stderr about an error that the agent recovered from, or a stack frame.
	recoveredLine = text.Pattern(`(?i)^(?:attempt \d+ failed|(?:error: )?reconnecting\b|warning\b|heads up|\d{4}-\S+ +(?:warn|error) +codex_\w+::|at .*:\d+:\d+\)?(?: \{)?$)`)
)

// Failure explains a failure: from the agent's error event, or else from the end of what
// it printed. Only its own error counts, never its prose or a tool's output, since an
// agent that fixes a rate limiter says "429" all night. Now is in the agent's zone.
func (r ParsedOutput) Failure(out Output, now time.Time) Failure {
	f := rawError{message: r.Error, status: r.status, cause: r.cause, own: out.LimitPattern}
	// A limit that the agent continued past, on extra usage, did not cause a later error.
	if r.rejected && (!r.concluded || r.status == http.StatusTooManyRequests) {
		f.cause = causeLimit
	}
	if r.rejected {
		f.resetsAt = r.resetsAt
	}
	said := r.Error
	if said == "" {
		said, f.message = r.finalError(out)
	}
	t := f.classify(now)
	t.Text = said
	return t
}

// Limited reports whether a program that exited 0 has nevertheless ended on its own limit
// pattern: on stderr, or with nothing else to say.
func (out Output) Limited() bool {
	last := text.LastLines(out.Stderr, 1)
	if said := lines(out.Stdout); len(said) == 1 || len(said) > 1 && errorLine().MatchString(said[len(said)-1]) {
		last += "\n" + said[len(said)-1]
	}
	return out.LimitPattern != nil && out.LimitPattern.MatchString(last)
}

// finalError returns what to show of an agent that gave no error event, and which of
// that is its own error.
func (r ParsedOutput) finalError(out Output) (shown, own string) {
	// Codex repeats the prompt on stderr, on lines of their own.
	echoed := func(line string) bool { return slices.Contains(lines(out.Prompt), line) }
	stderrLines := lines(text.LastLines(out.Stderr, 12))
	if errorLines := slices.DeleteFunc(slices.Clone(stderrLines), recoveredLine().MatchString); len(errorLines) > 0 || r.Structured {
		stderrLines = errorLines
	}
	own = text.LastLines(strings.Join(slices.DeleteFunc(stderrLines, func(line string) bool { return echoed(line) || unrelatedLine().MatchString(line) }), "\n"), 6)
	if r.Structured {
		own = strings.TrimSpace(own + "\n" + r.Notice)
		return own, own
	}
	said := lines(text.LastLines(out.Stdout, 3))
	shown = text.LastLines(strings.Join(said, "\n")+"\n"+text.LastLines(out.Stderr, 5), 8)
	// An error may be wrapped, so the lines below its first belong to it.
	if first := slices.IndexFunc(said, func(line string) bool {
		lastWord := own == "" && line == said[len(said)-1] && out.LimitPattern != nil && out.LimitPattern.MatchString(line)
		return (errorLine().MatchString(line) || lastWord) && !echoed(line)
	}); first >= 0 {
		own += "\n" + strings.Join(said[first:], "\n")
	}
	return shown, own
}

func lines(s string) (all []string) {
	for line := range strings.Lines(s) {
		line = strings.TrimSpace(line)
		if line != "" {
			all = append(all, line)
		}
	}
	return all
}
