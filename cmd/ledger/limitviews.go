package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
)

// views returns a projector's pass that runs writers of the limits' views. Every pass rewrites the views
// in full.
func views(writers ...func(context.Context, *workspace.Workspace) error) func(context.Context, *workspace.Workspace, bool) error {
	return func(ctx context.Context, w *workspace.Workspace, _ bool) error {
		return writeLocked(ctx, w, "limits", time.Second, writers...)
	}
}

// writeLocked holds a lock, which keeps an older reading from being written over a newer one.
func writeLocked(ctx context.Context, w *workspace.Workspace, name string, wait time.Duration, writers ...func(context.Context, *workspace.Workspace) error) error {
	lock, err := traces.Acquire(ctx, w.Home, name, wait)
	defer lock.Release()
	for _, write := range writers {
		if err == nil {
			err = write(ctx, w)
		}
	}
	if err != nil {
		return fmt.Errorf("write the view: %w; try again, free some space, or make the home writable", err)
	}
	return nil
}

// refreshViews rewrites the views after a command that may have changed the limits. It ignores errors,
// because nothing is decided from a view.
func refreshViews(ctx context.Context, w *workspace.Workspace) {
	_ = views(writeCooldownViews, writeBudgetView)(ctx, w, false)
}

// writeCooldownViews leaves a file for each agent that cools down, and for no other.
func writeCooldownViews(ctx context.Context, w *workspace.Workspace) (err error) {
	var current []string
	for _, cooldown := range w.Cooling(ctx) {
		path := w.Home.CooldownView(cooldown.Agent)
		current = append(current, path)
		err = errors.Join(err, writeView(path, cooldown))
	}
	entries, _ := os.ReadDir(string(w.Home))
	for _, entry := range entries {
		if path := filepath.Join(string(w.Home), entry.Name()); w.Home.IsCooldownView(path) && !slices.Contains(current, path) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

func writeBudgetView(ctx context.Context, w *workspace.Workspace) error {
	return writeView(w.Home.BudgetView(), w.Today(ctx))
}

func writeView(path string, value any) error {
	var view bytes.Buffer
	if err := writeJSON(&view, value); err != nil {
		return err
	}
	return atomicfile.Write(path, view.Bytes())
}
