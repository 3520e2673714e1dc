package agents

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

const (
	// unknownReset is how long a limit is taken to last when it gives no reset time.
	unknownReset = 24 * time.Hour
	// maxReset is the longest wait that is accepted: a month's allowance, and a few days.
	maxReset = 35 * 24 * time.Hour
	// shortWait is the least that a throttle must ask for to count as a limit.
	shortWait = 5 * time.Minute
	// skew is how far behind ours a server's clock may be.
	skew = 2 * time.Minute
	// maxErrorLength is how many characters of an error are classified.
	maxErrorLength = 8 << 10

	causeLimit = "usage_limit_reached"
	// modelName matches a model that a limit is named after: "Opus", "Sonnet 4.5".
	modelName = `(?:opus|sonnet|haiku|fable)(?: \d+(?:\.\d+)?)?`

	// These are the parts of a sentence in which an admin switches an allowance off.
	allowance   = `\b(?:usage(?: allocation| allowance| credits)?|allocation|allowance|credits)`
	switchedOff = `(?:disabled|turned off|switched off|deactivated|suspended|revoked|paused)`
	admin       = `\b(?:admin|org|owner|workspace|team)`
)

// rawError is an agent's own error, with what its structured output or its API added.
type rawError struct {
	message string
	// status is the HTTP status, and cause Claude Code's name for the error.
	status int
	cause  string
	// resetsAt overrides a time in the message, and retryAt applies if the message has none.
	resetsAt, retryAt time.Time
	own               *regexp.Regexp
}

var (
	diskQuota = text.Pattern(`(?i)dis[ck] quota exceeded`)
	notALimit = text.Pattern(`(?i)not your usage limit`)
	// Waiting does not help, though Groq calls it a rate limit.
	tooLarge = text.Pattern(`(?i)request too large|request entity too large`)
	// A plan's limit, however soon it ends, or money that has run out.
	usageLimit = text.Pattern(`(?i)you(?:['’]?ve| have)? (?:hit|reached) your (?:[^.]|\.\d){0,50}(?:limit|cap)s?\b|limit reached\W+resets|(?:usage|weekly|monthly|session|hour|` + modelName + `|hard|spend(?:ing)?)[ _](?:limit|cap)[ _](?:has been |was |is )?(?:reached|exceeded|hit)` +
		`|out of (?:extra )?usage|out of (?:\w+ )?(?:credits|messages)|credit balance is too low|\binsufficient[_ ](?:quota|balance|credits?)\b|credits are (?:depleted|exhausted)` +
		`|blocked_api_access|exceeded its (?:monthly )?spend(?:ing)? cap|402 payment required`)
	// An allowance that only an admin can bring back. Beside a plan's limit that resets, it is only the extra usage.
	allowanceOff = text.Pattern(`(?i)` + allowance + `(?: (?:limits?|access|for|your|this|the|account|seat|group|is|are|was|were|ha(?:s|ve) been|currently|now|temporarily))* ` + switchedOff + ` (?:by|for) (?:your|an|the|this) (?:\w+(?:['’]s)? )?` + admin +
		`|` + allowance + `[^.]{0,30}` + switchedOff + ` by (?:your|an|the) (?:\w+['’]?s? )?admin` +
		`|` + admin + `\w* (?:has |have )?` + switchedOff + ` (?:[\w'’]+ ){0,3}` + allowance + `(?: for [^.]*)? ?(?:$|[^\w ])` +
		`|` + admin + `\w* (?:has |have )?(?:turned|switched) (?:[\w'’]+ ){0,3}` + allowance + ` off` +
		`|(?:your|extra) (?:[\w'’]+ ){0,2}` + allowance + ` (?:is|are|was|were|has been|have been) (?:currently |now )?` + switchedOff +
		`|(?:limit|allocation|allowance|cap|budget)(?: (?:is|was|has been|set|now|currently|reduced|lowered|changed|to|at|of)){1,4} \$0(?:\.0+)?(?:$|[^\d.]|\.(?:\D|$))` +
		`|service is disabled for your org`)
	// A seat without extra usage. With a reset time, it has only met its plan's limit.
	seatLacksUsage = text.Pattern(`(?i)seat type does(?:n['’]?t| not) include (?:extra )?usage`)
	// A quota that no wait of seconds brings back, whatever the error says.
	dailyQuota = text.Pattern(`(?i)quota.*(?-i:PerDay)|(?-i:PerDay).*quota|429.*(?-i:PerDay)|limit: 0\b|(?:exhausted|reached|exceeded) your daily|daily (?:quota|limit) (?:exceeded|reached|exhausted)`)
	// A quota that is taken to be spent unless the error says that it is soon back.
	quota         = text.Pattern(`(?i)exceeded your current quota|exhausted your (?:capacity|quota)|quota exceeded(?:\. check| for)|^\W*(?:error:? )?quota exceeded|per day\b|QUOTA_EXHAUSTED`)
	yourRateLimit = text.Pattern(`(?i)(?:hit|reached) your rate limit`)
	minuteQuota   = text.Pattern(`(?i)per[ _]?(?:min(?:ute)?|second)`)
	throttle      = text.Pattern(`(?i)(?:http(?:/[\d.]+)?|status(?: code)?|api error|repeated|"code")[ :=(]+429\b|\(429\)|too many requests|rate[ _]?limit(?:ed|_?error|[ _]exceeded| reached)|resource(?: has been |[ _])exhausted`)
	auth          = text.Pattern(`(?i)(?:invalid|incorrect) (?:x-)?api[ _-]?key|api[ _]key(?: not valid|_invalid| expired)|not logged in|run /login|failed to authenticate|authentication[_ ](?:error|fail)` +
		`|invalid authentication|unauthenticated|oauth token (?:has )?(?:expired|been revoked|revoked)|401 unauthorized|(?:api error|status)[: ]+401\b|disabled claude subscription access` +
		`|token could not be refreshed|failed to refresh token|(?:log|sign)(?:g?ing)? ?in again|to use codex with your chatgpt plan` +
		`|re-authenticate|invalid auth token|could not resolve authentication method|disabled organization|organization has been disabled|does not meet scope requirement` +
		`|must specify the gemini_api_key|using vertex ai, you must specify|manual authorization is required|no authentication is configured` +
		`|set an auth method|invalid auth method|IneligibleTier|FatalAuthenticationError`)
	outage = text.Pattern(`(?i)(?:http(?:/[\d.]+)?|status(?: code)?|api error|repeated|"code")[ :=(]+5\d\d\b|overloaded|high demand|at capacity|no capacity` +
		`|service (?:is )?(?:currently |temporarily )?unavailable|bad gateway|gateway time-?out|internal server error|an internal error has occurred|internal error encountered` +
		`|econn(?:refused|reset)|etimedout|enotfound|eai_again|connection (?:error|refused|reset|failed)|socket hang up|request timed out` +
		`|temporary failure in name resolution|stream disconnected|fetch failed|waiting for network|error sending request|unable to connect to (?:the )?api` +
		`|response above may be incomplete|ehostunreach|err_proxy_tunnel|error while reading the server response`)
)

// classify classifies an error as a limit, a disabled allowance, a failed login, a transient error or any other.
func (f rawError) classify(now time.Time) Failure {
	// A terminal may have wrapped the error anywhere.
	message := strings.Join(strings.Fields(text.Tail(f.message, maxErrorLength)), " ")
	message = diskQuota().ReplaceAllString(message, "")
	matches := func(p func() *regexp.Regexp) bool { return p().MatchString(message) }
	reset := cmp.Or(f.resetsAt, resetTime(message, now), f.retryAt)
	soon := !reset.IsZero() && reset.Sub(now) < shortWait
	spent := matches(quota) && !matches(minuteQuota)
	named := strings.Contains(strings.ToLower(message), "usage limit")
	// "You have reached your rate limit" is a throttle, whatever it sounds like.
	planned := matches(usageLimit) && (named || !matches(minuteQuota) && !matches(yourRateLimit))
	daily := matches(dailyQuota) || f.status == http.StatusTooManyRequests && strings.Contains(message, "PerDay")
	throttled := matches(yourRateLimit) || f.status == http.StatusTooManyRequests || matches(throttle) || matches(quota)
	switch {
	case matches(allowanceOff) && (!planned || reset.IsZero()), matches(seatLacksUsage) && reset.IsZero():
		return Failure{Reason: events.ReasonAllowanceOff}
	case f.cause == causeLimit, matches(seatLacksUsage), f.own != nil && f.own.MatchString(f.message):
		return limited(reset, now)
	case matches(notALimit):
		return Failure{Reason: events.ReasonTransient}
	case f.status == http.StatusRequestEntityTooLarge, matches(tooLarge):
		return Failure{Reason: events.ReasonError}
	case daily && soon && !named:
		return limited(time.Time{}, now)
	case f.status == http.StatusPaymentRequired, planned, daily:
		return limited(reset, now)
	case f.status == http.StatusUnauthorized, f.cause == "no_credential", matches(auth):
		return Failure{Reason: events.ReasonAuth}
	case throttled && !soon && (spent || !reset.IsZero()):
		return limited(reset, now)
	// 498 is Groq's, for a tier that is full.
	case throttled, f.status >= 500, f.status == 498, f.status == http.StatusRequestTimeout, f.cause == "connection_failed",
		f.status/100 != 4 && matches(outage):
		return Failure{Reason: events.ReasonTransient}
	}
	return Failure{Reason: events.ReasonError}
}

// limited returns a limit. It accepts a reset time only if it is neither long past nor too far away.
func limited(reset, now time.Time) Failure {
	switch wait := reset.Sub(now); {
	case wait < -skew || wait > maxReset:
		reset = now.Add(unknownReset)
	case wait <= 0:
		reset = now.Add(time.Minute)
	}
	return Failure{Reason: events.ReasonLimit, Until: reset}
}
