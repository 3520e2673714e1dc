package demo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/demo/shop"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
)

// Stage is a scratch home in which this program runs for real, on the shop's files.
type Stage struct {
	Home home.Dir
	Lang text.Lang
	// Shop is the project's folder.
	Shop string
	// Program is this program's path. StandIn is the command of every agent and channel, and Tester
	// the one that runs the shop's tests.
	Program         string
	StandIn, Tester []string
	// NoGit, if set, says why the shop is a plain folder with no check.
	NoGit error
	// Now, if set, shifts the clock of the commands.
	Now time.Time
}

// At returns the stage with a shifted clock.
func (s Stage) At(now time.Time) Stage {
	s.Now = now
	return s
}

// environ returns an environment in which neither git nor ledger finds anything of the user's.
func (s Stage) environ() []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		pair = strings.ToUpper(pair)
		return strings.HasPrefix(pair, "GIT_") || strings.HasPrefix(pair, "LEDGER_") || strings.HasPrefix(pair, "AGENT_CLI=")
	})
	for _, name := range []string{"LEDGER_HOME", "HOME", "USERPROFILE", "XDG_CONFIG_HOME"} {
		env = append(env, name+"="+string(s.Home))
	}
	if !s.Now.IsZero() {
		env = append(env, "LEDGER_NOW="+s.Now.Format(time.RFC3339))
	}
	return append(env, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(string(s.Home)))
}

// Git runs git in the shop.
func (s Stage) Git() git.Dir { return git.Dir{Path: s.Shop, Env: s.environ()} }

// Ledger runs a command of this program, and returns its standard output. Its standard error goes
// to progress as it comes.
func (s Stage) Ledger(ctx context.Context, progress io.Writer, args ...string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// The child runs in the foreground like any command, so that Ctrl-C reaches it too. It is never
	// killed, since its own children would then write in a folder that is being removed.
	child := exec.CommandContext(context.WithoutCancel(ctx), s.Program, args...)
	child.Args[0] = text.Command()
	var stdout, stderr bytes.Buffer
	child.Dir, child.Env = s.Shop, s.environ()
	child.Stdout, child.Stderr = &stdout, io.MultiWriter(&stderr, progress)
	if err := child.Run(); err != nil {
		return nil, fmt.Errorf("%s: %s", args[0], cmp.Or(text.LastLines(stderr.String(), 2), err.Error()))
	}
	return stdout.Bytes(), nil
}

// MakeShop writes the shop's files, and commits them to a new repository. If git is missing or too
// old, it sets NoGit instead.
func (s *Stage) MakeShop(ctx context.Context) error {
	for name, content := range shop.Files(s.Lang) {
		if err := writeFile(filepath.Join(s.Shop, name), content); err != nil {
			return err
		}
	}
	repo := s.Git()
	s.NoGit = repo.CheckVersion(ctx)
	if s.NoGit != nil {
		return ctx.Err()
	}
	alias := "!"
	for _, word := range s.Tester {
		alias += " '" + strings.ReplaceAll(filepath.ToSlash(word), "'", `'\''`) + "'"
	}
	// These also override the user's own settings, for the commands that they type in a kept shop.
	for _, args := range [][]string{
		{"init", "--quiet", "--template=", "--initial-branch=main"},
		{"config", "user.name", "Demo"}, {"config", "user.email", "demo@localhost"},
		{"config", "core.autocrlf", "false"}, {"config", "alias." + shop.Alias, alias},
		{"add", "--all"}, {"commit", "--quiet", "--message", s.Lang.F("Open the shop", "店を開く")},
	} {
		if _, err := repo.Run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// Add returns the arguments of the command that queues a task.
func Add(task shop.Task) []string {
	if task.Check == "" {
		return []string{"add", task.Title}
	}
	return []string{"add", task.Title, "--check", task.Check}
}

func writeFile(path, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
}
