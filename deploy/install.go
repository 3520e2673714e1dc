package deploy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"nightledger.example/ledger/deploy/internal/wrapper"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/sys/regularfile"
	"nightledger.example/ledger/internal/traces"
)

// RenewCommand is the hidden command that a wrapper runs to call [Renew].
const RenewCommand = wrapper.Renew

// lockDeploy takes the deploy lock, so a repair cannot restore what an uninstall is removing.
func lockDeploy(ctx context.Context, dir home.Dir) *traces.Lock {
	lock, _ := traces.Acquire(ctx, dir, "deploy", time.Minute) // An unwritable home gives a clear error later.
	return lock
}

// Install registers the entries. A disabled entry stays disabled unless enable is set.
func (d *Description) Install(ctx context.Context, enable bool) (err error) {
	if _, err := d.Render(); err != nil {
		return err
	}
	defer lockDeploy(ctx, d.Home).Release()
	old, _ := Load(d.Home)
	standings := make([]events.Standing, len(d.Jobs))
	for i, j := range d.Jobs {
		found, _ := d.entryState(ctx, j) // An entry that cannot be read is registered again.
		standings[i] = found.Standing
	}
	if err := d.renewCopy(); err != nil {
		return err
	}
	for i, j := range d.Jobs {
		register := standings[i] != events.StandingOK && (standings[i] != events.StandingDisabled || enable)
		// A disabled entry is not registered again, so it keeps its form.
		if !register && standings[i] == events.StandingDisabled && old != nil && old.Scheduler == d.Scheduler && old.job(j.Name) != nil {
			d.Jobs[i].Form = old.job(j.Name).Form
		}
		if err = d.writeJob(ctx, d.Jobs[i], register); err != nil {
			break
		}
	}
	if err == nil {
		err = d.save()
	}
	// Undo a failed install: entries without a description would never be repaired or removed.
	if err != nil {
		_ = d.remove(ctx, old)
		if old == nil {
			_ = os.Remove(d.copyPath())
		}
		return err
	}
	if old != nil {
		return old.remove(ctx, d)
	}
	return nil
}

// entryState returns the state of a job's entry, ignoring its wrapper and its history.
func (d *Description) entryState(ctx context.Context, j job) (events.Entry, error) {
	return d.scheduler().Inspect(ctx, d.entry(j), time.Time{}, time.Time{})
}

// writeJob writes a job's wrapper, and also registers its entry if register is set.
func (d *Description) writeJob(ctx context.Context, j job, register bool) error {
	e := d.entry(j)
	script, err := d.script(j)
	if err != nil {
		return err
	}
	for _, path := range d.wrapperPaths(j.Name) {
		// A script under an older name is kept current: launchd runs it until the next login
		// if the agent was running when it was registered again.
		if _, absent := os.Stat(path); absent != nil && path != e.Wrapper {
			continue
		}
		if err := atomicfile.Write(path, script); err != nil {
			return err
		}
		if err := os.Chmod(path, 0o700); err != nil {
			return err
		}
	}
	if !register {
		return nil
	}
	return d.scheduler().Install(ctx, e)
}

// remove removes the entries that are not in kept, which may be nil.
func (d *Description) remove(ctx context.Context, kept *Description) (err error) {
	for _, j := range d.Jobs {
		shared := kept != nil && kept.job(j.Name) != nil
		if !shared || kept.Scheduler != d.Scheduler {
			if failed := d.scheduler().Remove(ctx, d.name(j.Name)); err == nil {
				err = failed
			}
		}
		if !shared {
			for _, path := range d.wrapperPaths(j.Name) {
				_ = os.Remove(path)
			}
		}
	}
	return err
}

// Uninstall removes every entry that this home could have in the description's scheduler,
// whether or not the description names it. The wrappers' logs stay.
func (d *Description) Uninstall(ctx context.Context) error {
	defer lockDeploy(ctx, d.Home).Release()
	all := *d
	for _, name := range slices.DeleteFunc(jobNames(), func(name string) bool { return d.job(name) != nil }) {
		all.Jobs = append(slices.Clip(all.Jobs), job{Name: name})
	}
	installed, _ := Load(d.Home)
	kept := installed
	// Remove the description first, so no repair restores an entry if a later step fails.
	if installed == nil || installed.Scheduler == d.Scheduler {
		kept = nil
		if err := os.Remove(d.Home.State(descriptionFile)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		_ = os.Remove(d.copyPath()) // Windows cannot remove it while it runs.
	}
	return all.remove(ctx, kept)
}

func needsRepair(e events.Entry) bool {
	return e.Standing == events.StandingMissing || e.Standing == events.StandingDrifted
}

// Repair restores the entries that are missing or have drifted, and returns a repair for each.
// It records the result in each element of entries.
func Repair(ctx context.Context, dir home.Dir, entries []events.Entry) (repairs []events.Repair) {
	if !slices.ContainsFunc(entries, needsRepair) {
		return nil
	}
	defer lockDeploy(ctx, dir).Release()
	d, _ := Load(dir)
	for i, e := range entries {
		if d == nil || d.Form > form || !needsRepair(e) || d.job(e.Job) == nil {
			continue
		}
		if err := d.repair(ctx, d.job(e.Job)); err != nil {
			entries[i].Unrepaired = err.Error()
		} else {
			entries[i].Repaired = true
			repairs = append(repairs, events.Repair{Remedy: events.RemedyEntry, Subject: e.Name})
		}
	}
	return repairs
}

// repair rewrites a job's wrapper and checks the result. It registers the entry again, in
// the current form, only if that is broken too, which spares what the user has set on it.
func (d *Description) repair(ctx context.Context, j *job) error {
	found, err := d.entryState(ctx, *j)
	if err != nil {
		return err
	}
	var saveErr error
	if needsRepair(found) && j.Form < form {
		j.Form = form
		d.Form = form
		saveErr = d.save() // The entry is registered even on a full disk.
	}
	if err := errors.Join(saveErr, d.writeJob(ctx, *j, needsRepair(found))); err != nil {
		return err
	}
	found, err = d.entryState(ctx, *j)
	if err == nil && needsRepair(found) {
		return fmt.Errorf("it is still %s: %s", found.Standing, found.Detail)
	}
	return err
}

// Renew updates the verifier's private copy, if this process is the installed program. So only a
// build that can start is ever copied.
func Renew(dir home.Dir) error {
	d, err := Load(dir)
	if running, _ := os.Executable(); d == nil || !SameFile(running, d.Binary) {
		return err
	}
	return d.renewCopy()
}

func (d *Description) renewCopy() error {
	program, err := os.ReadFile(d.Binary)
	if err != nil {
		return fmt.Errorf("copy the program for the verifier: %w; make it readable", err)
	}
	path := d.copyPath()
	if !regularfile.Holds(path, program) {
		// Windows lets a running program be renamed, though not replaced.
		if err = atomicfile.Write(path+".new", program); err == nil {
			_ = os.Rename(path, path+".old")
			err = atomicfile.Rename(path+".new", path)
		}
	}
	_ = os.Remove(path + ".old")
	if err != nil {
		return home.Unwritable(fmt.Errorf("copy the program for the verifier: %w", err))
	}
	return os.Chmod(path, 0o700)
}
