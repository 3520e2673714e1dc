package agents

import (
	"net/http"
	"regexp"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// Trouble is why an agent failed.
type Trouble struct {
	// Reason is ReasonLimit, ReasonAuth, ReasonTransient or ReasonError.
	Reason events.Reason
	// Text is the agent's own account.
	Text string
	// Until is when a limit ends.
	Until time.Time
}

// unknownReset is how long a limit is taken to last when it does not say.
const unknownReset = 24 * time.Hour

var (
	// errorLine is a line of plain stdout that begins as an agent's errors do. The rest
	// is its prose, or the output of its tools.
	errorLine = regexp.MustCompile(`(?im)^[^\w\n]*(?:you['’]?(?:ve|re) |your org|(?:claude )?(?:[\w-]+ )?(?:usage )?limit (?:reached|exceeded)|(?:api )?error\b|fatal\b` +
		`|invalid api|not logged in|failed to authenticate|credit balance|http[ /]|[45]\d\d |rate limit).*`)
	notALimit = regexp.MustCompile(`(?i)not your usage limit`)
	limit     = regexp.MustCompile(`(?i)you['’]?ve (?:hit|reached) your [^.\n]{0,40}limit|(?:usage|weekly|session|hour|opus|sonnet|spend) limit (?:reached|exceeded)` +
		`|out of (?:extra )?usage|credit balance is too low|insufficient[_ ](?:quota|balance|credits?)`)
	auth = regexp.MustCompile(`(?i)invalid (?:x-)?api[ _-]?key|not logged in|run /login|failed to authenticate|authentication[_ ](?:error|failed)` +
		`|oauth token (?:has )?(?:expired|been revoked|revoked)|401 unauthorized|api error: 401|disabled claude subscription access`)
	transient = regexp.MustCompile(`(?i)(?:http(?:/[\d.]+)?|status(?: code)?|api error|repeated)[ :=(]+(?:429|5\d\d)\b|\(429\)|too many requests|rate[ _]?limit(?:ed|_?error| exceeded)` +
		`|overloaded|service unavailable|bad gateway|gateway time-?out|internal server error|econn(?:refused|reset)|etimedout|enotfound|eai_again` +
		`|connection (?:error|refused|reset)|socket hang up|request timed out|temporary failure in name resolution`)
)

// Trouble explains a failure from the end of what the agent printed. Only its own
// error counts, never its prose or a tool's output: an agent that fixes a rate
// limiter says "429" all night.
func (r Reading) Trouble(stdout, stderr string, now time.Time) Trouble {
	t := Trouble{Reason: events.ReasonError, Text: r.Error}
	own := t.Text
	if own == "" {
		own = text.LastLines(stderr, 5)
		if t.Text = own; !r.Structured {
			said := text.LastLines(stdout, 3)
			t.Text = text.LastLines(said+"\n"+own, 8)
			own += "\n" + strings.Join(errorLine.FindAllString(said, -1), "\n")
		}
	}
	// A limit that the agent got past, on extra usage, did not cause a later error.
	rejected := r.rejected && (!r.concluded || r.status == http.StatusTooManyRequests)
	switch {
	case rejected || r.cause == "usage_limit_reached" || limit.MatchString(own) && !notALimit.MatchString(own):
		t.Reason, t.Until = events.ReasonLimit, now.Add(unknownReset)
		if r.rejected && r.resetsAt.After(now) {
			t.Until = r.resetsAt
		} else if at := resetTime(own, now); at.After(now) {
			t.Until = at
		}
		t.Until = t.Until.In(now.Location())
	case r.status == http.StatusUnauthorized || r.cause == "no_credential" || auth.MatchString(own):
		t.Reason = events.ReasonAuth
	case r.status == http.StatusTooManyRequests || r.status >= 500 || r.cause == "connection_failed" || transient.MatchString(own):
		t.Reason = events.ReasonTransient
	}
	return t
}
