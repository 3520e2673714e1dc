package agents

import (
	"slices"

	"nightledger.example/ledger/internal/text"
)

// transient matches how curl, wget, git, Python, Node, Go, .NET and Windows report a 429, a 5xx or
// a network error. A bare number does not match: "KeyError: user 503".
var transient = text.Pattern(`(?i)(?:http(?:/[\d.]+| ?error| status(?: code)?)?|status(?:[ _]?code)?|returned(?: an)? error|error code|response code|^error)["' :=(]+(?:429|5\d\d)\b` +
	`|\b(?:429|5\d\d)\)? (?:server error|client error|too many|internal|bad gateway|service|gateway)|too many requests|ratelimiterror|rate limit exceeded` +
	`|service (?:temporarily )?unavailable|bad gateway|gateway time-?out|internal server error` +
	`|econn(?:refused|reset|aborted)|etimedout|enotfound|eai_again|e(?:net|host)unreach|socket hang up|fetch failed` +
	`|connection ?(?:error|refused|reset|aborted|timed out)|connect(?:error|timeout)|read ?timeout|(?:operation|request|read) (?:has )?timed out|i/o timeout|handshake timeout` +
	`|could(?: not|n't) (?:resolve|connect)|unable to (?:resolve host|connect)|failed to connect|no such host|name or service not known|nodename nor servname|getaddrinfo failed` +
	`|failure in name resolution|network is unreachable|no route to host|remote ?(?:end closed|disconnected)|empty reply from server|curl: \((?:6|7|28|52|55|56)\)` +
	`|winerror 100(?:5[1-4]|6[015])|リモート名を解決できません|リモート ?サーバーに接続できません|接続できませんでした|タイムアウトしました`)

// IsTransient reports whether a job failed with a transient error. Only its last lines
// count: further up may be an error that it recovered from, or a line of its source.
func IsTransient(stdout, stderr string) bool {
	for _, stream := range []string{stderr, stdout} {
		// A stack trace follows the error in Node and Java, and in Python comes before it.
		last := slices.DeleteFunc(lines(text.LastLines(stream, 12)), stack().MatchString)
		if n := len(last); n > 0 && exception().MatchString(last[n-1]) {
			return transient().MatchString(last[n-1])
		}
		if slices.ContainsFunc(last[max(0, len(last)-3):], transient().MatchString) {
			return true
		}
	}
	return false
}

var (
	stack     = text.Pattern(`^(?:at |File "|\+ |[{}]$|Node\.js v)`)
	exception = text.Pattern(`^(?:[\w.]+(?:Error|Exception)|(?i:fatal|panic|error)): `)
)
