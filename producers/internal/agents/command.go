// Package agents knows how to start each agent, and how to read what it prints.
package agents

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
)

// Command returns an agent's arguments and environment. The program is looked for
// at every start, since an update may move it during the night.
func Command(agent config.Agent, settings *config.Config) (argv, env []string, err error) {
	if !agent.Runnable() {
		return nil, nil, fmt.Errorf("this build cannot run %s; put claude or a command agent in night.agents", agent.Name)
	}
	argv, env = slices.Clone(agent.Command), Environ(settings)
	if agent.Kind == config.KindClaude {
		argv, env = claudeCommand(agent, settings, argv, env)
	}
	for _, name := range slices.Sorted(maps.Keys(agent.Env)) {
		env = append(env, name+"="+agent.Env[name])
	}
	if stand := home.Tilde(os.Getenv("AGENT_CLI")); strings.ContainsAny(stand, `/\`) {
		argv[0], err = filepath.Abs(stand)
	} else {
		argv[0] = cmp.Or(stand, newest(argv[0]))
	}
	return append(argv, agent.Args...), env, err
}

// Environ returns this process's environment without ledger's own secrets.
func Environ(settings *config.Config) []string { return without(os.Environ(), settings.Private...) }

func without(env []string, names ...string) []string {
	return slices.DeleteFunc(env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(names, func(other string) bool {
			return name == other || runtime.GOOS == "windows" && strings.EqualFold(name, other)
		})
	})
}

var digits = regexp.MustCompile(`\d+`)

// newest returns the match of a glob with the highest version, so 2.10 beats 2.9.
func newest(pattern string) string {
	if _, err := os.Stat(pattern); err == nil || !strings.ContainsAny(pattern, "*?[") {
		return pattern
	}
	matches, _ := filepath.Glob(pattern)
	if len(matches) == 0 {
		return pattern
	}
	padded := func(path string) string {
		return digits.ReplaceAllStringFunc(path, func(n string) string { return fmt.Sprintf("%020s", n) })
	}
	return slices.MaxFunc(matches, func(a, b string) int { return cmp.Compare(padded(a), padded(b)) })
}
