package agents

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
)

// GeminiPolicy denies Gemini CLI its plan mode. Without a terminal, leaving that mode
// allows every tool, the shell included.
const GeminiPolicy = `[[rule]]
toolName = ["enter_plan_mode", "exit_plan_mode"]
decision = "deny"
priority = 999
`

// NeedsPolicy reports whether an agent must be started with [GeminiPolicy]. A user who
// chose the yolo or the plan mode gets that mode unchanged.
func NeedsPolicy(agent config.Agent) bool {
	words := slices.Concat(agent.Command, agent.Args)
	mode := flagValue(words, "--approval-mode")
	return agent.Kind == config.KindGemini && mode != "yolo" && mode != "plan" && !slices.Contains(words, "--yolo") && !slices.Contains(words, "-y")
}

// PolicyArgs returns the arguments that load the policy file at path. The flag replaces
// the user's own policies, so they are named again.
func PolicyArgs(agent config.Agent, path string) []string {
	args := []string{"--policy", path}
	if flagValue(slices.Concat(agent.Command, agent.Args), "--policy") != "" {
		return args
	}
	for _, own := range userPolicies(agent) {
		args = append(args, "--policy", own)
	}
	return args
}

// The settings may hold comments, so only this list is decoded.
var policyPaths = text.Pattern(`(?m)^(?:[^/\n]|/[^/\n])*"policyPaths"\s*:\s*(\[[^\]]*\])`)

// userPolicies returns the paths that Gemini CLI loads when it has no --policy. It expands the "~" itself.
func userPolicies(agent config.Agent) []string {
	var paths []string
	if !agent.WSL && len(agent.Mounts) == 0 {
		root := cmp.Or(agent.Env["GEMINI_CLI_HOME"], os.Getenv("GEMINI_CLI_HOME"), agent.Env["HOME"], home.Tilde("~"))
		settings, _ := text.ReadFile(filepath.Join(root, ".gemini", "settings.json"), 1<<20)
		if m := policyPaths().FindStringSubmatch(settings); m != nil {
			_ = json.Unmarshal([]byte(m[1]), &paths)
		}
	}
	if len(paths) == 0 {
		return []string{"~/.gemini/policies"}
	}
	return paths
}

// flagValue returns the last value of a flag, written as "--flag value" or "--flag=value".
func flagValue(words []string, flag string) (value string) {
	for i, word := range words {
		if rest, found := strings.CutPrefix(word, flag+"="); found {
			value = rest
		} else if word == flag && i+1 < len(words) {
			value = words[i+1]
		}
	}
	return value
}
