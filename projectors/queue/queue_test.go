package queue

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/cooldown"
)

// TestScenarios plays the files in testdata. A scenario begins with "== NAME". A line
// "-> DECISION" is what Next must return at that point; [scenario.play] has the other lines.
func TestScenarios(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("there are no scenarios")
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range strings.Split("\n"+string(content), "\n== ")[1:] {
			name, lines, _ := strings.Cut(block, "\n")
			t.Run(name, func(t *testing.T) {
				s := &scenario{T: t, state: State{Now: at("00:30"), FreeWorkers: 1, Missing: map[string]bool{}, Exhausted: map[string]Hold{}}}
				for line := range strings.Lines(lines) {
					if words := strings.Fields(line); len(words) > 0 {
						s.play(words[0], words[1:])
					}
				}
			})
		}
	}
}

type scenario struct {
	*testing.T
	items  []Item
	rules  Rules
	state  State
	limits cooldown.Cooldowns
	queue  *Queue
}

func at(clock string) time.Time {
	moment, _ := time.Parse(time.DateOnly+" 15:04", "2026-01-01 "+clock)
	return moment
}

// options reads the words of the form KEY=VALUE, and the other words as KEY alone.
func options(words []string) map[string]string {
	all := map[string]string{}
	for _, word := range words {
		key, value, has := strings.Cut(word, "=")
		if !has {
			value = "true"
		}
		all[key] = value
	}
	return all
}

func dollars(typed string) float64 {
	usd, _ := strconv.ParseFloat(typed, 64)
	return usd
}

func (s *scenario) play(verb string, args []string) {
	given := options(args)
	switch verb {
	case "rules": // deadline=TIME wait budget=USD spent=USD breaker=N max-waiting=N
		s.rules = Rules{MinSlot: 10 * time.Minute, WaitForReset: given["wait"] != "", BudgetUSD: dollars(given["budget"]), SpentUSD: dollars(given["spent"])}
		s.rules.Deadline = at(given["deadline"])
		s.rules.Breaker, _ = strconv.Atoi(given["breaker"])
		s.rules.MaxWaiting, _ = strconv.Atoi(given["max-waiting"])
	case "item": // ID AGENT,AGENT… after=ID,ID… in=FOLDER timeout=DURATION no-agent. An agent named api… has no tools; NAME@ACCOUNT has an account.
		item := Item{ID: args[0], Folder: given["in"], Timeout: time.Hour, NeedsNoAgent: given["no-agent"] != ""}
		if timeout, err := time.ParseDuration(given["timeout"]); err == nil {
			item.Timeout = timeout
		}
		item.After = strings.Fields(strings.ReplaceAll(given["after"], ",", " "))
		for agent := range strings.SplitSeq(args[1], ",") {
			name, account, _ := strings.Cut(agent, "@")
			item.Agents = append(item.Agents, Agent{Name: name, Account: account, Tools: !strings.HasPrefix(name, "api")})
		}
		s.items = append(s.items, item)
	case "time":
		s.state.Now = at(args[0])
	case "workers":
		s.state.FreeWorkers, _ = strconv.Atoi(args[0])
	case "missing":
		s.state.Missing[args[0]] = true
	case "exhausted": // ACCOUNT TIME AGENT
		s.state.Exhausted[args[0]] = Hold{Agent: args[2], Reason: events.ReasonBudget, Until: at(args[1])}
	case "killswitch":
		s.state.Killswitch = true
	case "paused":
		s.state.Paused = true
	case "waiting":
		s.state.Waiting, _ = strconv.Atoi(args[0])
	case "tick-off":
		s.started().TickOff(args[0])
	case "signal":
		s.state.Signalled = true
	case "cooldown": // AGENT TIME
		s.limit("", args[0], args[1])
	case "spawn": // ID estimate=USD
		s.apply(events.Spawn{Item: args[0], EstimatedUSD: dollars(given["estimate"])})
	case "exit": // ID AGENT STATUS reason=REASON until=TIME cost=USD estimate=USD unusable text=WORD continued source=SOURCE held
		s.apply(events.Exit{
			Item: args[0], Agent: args[1], Status: events.Status(args[2]), Reason: events.Reason(given["reason"]),
			CostUSD: dollars(given["cost"]), EstimatedUSD: dollars(given["estimate"]), Unusable: given["unusable"] != "",
			Detail: given["text"], Continued: given["continued"] != "", Source: events.Source(given["source"]),
			Offer: &events.Offer{Held: given["held"] != ""},
		})
		if given["until"] != "" {
			s.limit(args[0], args[1], given["until"])
		}
	case "remove":
		s.started().Remove(args[0])
	case "->":
		s.state.Cooldowns = s.limits.Active(s.state.Now)
		if got, want := describe(s.started().Next(s.state)), strings.Join(args, " "); got != want {
			s.Fatalf("got %q, want %q", got, want)
		}
	default:
		s.Fatalf("%q is no verb", verb)
	}
}

func (s *scenario) started() *Queue {
	if s.queue == nil {
		s.queue = New(s.items, s.rules)
	}
	return s.queue
}

func (s *scenario) apply(data events.Data) {
	e := events.Event{ID: events.NewID(), Data: data}
	s.started().Apply(e)
	s.limits.Apply(e)
}

func (s *scenario) limit(item, agent, until string) {
	s.apply(events.Deferred{Item: item, Agent: agent, Reason: events.ReasonLimit, Until: new(events.At(at(until)))})
}

func describe(d Decision) string {
	clock := func(label, layout string, moment time.Time) string {
		if moment.IsZero() {
			return ""
		}
		return label + moment.Format(layout)
	}
	words := []string{string(d.Action), d.Item, d.Agent, string(d.Reason), clock("until=", "15:04", d.Until), clock("wake=", time.TimeOnly, d.Wake)}
	words = append(words, d.Withheld.Item, d.Withheld.Detail)
	if d.Unstarted > 0 {
		words = append(words, fmt.Sprint("unstarted=", d.Unstarted))
	}
	for _, hold := range d.Holds {
		word := hold.Item + ":" + hold.Agent + ":" + string(hold.Reason) + clock(":", "15:04", hold.Until)
		if hold.KeepsOutcome {
			word += ":keeps-outcome"
		}
		words = append(words, word)
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

func TestWhichErrorTextsAreTheSame(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"toolchain 7 is missing (pid 4100) (exit status 1)", "toolchain 12 is missing (pid 9) (exit status 2)", true},
		{"Mon Jan 5 23:59:01 2026: no file /tmp/a1/x.go after 900ms", `Tue Jan 6 00:00:12 2026: no file C:\work\b\y.go after 1m2.5s`, true},
		{"request 7f3a9c1e-22d0 failed at 2026-01-01T00:30:00Z", "request 0b11aa42-9e9e failed at 2026-01-01T01:45:10Z", true},
		{"`make a`: 3件のテストが失敗 (exit status 2)", "`make b`: 12件のテストが失敗 (exit status 2)", true},
		{"cannot find the schema", "cannot find the font", false},
		{"src/a.pyの構文が不正です", "db/x.sqlに接続できません", false},
		{"FAIL: test_sum1", "FAIL: test_div2", false},
		{"3件のテストが失敗", "3件のビルドが失敗", false},
	} {
		if same := kindOf(c.a) == kindOf(c.b); same != c.same {
			t.Errorf("got %q and %q", kindOf(c.a), kindOf(c.b))
		}
	}
	for _, detail := range []string{"", "exit status 1", "signal: killed", "`make test`: exit status 2"} {
		if kindOf(detail) != "" {
			t.Errorf("%q counts as a text", detail)
		}
	}
}
