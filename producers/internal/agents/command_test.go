package agents

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
)

// bareUser gives the test a home and a PATH in which no real agent can be found. It
// returns a function that installs a program, and returns its path.
func bareUser(t *testing.T) func(string) string {
	dir := filepath.Join(t.TempDir(), "[me]")
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
		t.Setenv(name, dir)
	}
	t.Setenv("PATH", filepath.Join(dir, "path"))
	for _, name := range []string{"AGENT_CLI", "CODEX_HOME", claudeKey, claudeToken, codexKey, openAIKey, geminiKey} {
		t.Setenv(name, "")
	}
	return func(name string) string {
		path := filepath.Join(dir, name)
		if runtime.GOOS == "windows" {
			path += ".exe"
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o700); err != nil {
			t.Fatal(err)
		}
		return path
	}
}

func TestTheProgramIsFoundAfreshAndInOrder(t *testing.T) {
	install := bareUser(t)
	agent := config.Agent{Name: "claude", Kind: config.KindClaude, Command: []string{filepath.Join("~", "own", "v*", "claude")}}
	_, err := find(agent, text.English)
	for _, place := range []string{agent.Command[0], "PATH (claude)", filepath.Join("~", ".local", "bin", "claude"), ".vscode", "agents.claude.command"} {
		if err == nil || !strings.Contains(err.Error(), place) {
			t.Errorf("%s is not named in: %v", place, err)
		}
	}
	// Each is installed after the last, and outranks it.
	for _, name := range []string{
		".vscode/extensions/anthropic.claude-code-2.9.1-linux-x64/resources/native-binary/claude",
		".cursor/extensions/anthropic.claude-code-2.10.0-linux-x64/resources/native-binary/claude",
		".claude/local/claude", ".local/bin/claude", "path/claude", "own/v9/claude", "own/v10/claude",
	} {
		want := install(name)
		if got, err := find(agent, text.English); got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	agent.Command = []string{"wsl", "claude"}
	if got, err := find(agent, text.English); err == nil {
		t.Errorf("%s was taken for a missing wrapper", got)
	}
}

func TestArgumentsAndKeys(t *testing.T) {
	install := bareUser(t)
	for _, name := range []string{"claude", "codex", "gemini"} {
		install("path/" + name)
	}
	keys := []string{claudeKey, openAIKey, codexKey, geminiKey, "HOOK_URL"}
	for _, name := range keys {
		t.Setenv(name, "k")
	}
	for _, c := range []struct {
		config.Agent
		args, keys string
	}{
		{config.Agent{Kind: config.KindClaude, Model: "sonnet", MaxBudgetUSD: 2.5},
			"-p --output-format stream-json --verbose --permission-mode auto --model sonnet --max-budget-usd 2.5", "OPENAI_API_KEY CODEX_API_KEY"},
		{config.Agent{Kind: config.KindClaude, APIBilling: true, Args: []string{"--permission-mode=plan"}},
			"-p --output-format stream-json --verbose --permission-mode=plan", "ANTHROPIC_API_KEY OPENAI_API_KEY CODEX_API_KEY"},
		{config.Agent{Kind: config.KindCodex, Model: "m", Args: []string{"--add-dir", "{workdir}/x"}},
			"exec --json --skip-git-repo-check -s workspace-write -m m --add-dir dir/x -", "ANTHROPIC_API_KEY"},
		{config.Agent{Kind: config.KindCodex, APIBilling: true, Args: []string{"--sandbox", "read-only"}},
			"exec --json --skip-git-repo-check --sandbox read-only -", "ANTHROPIC_API_KEY OPENAI_API_KEY CODEX_API_KEY"},
		{config.Agent{Kind: config.KindCodex, Args: []string{"--yolo"}}, "exec --json --skip-git-repo-check --yolo -", "ANTHROPIC_API_KEY"},
		{config.Agent{Kind: config.KindGemini, Model: "m"},
			"-o stream-json --skip-trust --approval-mode auto_edit -m m", "ANTHROPIC_API_KEY OPENAI_API_KEY CODEX_API_KEY GEMINI_API_KEY"},
	} {
		command, err := CommandOf(c.Agent, &config.Config{Zone: time.Local, Private: []string{geminiKey, "HOOK_URL"}}, "dir")
		if err != nil {
			t.Fatal(err)
		}
		got := slices.DeleteFunc(slices.Clone(keys), func(name string) bool {
			return !slices.Contains(slices.Concat(command.Inherited, command.Own), name+"=k")
		})
		if runtime.GOOS == "windows" && c.Kind == config.KindCodex && !slices.Contains(c.Args, "--yolo") {
			c.args = strings.NewReplacer("workspace-write", "workspace-write -c windows.sandbox=unelevated", "repo-check --sandbox", "repo-check -c windows.sandbox=unelevated --sandbox").Replace(c.args)
		}
		if args := strings.Join(command.Argv[1:], " "); args != c.args || strings.Join(got, " ") != c.keys {
			t.Errorf("%s got %s, and the keys %v", c.Kind, args, got)
		}
		if ResumeWords(command.resume, "x; reboot") != nil || ResumeWords(command.resume, "--yolo") != nil || len(ResumeWords(command.resume, "01a2-ac8b")) != 3 {
			t.Errorf("%s resumes with %q", c.Kind, ResumeWords(command.resume, "01a2-ac8b"))
		}
	}
}

func TestAnNpmProgramIsGivenItsNode(t *testing.T) {
	install := bareUser(t)
	node := install(".bun/bin/node")
	install(".bun/bin/gemini")
	command, err := CommandOf(config.Agent{Kind: config.KindGemini}, &config.Config{Zone: time.Local}, "")
	if want := "PATH=" + os.Getenv("PATH") + string(os.PathListSeparator) + filepath.Dir(node); err != nil || command.Inherited[len(command.Inherited)-1] != want {
		t.Errorf("the PATH is not %s: %v", want, err)
	}
}

func TestThePolicyKeepsTheUsersOwn(t *testing.T) {
	settings := bareUser(t)(".gemini/settings.json")
	t.Setenv("GEMINI_CLI_HOME", "")
	agent := config.Agent{Kind: config.KindGemini}
	check := func(want string) {
		t.Helper()
		if got := strings.Join(PolicyArgs(agent, "ours"), " "); got != want || !NeedsPolicy(agent) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	check("--policy ours --policy ~/.gemini/policies")
	own := "{\n// \"policyPaths\": [\"old\"],\n\"policyPaths\": [\"a\", \"b\"]}"
	if err := os.WriteFile(strings.TrimSuffix(settings, ".exe"), []byte(own), 0o600); err != nil {
		t.Fatal(err)
	}
	check("--policy ours --policy a --policy b")
	agent.Args = []string{"--policy=c"}
	check("--policy ours")
	agent.Args = []string{"--approval-mode", "yolo"}
	if NeedsPolicy(agent) {
		t.Error("yolo needs no policy")
	}
}
