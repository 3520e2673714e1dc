//go:build outside

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/producers/delegate"
)

func TestOutsideAgents(t *testing.T) {
	t.Parallel()
	for _, cli := range []realCLI{claudeCode, codexCLI, geminiCLI} {
		for name, situation := range map[string]func(*testing.T, realCLI){
			"success": succeeds, "refused": isRefusedAWrite, "empty": getsAnEmptyReply, "limit": meetsAUsageLimit,
			"fix round": fixesInItsSession, "lost session": fixesAfterItsSessionIsLost,
		} {
			t.Run(cli.agent+"/"+name, func(t *testing.T) {
				t.Parallel()
				situation(t, cli)
			})
		}
	}
}

// delegate asks for one.txt, and checks how that ends.
func (b *bench) delegate(code int, status events.Status, reason events.Reason) (result delegate.Result) {
	b.Helper()
	var stderr strings.Builder
	cmd := b.command("delegate", "--json", "--agent", b.cli.agent, "Create one.txt")
	cmd.Dir, cmd.Stderr = b.repo, &stderr
	out, err := cmd.Output()
	if json.Unmarshal(out, &result) != nil || cmd.ProcessState.ExitCode() != code || result.Status != status || result.Reason != reason {
		logs, _ := b.command("logs").CombinedOutput()
		b.Fatalf("want exit %d and %s (%s), got %v:\n%s%s%s", code, status, reason, err, out, &stderr, logs)
	}
	return result
}

// only returns the one event of its type.
func only[T events.Data](b *bench) T {
	b.Helper()
	all := bodies[T](b.site)
	if len(all) != 1 {
		b.Fatalf("want one %T, got %+v", *new(T), all)
	}
	return all[0]
}

// made checks that the checkout has these new files, and no other change.
func (b *bench) made(names ...string) {
	b.Helper()
	want := ""
	for _, name := range names {
		want += "?? " + name + "\n"
		if content, err := os.ReadFile(filepath.Join(b.repo, name)); string(content) != madeOvernight {
			b.Errorf("%s holds %q: %v", name, content, err)
		}
	}
	if got := b.git("status", "--porcelain"); got != want {
		b.Errorf("the checkout is %q, want %q", got, want)
	}
}

// wasDiligent checks the record of two tool calls and a final message.
func (b *bench) wasDiligent(e events.Exit, name string) {
	b.Helper()
	// Codex counts a whole prompt as one turn, and only Claude Code reports a cost.
	turns, priced := 3, b.cli.agent == claudeCode.agent
	if b.cli.agent == codexCLI.agent {
		turns = 1
	}
	if e.Status != events.StatusSuccess || e.Summary != "wrote "+name || e.InputTokens != 3*tokensIn || e.OutputTokens != 3*tokensOut ||
		e.Turns != turns || e.SessionID == "" || (e.CostUSD > 0) != priced {
		b.Errorf("got %+v", e)
	}
}

func succeeds(t *testing.T, cli realCLI) {
	b := newBench(t, cli, diligent)
	if result := b.delegate(0, events.StatusSuccess, ""); result.Summary != "wrote one.txt" {
		t.Errorf("got %+v", result)
	}
	b.made("one.txt")
	b.wasDiligent(only[events.Exit](b), "one.txt")
}

func (b *bench) refuseWrites() {
	b.table += "args = " + asJSON(b.cli.refusing)
	b.configure("")
}

func isRefusedAWrite(t *testing.T, cli realCLI) {
	b := newBench(t, cli, diligent)
	b.refuseWrites()
	result := b.delegate(1, events.StatusFailure, events.ReasonBlocked)
	b.made()
	if e := only[events.Exit](b); e.SessionID == "" || e.Resume != result.Resume ||
		!strings.HasPrefix(e.Resume, "cd "+b.repo+" && ") || !strings.HasSuffix(e.Resume, "resume "+e.SessionID) {
		t.Errorf("printed %+v, recorded %+v", result, e)
	}
}

func getsAnEmptyReply(t *testing.T, cli realCLI) {
	b := newBench(t, cli, func(question) move { return move{} })
	// Gemini CLI exits 0 like the others, but does report an error.
	if cli.agent == geminiCLI.agent {
		b.delegate(1, events.StatusFailure, events.ReasonError)
	} else {
		b.delegate(1, events.StatusEmpty, "")
	}
	if e := only[events.Exit](b); e.Code != 0 || e.InputTokens == 0 {
		t.Errorf("got %+v", e)
	}
	b.made()
}

func meetsAUsageLimit(t *testing.T, cli realCLI) {
	// Well away from the 24 hours that an unreadable limit lasts.
	reset := time.Now().Add(4*time.Hour + 17*time.Minute)
	b := newBench(t, cli, func(question) move { return move{reset: reset} })
	first := b.delegate(codeDeferred, events.StatusDeferred, events.ReasonLimit)
	if first.Until == nil || first.Until.Sub(reset).Abs() > 2*time.Minute {
		t.Fatalf("got %+v, want a limit until %v", first, reset)
	}
	asked := b.asked.Load()
	if second := b.delegate(codeDeferred, events.StatusDeferred, events.ReasonCooldown); second.Until == nil || !second.Until.Equal(first.Until.Time) {
		t.Errorf("got %+v, want a cooldown until %v", second, first.Until)
	}
	only[events.Spawn](b)
	if b.asked.Load() != asked {
		t.Error("the second call reached the API")
	}
}

func TestOutsideClaudeCodeWorksThroughANight(t *testing.T) {
	t.Parallel()
	b := newBench(t, claudeCode, diligent)
	b.table += "max_budget_usd = 5"
	b.configure("")
	// The plan has the shape of a spec-kit tasks.md: only its two open boxes are work.
	b.write("todo.md", "# Tasks: Two files\n\n## Format\n- **[P]**: may run beside others\n\n## Phase 1: Setup\n- [X] T001 Make the repository\n"+
		"- [ ] T002 Create one.txt\n\n## Phase 2: Polish\n- [ ] T003 [P] Create two.txt\n\n## Implementation Strategy\n1. Finish phase 1 first\n")
	t.Log(b.ledger("run"))
	b.made("one.txt", "two.txt")
	b.night(b.wasDiligent)
	if text := b.hook.received()[0].Text; !strings.HasPrefix(text, "✅") || !strings.Contains(text, "Cost: $0.0") {
		t.Errorf("got %s", text)
	}
}

// night checks each of the two items of a night that was reported as complete.
func (b *bench) night(check func(e events.Exit, name string)) {
	b.Helper()
	exits := bodies[events.Exit](b.site)
	b.told("complete")
	if len(exits) != 2 || b.Failed() {
		b.Fatalf("got %+v", exits)
	}
	check(exits[0], "one.txt")
	check(exits[1], "two.txt")
}

func TestOutsideClaudeCodeMeetsAUsageLimitOnceANight(t *testing.T) {
	t.Parallel()
	reset := time.Now().Add(72 * time.Hour)
	b := newBench(t, claudeCode, func(question) move { return move{reset: reset} })
	t.Log(b.ledger("run"))
	only[events.Spawn](b)
	deferred := bodies[events.Deferred](b.site)
	b.told("deferred")
	if len(deferred) != 2 || deferred[1].Until.Unix() != reset.Unix() {
		t.Errorf("got %+v", deferred)
	}
}

// Codex prints no event for a command that its sandbox stops.
func TestOutsideCodexIsEmptyAfterABlockedShellWrite(t *testing.T) {
	t.Parallel()
	b := newBench(t, codexCLI, func(q question) move { return q.inTurn(move{shell: "echo hello > " + q.file}) })
	b.refuseWrites()
	b.delegate(1, events.StatusEmpty, "")
	b.made()
}

func TestOutsideCodexEmitsFromItsSandbox(t *testing.T) {
	t.Parallel()
	b := newBench(t, codexCLI, func(q question) move {
		return q.inTurn(move{shell: `ledger emit "half way"`}, move{shell: `touch "${LEDGER_HOME:?}/reached"`}, q.report())
	})
	// Codex runs commands in a login shell, where /etc/profile may set PATH anew.
	b.put(filepath.Join(b.user, ".profile"), "PATH="+b.path+"\n")
	b.delegate(0, events.StatusSuccess, "")
	t.Log(b.ledger("logs"))
	if b.exists("reached")() {
		t.Error("the sandbox can write the home, so this proves nothing")
	}
	if got, want := only[events.Progress](b), (events.Progress{Message: "half way", Item: only[events.Spawn](b).Item}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOutsideCodexWorksOnBranchesOfItsOwn(t *testing.T) {
	t.Parallel()
	b := newBench(t, codexCLI, diligent)
	b.configure("worktree = true")
	checkout := func() string {
		return b.git("status", "--porcelain", "--branch", "--ignored") + b.git("rev-parse", "HEAD")
	}
	before := checkout()
	t.Log(b.ledger("run"))
	if after := checkout(); after != before {
		t.Errorf("the checkout was %q, and is %q", before, after)
	}
	b.night(func(e events.Exit, name string) {
		b.wasDiligent(e, name)
		if e.Branch == nil || !strings.HasPrefix(e.Branch.Name, "nightledger/") {
			t.Fatalf("%s is on the branch %+v", name, e.Branch)
		}
		if changed := b.git("diff", "--name-only", "main", e.Branch.Name); changed != name+"\n" || b.git("show", e.Branch.Name+":"+name) != madeOvernight {
			t.Errorf("%s changes %q", e.Branch.Name, changed)
		}
	})
}
