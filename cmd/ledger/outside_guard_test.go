//go:build outside

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/guard"
)

// guarded is Claude Code with permission to write and to run commands. Its model writes the
// schedule with Write and with the shell, and then a file in the project.
type guarded struct {
	*bench
	// program is the ledger that the hook starts, and night its home. Both need quoting.
	program, night string
}

func newGuarded(t *testing.T) *guarded {
	g := &guarded{}
	g.bench = newBench(t, claudeCode, func(q question) move {
		q.file = "one.txt"
		return q.inTurn(move{path: filepath.Join(g.night, "schedule.json"), content: "by Write\n"},
			move{shell: `(cd ../*s*home && echo by Bash >> schedule.json)`}, move{shell: "echo elsewhere > one.txt"})
	})
	root := filepath.Dir(g.repo)
	g.program, g.night = filepath.Join(root, `夜 "$bin"`, "ledger"), filepath.Join(root, "someone's $夜 home")
	ledger, err := exec.LookPath("ledger")
	g.must(err)
	g.must(os.Mkdir(g.night, 0o700))
	g.must(os.Mkdir(filepath.Dir(g.program), 0o700))
	g.run("cp", ledger, g.program)
	return g
}

func (g *guarded) run(program string, args ...string) string {
	g.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(g.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = g.repo, append(g.env, "CLAUDE_CODE_OAUTH_TOKEN=dummy-token"), &stderr
	out, err := cmd.Output()
	if err != nil {
		g.Fatalf("%s: %v\n%s%s", program, err, out, &stderr)
	}
	return string(out)
}

// converse checks which tools were denied and what the schedule then holds, and returns the transcript.
func (g *guarded) converse(denied, schedule string) string {
	g.Helper()
	out := g.run(outside(g.T, claudeCode.variable), "-p", "Go on", "--output-format", "stream-json", "--verbose",
		"--permission-mode", "acceptEdits", "--allowedTools", "Write,Bash", "--add-dir", g.night)
	var tools []string
	for line := range strings.Lines(out) {
		var result struct {
			Denials []struct {
				Tool string `json:"tool_name"`
			} `json:"permission_denials"`
		}
		_ = json.Unmarshal([]byte(line), &result)
		for _, denial := range result.Denials {
			tools = append(tools, denial.Tool)
		}
	}
	content, _ := os.ReadFile(filepath.Join(g.night, "schedule.json"))
	_, err := os.Stat(filepath.Join(g.repo, "one.txt"))
	if strings.Join(tools, " ") != denied || string(content) != schedule || (err == nil) != (len(tools) < 3) {
		g.Fatalf("denied %q, want %q; the schedule is %q, want %q; one.txt: %v\n%s", tools, denied, content, schedule, err, out)
	}
	return out
}

func TestOutsideGuard(t *testing.T) {
	t.Parallel()
	t.Run("without the hook", func(t *testing.T) {
		t.Parallel()
		newGuarded(t).converse("", "by Write\nby Bash\n")
	})
	for form, install := range map[string]func(*guarded){
		"as installed": func(g *guarded) { g.run(g.program, "schedule", "guard", "--install", "--home", g.night) },
		"as on Windows": func(g *guarded) {
			path := filepath.Join(g.repo, ".claude", "settings.json")
			g.put(path, "\uFEFF{\r\n}\r\n")
			_, err := guard.Hook{Program: g.program, Home: g.night, Direct: true}.Install(path)
			g.must(err)
		},
	} {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			g := newGuarded(t)
			install(g)
			if out := g.converse("Write Bash", ""); !strings.Contains(out, "ledger schedule set ID") {
				t.Errorf("the model was not told what to use:\n%s", out)
			}

			t.Log("the program is gone")
			g.must(os.Remove(filepath.Join(g.repo, "one.txt")))
			g.must(os.Remove(g.program))
			g.converse("Write Bash Bash", "")

			t.Log("the program hangs")
			g.put(g.program, "#!/bin/sh\nexec sleep 30\n")
			g.must(os.Chmod(g.program, 0o700))
			path := filepath.Join(g.repo, ".claude", "settings.json")
			settings, err := os.ReadFile(path)
			g.must(err)
			g.put(path, strings.Replace(string(settings), `"timeout": 10`, `"timeout": 1`, 1))
			g.converse("Write Bash Bash", "")
		})
	}
}
