package agents

import (
	"regexp"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

var noon = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

func TestErrorsAtTheEdges(t *testing.T) {
	const limit = "You've hit your usage limit. "
	for stderr, want := range map[string]string{
		limit + "Try again in 3 seconds.":                        "limit 3s",
		limit + "Try again in 0 seconds.":                        "limit 1m0s",
		limit + "Try again in 35 days.":                          "limit 840h0m0s",
		limit + "Try again in 35 days 1 minute.":                 "limit 24h0m0s",
		limit + "Try again in 99999999999999999999 days.":        "limit 24h0m0s",
		limit + "Try again at Mar 1st, 2027 9:00 AM.":            "limit 24h0m0s",
		limit + "Try again at 9:00 AM.":                          "limit 24h0m0s",
		limit + "Try again at 11:59 AM.":                         "limit 1m0s",
		limit + "Try again in 1 hour and\n30 minutes.":           "limit 1h30m0s",
		limit + "It resets at 2026-12-26T00:00:00+09:00.":        "limit 3h0m0s",
		limit + "Access resets at 11:30 PM GMT+5:30.":            "limit 6h0m0s",
		limit + "Access resets at 5:00 AM PST.":                  "limit 1h0m0s",
		limit + "It resets at 15:30.":                            "limit 3h30m0s",
		limit + "It resets at 99:99.":                            "limit 24h0m0s",
		"Claude AI usage limit reached|4102444800":               "limit 24h0m0s",
		"429 Too Many Requests. Please retry in 299s":            "transient",
		"429 Too Many Requests. Please retry in 300s":            "limit 5m0s",
		"Rate limit reached. Please try again in 850ms.":         "transient",
		"Rate limit reached on tokens per day. Try again in 2m.": "transient",
		"Quota exceeded for PerDay. Please retry in 7200s.":      "limit 2h0m0s",
		"Quota exceeded for metric 'requests per minute'":        "transient",
		"Your quota will reset after 5s. Resource exhausted":     "transient",
		"503 Service Unavailable. Try again in 10 minutes.":      "transient",
		"write out.txt: Disk quota exceeded":                     "error",
		"recursion limit reached; try again in 2 hours":          "error",
		"Attempt 1 failed: usage limit reached\npanic: nil map":  "error",
		"user\nWhy does it say usage limit reached?\nboom":       "error",
		"API Error: 400 You have reached your specified workspace API usage limits. You will regain access on 2026-12-26 at 00:00 UTC.": "limit 12h0m0s",
		"Limit reached · resets 5am (Asia/Tokyo)":                                        "limit 8h0m0s",
		"You've hit your Sonnet 4.5 limit · resets Mon 9am":                              "limit 69h0m0s",
		"You've hit your limit · resets tomorrow at 3pm":                                 "limit 27h0m0s",
		"Billing hard limit has been reached":                                            "limit 24h0m0s",
		"Quota exceeded for x/generate_content_requests_per_minute_per_project":          "transient",
		"You have reached your rate limit of 30 requests per minute.":                    "transient",
		"Unable to connect to API":                                                       "transient",
		"cannot read 'requestsPerDay'":                                                   "error",
		"Disk quota exceeded for user me":                                                "error",
		"FAIL test_wallet.py - insufficient balance":                                     "error",
		"MCP server github: 401 Unauthorized\nSegmentation fault":                        "error",
		"spend limit reached (daily; resets 2026-12-26 00:00 UTC)":                       "limit 12h0m0s",
		"You've hit your weekly limit · resets Mon 12:00am":                              "limit 60h0m0s",
		"API Error: Connection lost mid-response. The response above may be incomplete.": "transient",
		"No internet route — check your connection or VPN (EHOSTUNREACH)":                "transient",
		"Couldn't connect through your proxy (ERR_PROXY_TUNNEL)":                         "transient",
		"Error while reading the server response: unexpected EOF":                        "transient",
		"Your ANTHROPIC_API_KEY belongs to a disabled organization":                      "auth",
		"API Error: 400 This organization has been disabled.":                            "auth",
		"Could not resolve authentication method.":                                       "auth",
		"Invalid auth token · Fix external auth token":                                   "auth",
		"Anthropic profile login expired · Re-authenticate your Anthropic profile":       "auth",
		"OAuth token does not meet scope requirement: user:profile":                      "auth",
		"Manual authorization is required but the current session is non-interactive.":   "auth",
		"When using Vertex AI, you must specify either:":                                 "auth",
		"The auth type 'x' is enforced, but no authentication is configured.":            "auth",
		"E42: the well is dry, back at once":                                             "limit 24h0m0s",
		"E42: the well is dry. Try again in 10 minutes":                                  "limit 10m0s",
	} {
		failure := ParsedOutput{}.Failure(Output{Stderr: stderr, Prompt: "Why does it say usage limit reached?", LimitPattern: regexp.MustCompile("well is dry")}, noon)
		got := string(failure.Reason)
		if !failure.Until.IsZero() {
			got += " " + failure.Until.Sub(noon).String()
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", stderr, got, want)
		}
	}
}

func FuzzTrouble(f *testing.F) {
	for _, seed := range []string{
		"usage limit reached · resets Dec 2, 2026, 7:30pm (Europe/Moscow)", "You've hit your limit. Try again at 7:04 PM GMT-3:30", "usage limit reached|1755615600",
		`429 "retryDelay":"26.5s" PerDay`, "quota exceeded, try again in 2 days 3h1ms", "usage limit hit; regain access on 2027-01-01 at 00:00 UTC",
		`{"type":"turn.failed","error":{"message":"usage limit reached"}}`, `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":99999999999}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, said string) {
		got := read(said).Failure(Output{Stdout: said, Stderr: said}, noon)
		if wait := got.Until.Sub(noon); (got.Reason == events.ReasonLimit) != (wait > 0) || wait > maxReset {
			t.Errorf("%q: %s until %v", said, got.Reason, got.Until)
		}
	})
}

func TestAnOwnPatternCountsOnlyAsTheLastWord(t *testing.T) {
	dry := regexp.MustCompile("well is dry")
	if got := read("").Failure(Output{Stdout: "I see that the well is dry", Stderr: "panic: nil map", LimitPattern: dry}, noon); got.Reason != events.ReasonError {
		t.Errorf("got %+v", got)
	}
	for stdout, want := range map[string]bool{"the well is dry": true, "working\nError: the well is dry": true, "I fixed it.\nIt said that the well is dry": false} {
		if (Output{Stdout: stdout, LimitPattern: dry}).Limited() != want {
			t.Errorf("%q: want %v", stdout, want)
		}
	}
}

func TestModelLimitsAndAllowancesOnEveryStream(t *testing.T) {
	for said, want := range map[string]events.Reason{
		"Sonnet 5-hour limit reached ∙ resets 4pm":                                  events.ReasonLimit,
		"Opus weekly limit reached ∙ resets Mon 9am":                                events.ReasonLimit,
		"Claude Opus 4.5 weekly limit reached":                                      events.ReasonLimit,
		"Sonnet 4.5 limit reached, now using extra usage":                           events.ReasonLimit,
		"Nova Pro daily limit reached · resets 4pm":                                 events.ReasonLimit,
		"You've reached your Fable limit for this week.":                            events.ReasonLimit,
		"Your seat type doesn't include extra usage · resets 4pm":                   events.ReasonLimit,
		"Your usage allocation has been disabled by your admin":                     events.ReasonAllowanceOff,
		"Your group's usage limit is set to $0":                                     events.ReasonAllowanceOff,
		"Your usage limit is set to $0.00. Ask your admin.":                         events.ReasonAllowanceOff,
		"Your seat type doesn't include usage credits":                              events.ReasonAllowanceOff,
		"This service is disabled for your org":                                     events.ReasonAllowanceOff,
		"Your admin has set your usage limit to $0":                                 events.ReasonAllowanceOff,
		"Your admin has disabled your usage allocation":                             events.ReasonAllowanceOff,
		"Extra usage has been disabled by your organization":                        events.ReasonAllowanceOff,
		"Usage credits turned off by your organization":                             events.ReasonAllowanceOff,
		"Your spend limit is $0":                                                    events.ReasonAllowanceOff,
		"Your organization has turned off extra usage for your account.":            events.ReasonAllowanceOff,
		"An administrator turned your usage credits off":                            events.ReasonAllowanceOff,
		"Extra usage is disabled for your workspace":                                events.ReasonAllowanceOff,
		"Your usage allocation has been suspended":                                  events.ReasonAllowanceOff,
		"Your admin has set your usage limit to $0.50":                              events.ReasonError,
		"Your organization has disabled usage statistics":                           events.ReasonError,
		"Error: usage reporting is disabled by your organization":                   events.ReasonError,
		"Your organization has disabled Claude subscription access":                 events.ReasonAuth,
		"You've hit your limit · resets 4pm · extra usage is disabled for your org": events.ReasonLimit,
		"Your usage limit is set to $0.50":                                          events.ReasonError,
		"Updates are disabled by your administrator.":                               events.ReasonError,
	} {
		for _, out := range []Output{{Stdout: said}, {Stderr: said}, {Stdout: `{"type":"result","is_error":true,"result":"` + said + `"}`}} {
			if got := read(out.Stdout).Failure(out, noon).Reason; got != want {
				t.Errorf("%+v: got %s, want %s", out, got, want)
			}
		}
	}
}
