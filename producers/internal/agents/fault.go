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
	// unknownReset is how long a limit is taken to last when it does not say.
	unknownReset = 24 * time.Hour
	// farthestReset is the most that is believed: a month's allowance, and a few days.
	farthestReset = 35 * 24 * time.Hour
	// shortWait is the least that a throttle must ask for to count as a limit.
	shortWait = 5 * time.Minute
	// skew is how far behind ours a server's clock may be.
	skew = 2 * time.Minute
	// longestFault is how many characters of an error are read.
	longestFault = 8 << 10

	causeLimit = "usage_limit_reached"
	// modelName matches a model that a limit is named after: "Opus", "Sonnet 4.5".
	modelName = `(?:opus|sonnet|haiku|fable)(?: \d+(?:\.\d+)?)?`
)

// fault is an agent's own error, with what its structured output or its API added.
type fault struct {
	words string
	// status is the HTTP status, and cause Claude Code's name for the error.
	status int
	cause  string
	// resetsAt outranks a time in the words, and retryAt stands in for one.
	resetsAt, retryAt time.Time
	own               *regexp.Regexp
}

var (
	notOurs   = text.Pattern(`(?i)dis[ck] quota exceeded`)
	notALimit = text.Pattern(`(?i)not your usage limit`)
	// Waiting does not help, though Groq calls it a rate limit.
	tooLarge = text.Pattern(`(?i)request too large|request entity too large`)
	// A plan's limit, however soon it ends, or money that has run out.
	usageLimit = text.Pattern(`(?i)you(?:['’]?ve| have)? (?:hit|reached) your (?:[^.]|\.\d){0,50}(?:limit|cap)s?\b|limit reached\W+resets|(?:usage|weekly|monthly|session|hour|` + modelName + `|hard|spend(?:ing)?)[ _](?:limit|cap)[ _](?:has been |was |is )?(?:reached|exceeded|hit)` +
		`|out of (?:extra )?usage|out of (?:\w+ )?(?:credits|messages)|credit balance is too low|\binsufficient[_ ](?:quota|balance|credits?)\b|credits are (?:depleted|exhausted)` +
		`|blocked_api_access|exceeded its (?:monthly )?spend(?:ing)? cap|402 payment required`)
	// An allowance that only an admin can bring back.
	allowanceOff = text.Pattern(`(?i)(?:usage|allocation|allowance|credits)[^.]{0,30}(?:disabled|turned off|switched off) by (?:your|an|the) (?:\w+['’]?s? )?admin` +
		`|(?:limit|allocation|allowance|cap|budget) (?:is|was|has been) set to \$0(?:\.0+)?(?:$|[^\d.]|\.(?:\D|$))|service is disabled for your org`)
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

// judge tells a limit from a failed login, from passing trouble and from any other error.
func (f fault) judge(now time.Time) Failure {
	// A terminal may have wrapped the error anywhere.
	words := strings.Join(strings.Fields(text.Tail(f.words, longestFault)), " ")
	words = notOurs().ReplaceAllString(words, "")
	says := func(p func() *regexp.Regexp) bool { return p().MatchString(words) }
	reset := cmp.Or(f.resetsAt, resetTime(words, now), f.retryAt)
	soon := !reset.IsZero() && reset.Sub(now) < shortWait
	spent := says(quota) && !says(minuteQuota)
	named := strings.Contains(strings.ToLower(words), "usage limit")
	// "You have reached your rate limit" is a throttle, whatever it sounds like.
	planned := says(usageLimit) && (named || !says(minuteQuota) && !says(yourRateLimit))
	daily := says(dailyQuota) || f.status == http.StatusTooManyRequests && strings.Contains(words, "PerDay")
	throttled := says(yourRateLimit) || f.status == http.StatusTooManyRequests || says(throttle) || says(quota)
	switch {
	case says(allowanceOff), says(seatLacksUsage) && reset.IsZero():
		return Failure{Reason: events.ReasonAllowanceOff}
	case f.cause == causeLimit, says(seatLacksUsage), f.own != nil && f.own.MatchString(f.words):
		return limited(reset, now)
	case says(notALimit):
		return Failure{Reason: events.ReasonTransient}
	case f.status == http.StatusRequestEntityTooLarge, says(tooLarge):
		return Failure{Reason: events.ReasonError}
	case daily && soon && !named:
		return limited(time.Time{}, now)
	case f.status == http.StatusPaymentRequired, planned, daily:
		return limited(reset, now)
	case f.status == http.StatusUnauthorized, f.cause == "no_credential", says(auth):
		return Failure{Reason: events.ReasonAuth}
	case throttled && !soon && (spent || !reset.IsZero()):
		return limited(reset, now)
	// 498 is Groq's, for a tier that is full.
	case throttled, f.status >= 500, f.status == 498, f.status == http.StatusRequestTimeout, f.cause == "connection_failed",
		f.status/100 != 4 && says(outage):
		return Failure{Reason: events.ReasonTransient}
	}
	return Failure{Reason: events.ReasonError}
}

// limited believes a reset time only if it is neither long past nor too far away.
func limited(reset, now time.Time) Failure {
	switch wait := reset.Sub(now); {
	case wait < -skew || wait > farthestReset:
		reset = now.Add(unknownReset)
	case wait <= 0:
		reset = now.Add(time.Minute)
	}
	return Failure{Reason: events.ReasonLimit, Until: reset}
}
