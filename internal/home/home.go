// Package home finds ledger's home folder and names what is in it.
package home

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"nightledger.example/ledger/internal/text"
)

// Dir is the absolute path of a home.
type Dir string

// Find returns the home that a flag, the environment or the default names.
func Find(flag string, getenv func(string) string) (Dir, error) {
	for _, path := range []string{flag, getenv("LEDGER_HOME"), getenv("APP_HOME"), "~/.nightledger"} {
		if path == "" {
			continue
		}
		path = Tilde(path)
		if path == "~" || strings.HasPrefix(path, "~/") {
			break
		}
		abs, err := filepath.Abs(path)
		return Dir(abs), err
	}
	return "", text.F("your home folder is unknown; set LEDGER_HOME or pass --home",
		"ユーザーのホームフォルダが分かりません。LEDGER_HOME を設定するか、--home を指定してください")
}

// Tilde replaces a leading ~ with the user's home folder.
func Tilde(path string) string {
	rest, ok := strings.CutPrefix(path, "~")
	if user, err := os.UserHomeDir(); ok && err == nil && (rest == "" || os.IsPathSeparator(rest[0])) {
		return filepath.Join(user, rest)
	}
	return path
}

// Make creates the folder, private to the user, if it is not there.
func (d Dir) Make() error { return os.MkdirAll(string(d), 0o700) }

// Unwritable adds the fix to an error from writing in a home.
func Unwritable(err error) error {
	return fmt.Errorf("%w; free some space, or make the home writable", err)
}

// Resolve makes a path from the settings absolute.
func (d Dir) Resolve(path string) string {
	path = Tilde(path)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return d.join(path)
}

//go:noinline
func (d Dir) join(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// Settings is the user's settings file.
func (d Dir) Settings() string { return d.join("ledger.toml") }

// Secrets holds the values for ${NAME} in the settings.
func (d Dir) Secrets() string { return d.join("secrets.env") }

// Schedule is the user's file of recurring tasks.
func (d Dir) Schedule() string { return d.join("schedule.json") }

// Prompt is the prompt of a scheduled task.
func (d Dir) Prompt(task string) string { return d.join("prompts", task+".prompt.md") }

// Killswitch stops nights while it exists.
func (d Dir) Killswitch() string { return d.join("STOP") }

// BootLog is the launcher's trace.
func (d Dir) BootLog() string { return d.join("boot.log") }

// RunLock describes the run that is going on.
func (d Dir) RunLock() string { return d.join("run.lock") }

// Output is the folder of children's output, or a path inside it.
func (d Dir) Output(names ...string) string {
	return filepath.Join(d.join("output"), filepath.Join(names...))
}

// Verdicts is the folder of the verdict projector's views.
func (d Dir) Verdicts() string { return d.join("verdicts") }

// Worktrees is the folder of items' git worktrees, or a path inside it.
func (d Dir) Worktrees(names ...string) string {
	return filepath.Join(d.join("worktrees"), filepath.Join(names...))
}

// Deploy is a file of the scheduler's entries: their description, a wrapper or its log.
func (d Dir) Deploy(name string) string { return d.join("deploy", name) }

// CooldownView is the view of an agent's cooldown.
func (d Dir) CooldownView(agent string) string {
	return d.join(strings.NewReplacer("/", "_", `\`, "_", ":", "_").Replace(agent) + cooldownView)
}

const cooldownView, budgetView = "-cooldown.json", "executor-budget.json"

// IsCooldownView reports whether path is one.
func (d Dir) IsCooldownView(path string) bool {
	return filepath.Dir(path) == string(d) && strings.HasSuffix(path, cooldownView)
}

// BudgetView is the view of the day's allowance.
func (d Dir) BudgetView() string { return d.join(budgetView) }

// State is a file that ledger keeps for itself: a lock, a checkpoint, the pinned
// host name or the last good settings.
func (d Dir) State(name string) string { return d.join("state", name) }

// Owns reports whether ledger itself writes path, so that a change to it is no
// sign of an agent's work.
func (d Dir) Owns(path string) bool {
	rel, err := filepath.Rel(string(d), path)
	first, _, _ := strings.Cut(filepath.ToSlash(rel), "/")
	switch first {
	case "journal", "log", "output", "state", "verdicts", "deploy", "boot.log", "run.lock", "metrics.prom", budgetView:
		return err == nil
	}
	return d.IsCooldownView(path)
}
