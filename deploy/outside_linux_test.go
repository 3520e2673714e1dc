//go:build outside

package deploy_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// These tests need root and a mount namespace of their own, in which they cover the
// machine's users, crontabs and /run. They follow real schedulers through real minutes.

// user is a scratch user with a home of ledger's.
type user struct {
	*testing.T
	name, dir, home, program string
	id                       int
	messages                 chan string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func shell(t *testing.T, script string, args ...string) {
	t.Helper()
	if out, err := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (u *user) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = u.dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(u.id), Gid: uint32(u.id)}}
	cmd.Env = []string{"HOME=" + u.dir, "PATH=" + u.dir + "/my tools:/usr/bin:/bin", "LEDGER_HOME=" + u.home, fmt.Sprint("XDG_RUNTIME_DIR=/run/user/", u.id)}
	return cmd
}

// run returns what a command printed. Only the user's own shell scripts must succeed.
func (u *user) run(argv ...string) string {
	u.Helper()
	out, err := u.command(argv...).CombinedOutput()
	u.Logf("%.80v: %v\n%.1500s", argv[1:], err, out)
	if err != nil && argv[0] == "sh" {
		u.FailNow()
	}
	return string(out)
}

func (u *user) expect(got string, wanted ...string) {
	u.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			u.Fatalf("%q is not in:\n%s", want, got)
		}
	}
}

func (u *user) expectMessage(wanted ...string) {
	u.Helper()
	select {
	case message := <-u.messages:
		u.Log(message)
		u.expect(message, wanted...)
	case <-time.After(3 * time.Minute):
		u.Fatalf("no message came:\n%s", u.run("sh", "-c", `cat "$LEDGER_HOME"/deploy/*.log`))
	}
}

// runNightAndRepair installs a night for the next minute and a verifier for the one after, deletes the
// night's entry in between, and sees the scheduled verifier put it back.
func (u *user) runNightAndRepair(scheduler, remove string) {
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var message struct{ Text string }
		_ = json.NewDecoder(r.Body).Decode(&message)
		u.messages <- message.Text
	}))
	defer hook.Close()
	// A zone other than the system's, in which neither changes its clocks.
	start := time.Now().Add(75 * time.Second).In(time.FixedZone("", 5*3600+1800))
	settings := fmt.Sprintf("timezone = 'Asia/Kolkata'\n[night]\nstart = '%s'\nverify = '%s'\ndeadline = '%s'\nagents = ['mine']\n[agents.mine]\ncommand = ['my-agent']\n[[notify]]\nurl = %q",
		start.Format("15:04"), start.Add(time.Minute).Format("15:04"), start.Add(time.Hour).Format("15:04"), hook.URL)
	u.run("sh", "-ec", `mkdir -p "$LEDGER_HOME" "my tools"; printf '#!/bin/sh\necho done\n' > "my tools/my-agent"; chmod +x "my tools/my-agent"
		echo "$0" > "$LEDGER_HOME/ledger.toml"; echo '- 検索欄を付ける' > "$LEDGER_HOME/todo.md"`, settings)
	u.run(u.program, "deploy", "install", "--scheduler", scheduler)
	tested := make(chan []byte)
	go func() {
		out, _ := u.command(u.program, "deploy", "status", "--self-test").CombinedOutput()
		tested <- out
	}()
	u.expectMessage("✅", "1/1 ran")
	// It can end in the night's own second, and an edit of the crontab by hand would then undo its last step.
	u.expect(string(<-tested), "ok    register", "ok    read it back", "ok    fire", "ok    read its run", "ok    remove")
	u.run("sh", "-ec", remove)
	u.expectMessage("was not in the scheduler", "🔧")
	status := u.run(u.program, "deploy", "status")
	if strings.Count(status, " ok ") != 3 || strings.Count(status, "last fired") < 2 || strings.Count(u.run(u.program, "export"), `"type":"manifest"`) != 1 {
		u.Error("the entries are not whole again, or the repair started a night")
	}
}

func TestOutsideRealSchedulersFireANightAndTheVerifierRepairsIt(t *testing.T) {
	own, _ := os.Readlink("/proc/self/ns/mnt")
	if parent, _ := os.Readlink(fmt.Sprintf("/proc/%d/ns/mnt", os.Getppid())); own == parent || os.Getuid() != 0 {
		t.Fatal(`run this as root, with -exec "unshare --mount"`)
	}
	root, err := os.MkdirTemp("", "schedulers")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	shell(t, `chmod 755 "$1"; go build -o "$1/ledger" ../cmd/ledger; cp /etc/passwd "$1"; mount --bind "$1/passwd" /etc/passwd
		mount -t tmpfs none /run; mount -t tmpfs none /etc/cron.d; mount --bind /dev/null /etc/crontab; mkdir -p /run/systemd/system /run/user
		mount -t tmpfs -o "mode=1730,gid=$(getent group crontab | cut -d: -f3)" none /var/spool/cron/crontabs`, root)
	newUser := func(t *testing.T, name string, id int) *user {
		u := &user{T: t, name: name, id: id, dir: filepath.Join(root, name), program: filepath.Join(root, "ledger"), messages: make(chan string, 9)}
		u.home = filepath.Join(u.dir, `夜間 100% it's "$HOME"`)
		shell(t, `echo "$1:*:$2:$2::$3:/bin/sh" >> /etc/passwd; install -d -o "$2" -m 700 "$3" "/run/user/$2"`, name, fmt.Sprint(id), u.dir)
		t.Parallel()
		return u
	}
	daemon := func(t *testing.T, cmd *exec.Cmd) {
		must(t, cmd.Start())
		t.Cleanup(func() {
			_ = cmd.Process.Signal(syscall.SIGTERM)
			_ = cmd.Wait()
		})
	}
	t.Run("cron", func(t *testing.T) {
		u := newUser(t, "ledger-cron", 61001)
		const mine = "15 4 1 1 * true # mine\n"
		u.run("sh", "-ec", `printf %s "$0" | crontab -`, mine)
		// Cron goes by the date of its spool, in whole seconds, and must see the install change it.
		must(t, os.Chtimes("/var/spool/cron/crontabs", time.Time{}, time.Now().Add(-time.Hour)))
		daemon(t, exec.Command("/usr/sbin/cron", "-f"))
		u.run("sh", "-ec", `for i in $(seq 100); do [ -s /run/crond.pid ] && break; sleep 0.1; done; sleep 1`)
		u.runNightAndRepair("cron", `crontab -l | grep -v -e '-night$' | crontab -`)
		u.run(u.program, "deploy", "uninstall")
		if u.run("crontab", "-l") != mine {
			t.Error("the table is not as it was")
		}
	})
	t.Run("systemd", func(t *testing.T) {
		u := newUser(t, "ledger-systemd", 61002)
		// The manager needs a control group of its own, under either layout.
		group := filepath.Base(root)
		const hierarchies = `for h in /sys/fs/cgroup/systemd /sys/fs/cgroup/unified /sys/fs/cgroup; do [ -f $h/cgroup.procs ] || continue; `
		t.Cleanup(func() { shell(t, hierarchies+`find "$h/$1" -depth -type d -exec rmdir {} + || true; done`, group) })
		daemon(t, exec.Command("sh", "-ec", hierarchies+`mkdir -p "$h/$0"; chown -R $1 "$h/$0"; echo $$ > "$h/$0/cgroup.procs"; done
			exec setpriv --reuid=$1 --regid=$1 --clear-groups env -i HOME="$2" XDG_RUNTIME_DIR=/run/user/$1 /lib/systemd/systemd --user`, group, fmt.Sprint(u.id), u.dir))
		u.run("sh", "-ec", `for i in $(seq 100); do systemctl --user show -p Version && exit; sleep 0.2; done; exit 1`)
		const night = `cd .config/systemd/user; timer=$(echo *-night.timer); `
		u.runNightAndRepair("systemd", night+`systemctl --user disable --now $timer; rm *-night.*; systemctl --user daemon-reload`)
		u.run("sh", "-ec", night+`systemd-analyze --user --recursive-errors=no verify ./$timer; mkdir $timer.d; printf '[Timer]\nOnCalendar=12:00\n' > $timer.d/a.conf`)
		u.expect(u.run(u.program, "verify"), "a.conf sets OnCalendar", "could not be registered again")
		u.run("sh", "-ec", night+`rm $timer.d/a.conf; "$0" verify; "$0" deploy status; systemctl --user disable --now $timer`, u.program)
		u.expect(u.run(u.program, "verify"), "Someone disabled")
		u.expect(u.run(u.program, "deploy", "status"), "its timer is disabled")
		u.run(u.program, "deploy", "uninstall")
		u.expect(u.run("systemctl", "--user", "list-timers", "--all"), "0 timers")
	})
}
