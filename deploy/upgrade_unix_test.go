//go:build !windows

package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/workspace"
)

// schedulerTool stands in for systemctl and launchctl. Every entry is loaded and running, and
// the night's is disabled while $HOME/disabled exists.
const schedulerTool = `#!/bin/sh
printf 'ActiveState=active\n\tstate = running\n'
[ -f "$HOME/disabled" ] && case "$*" in
*night.timer*) echo UnitFileState=disabled ;;
print-disabled*) read name < "$HOME/disabled"; echo "\"$name\" => disabled" ;;
esac
exit 0
`

// firstForm is a home with the entries that the first release installed.
type firstForm struct {
	*testing.T
	user string
	w    *workspace.Workspace
}

func newFirstForm(t *testing.T, scheduler string) firstForm {
	f := firstForm{T: t, user: t.TempDir()}
	t.Setenv("HOME", f.user)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("XDG_DATA_HOME", "")
	t.Setenv("PATH", f.user+":"+os.Getenv("PATH"))
	dir := home.Dir(filepath.Join(f.user, "home"))
	archive, err := txtar.ParseFile("testdata/form1-" + scheduler + ".txtar")
	f.must(err)
	fill := strings.NewReplacer("$USER_HOME", f.user, "$NAME", (&Description{Home: dir}).name(""))
	for _, file := range archive.Files {
		f.write(fill.Replace(file.Name), fill.Replace(string(file.Data)))
	}
	f.write("systemctl", schedulerTool)
	f.write("launchctl", schedulerTool)
	f.write("home/ledger.toml", `timezone = "UTC"`)
	// The installed program is now this one.
	self, err := os.Executable()
	f.must(err)
	f.must(os.Symlink(self, filepath.Join(f.user, "ledger")))
	f.w = workspace.Open(dir, clock.System{})
	t.Cleanup(func() { f.w.Close() })
	return f
}

func (f firstForm) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f firstForm) write(name, content string) {
	path := filepath.Join(f.user, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o700))
	f.must(os.WriteFile(path, []byte(content), 0o600))
	if strings.HasPrefix(content, "#!") {
		f.must(os.Chmod(path, 0o700))
	}
}

func (f firstForm) installed() *Description {
	d, err := Load(f.w.Home)
	f.must(err)
	return d
}

func (f firstForm) install() {
	d, err := Describe(f.Context(), f.w, Options{})
	f.must(err)
	f.must(d.Install(f.Context(), false))
}

// expect checks the night's standing, and that every other entry is in order.
func (f firstForm) expect(night events.Standing, outdated bool) []events.Entry {
	f.Helper()
	d := f.installed()
	entries := d.Inspect(f.Context(), f.w, f.w.Config.Nights().Started(f.w.Now())).Entries
	if len(entries) != 3 || entries[0].Standing != night || entries[1].Standing != events.StandingOK || entries[2].Standing != events.StandingOK || d.Outdated() != outdated {
		f.Fatalf("outdated: %v; entries: %+v", d.Outdated(), entries)
	}
	return entries
}

func TestEntriesOfTheFirstReleaseSurviveAnUpgrade(t *testing.T) {
	for scheduler, c := range map[string]struct{ file, added string }{
		Systemd: {".config/systemd/user/*-night.service", "OOMPolicy=continue"},
		Launchd: {"Library/LaunchAgents/*-night.plist", "Interactive"},
	} {
		nightEntry := func(f firstForm) (path, text string) {
			paths, _ := filepath.Glob(filepath.Join(f.user, c.file))
			stored, err := os.ReadFile(paths[0])
			f.must(err)
			return paths[0], string(stored)
		}
		expectCurrentForm := func(f firstForm) {
			f.Helper()
			if _, text := nightEntry(f); !strings.Contains(text, c.added) {
				f.Errorf("the entry is:\n%s", text)
			}
		}
		t.Run(scheduler+"/install", func(t *testing.T) {
			f := newFirstForm(t, scheduler)
			f.must(Renew(f.w.Home))
			f.expect(events.StandingOK, true)
			f.install()
			f.expect(events.StandingOK, false)
			expectCurrentForm(f)
			// A running agent stays loaded in the first form, so its script must stay current.
			d := f.installed()
			want, _ := d.script(d.Jobs[0])
			if got, _ := os.ReadFile(f.w.Home.Deploy("night.sh")); string(got) != string(want) {
				t.Errorf("night.sh is:\n%s", got)
			}
			path, text := nightEntry(f)
			f.must(os.WriteFile(path, []byte(strings.Replace(text, c.added, "", 1)), 0o600))
			f.expect(events.StandingDrifted, false)
		})
		t.Run(scheduler+"/repair", func(t *testing.T) {
			f := newFirstForm(t, scheduler)
			path, _ := nightEntry(f)
			f.must(os.Remove(path))
			Repair(t.Context(), f.w.Home, f.expect(events.StandingMissing, true))
			f.expect(events.StandingOK, true)
			expectCurrentForm(f)
		})
		t.Run(scheduler+"/disabled", func(t *testing.T) {
			f := newFirstForm(t, scheduler)
			f.write("disabled", f.installed().name(nightJob)+"\n")
			f.install()
			f.expect(events.StandingDisabled, true)
			f.must(os.Remove(filepath.Join(f.user, "disabled")))
			f.expect(events.StandingOK, true)
		})
	}
}

func TestSystemdAcceptsTheUnits(t *testing.T) {
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Skip("it needs systemd-analyze")
	}
	f := newFirstForm(t, Systemd)
	f.install()
	units, _ := filepath.Glob(filepath.Join(f.user, ".config/systemd/user/*"))
	// It prints a key or a value that it does not know, and may still exit 0.
	out, err := exec.CommandContext(t.Context(), "systemd-analyze", append([]string{"verify"}, units...)...).CombinedOutput()
	if err != nil || len(units) != 6 || strings.Contains(string(out), "nightledger-") {
		t.Errorf("%d units: %v\n%s", len(units), err, out)
	}
}
