package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// RenderEntries returns the files that [Install] would make. It changes nothing.
func RenderEntries(ctx context.Context, w *workspace.Workspace, o deploy.Options) ([]deploy.File, error) {
	_, files, err := describeInstall(ctx, w, o)
	return files, err
}

// describeInstall returns what an install would be, and refuses one that is impossible.
func describeInstall(ctx context.Context, w *workspace.Workspace, o deploy.Options) (*deploy.Description, []deploy.File, error) {
	if w.Broken != nil {
		return nil, nil, w.Broken
	}
	d, err := deploy.Describe(ctx, w, o)
	var files []deploy.File
	if err == nil {
		files, err = d.Render()
	}
	if err != nil {
		return nil, nil, UsageError{err}
	}
	return d, files, nil
}

// InstallOptions says what to install.
type InstallOptions struct {
	deploy.Options
	// Enable turns on entries that someone has disabled.
	Enable bool
}

// Installation is the result of [Install].
type Installation struct {
	Deployment
	Warnings []string
}

// Install makes this home's scheduler entries, or brings them up to date. Like [Doctor], it
// replaces the process's environment for a moment.
func Install(ctx context.Context, w *workspace.Workspace, o InstallOptions) (Installation, error) {
	d, _, err := describeInstall(ctx, w, o.Options)
	if err != nil {
		return Installation{}, err
	}
	if FromGoRun(d.Binary) {
		return Installation{}, Usage(text.F("`go run` deletes its program when it ends; run `go install ./cmd/ledger`, and then `ledger deploy install`",
			"`go run` のプログラムは終了時に削除されます。`go install ./cmd/ledger` を実行してから、`ledger deploy install` を実行してください"))
	}
	if err := d.Install(ctx, o.Enable); err != nil {
		return Installation{}, errors.New(words(w).F("%s did not take the entries: %v. Fix that, or on Linux choose another with --scheduler", "%s に登録できませんでした: %v。原因を取り除くか、Linux では --scheduler で別のものを選んでください", d.Scheduler, err))
	}
	deployment := readDeployment(ctx, w, d)
	verifier.Announce(ctx, w)
	return Installation{deployment, installWarnings(ctx, w, d)}, nil
}

// installWarnings returns what may keep the installed entries from working as the user expects.
func installWarnings(ctx context.Context, w *workspace.Workspace, d *deploy.Description) (warnings []string) {
	say := words(w)
	if problem := ClusterProblem(ctx, w); problem != "" {
		warnings = append(warnings, problem)
	}
	warnings = append(warnings, privacyProblems(ctx, w, d)...)
	// This shell may have variables that the night will lack.
	withNightEnv(w, d, func(bare *workspace.Workspace) {
		if bare.Broken != nil {
			warnings = append(warnings, say.F("at night the settings would be broken: %v", "夜間の環境では設定エラーになります: %v", bare.Broken))
		}
		warnings = append(warnings, bare.Config.Warnings...)
	})
	if standIn := os.Getenv("AGENT_CLI"); standIn != "" {
		warnings = append(warnings, say.F("AGENT_CLI is set, so every night will run %s in place of its agent", "AGENT_CLI が設定されているため、毎晩エージェントの代わりに %s を実行します", standIn))
	}
	return warnings
}

// Removal is the result of [Uninstall].
type Removal struct {
	Scheduler string
	// WasInstalled means that the home had a record of an install in that scheduler.
	WasInstalled bool
}

// Uninstall removes this home's scheduler entries, and no others.
func Uninstall(ctx context.Context, w *workspace.Workspace, o deploy.Options) (Removal, error) {
	// A home that has lost its description may still have entries under its own names.
	d, installed, err := loadDescription(ctx, w, o)
	if err != nil {
		return Removal{}, err
	}
	if err := d.Uninstall(ctx); err != nil && (installed || o.Scheduler != "") {
		return Removal{}, fmt.Errorf("%w; fix that, and run `ledger deploy uninstall --scheduler %s`", err, d.Scheduler)
	}
	return Removal{d.Scheduler, installed}, nil
}

// loadDescription returns what is installed, or else what would be.
func loadDescription(ctx context.Context, w *workspace.Workspace, o deploy.Options) (d *deploy.Description, installed bool, err error) {
	d, _ = deploy.Load(w.Home)
	if d != nil && (o.Scheduler == "" || o.Scheduler == d.Scheduler) {
		return d, true, nil
	}
	d, err = deploy.Describe(ctx, w, o)
	if err != nil {
		return nil, false, UsageError{err}
	}
	return d, false, nil
}

func isInstalled(w *workspace.Workspace) bool {
	d, _ := deploy.Load(w.Home)
	return d != nil
}

// FromGoRun reports whether a program lies where `go run` builds or caches one.
func FromGoRun(program string) bool {
	return strings.HasPrefix(filepath.Base(filepath.Join(program, "..", "..", "..")), "go-build")
}
