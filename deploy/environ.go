package deploy

import (
	"context"
	"os"
	"os/exec"
	"os/user"
	"slices"
	"strings"

	"nightledger.example/ledger/deploy/internal/systemd"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/proc"
)

// Environ returns a scheduled job's environment: the scheduler's, plus what the wrapper sets.
func (d *Description) Environ() []string {
	return slices.Concat(schedulerEnviron(), d.Env, []string{"LEDGER_HOME=" + string(d.Home)})
}

// Lingers reports whether the entries fire while the user is logged out.
func (d *Description) Lingers() bool {
	if d.Scheduler != Systemd {
		return d.Scheduler == Cron
	}
	account, err := user.Current()
	return err == nil && systemd.Lingers(account.Username)
}

// Rehearsal writes this description's wrappers into a scratch home, and returns the commands
// that start the night and the verifier there. It registers no entry and saves no description,
// so the scratch verifier cannot register one as a repair.
func (d *Description) Rehearsal(ctx context.Context, scratch home.Dir) (night, verify proc.Spec, err error) {
	r := *d
	r.Home = scratch
	r.Env = slices.DeleteFunc(slices.Clone(d.Env), func(pair string) bool { return strings.HasPrefix(pair, "AGENT_CLI=") })
	r.Scheduler = Cron
	if os.PathSeparator == '\\' {
		r.Scheduler = Windows
	}
	if _, missing := exec.LookPath(r.Binary); missing == nil {
		err = r.renewCopy()
	}
	start := func(name string, args ...string) proc.Spec {
		j := job{Name: name, Args: args}
		if err == nil {
			err = r.writeJob(ctx, j, false)
		}
		return proc.Spec{Argv: append([]string{r.entry(j).Wrapper}, args...), Env: schedulerEnviron(), Peer: true}
	}
	night = start(nightJob, "run", "--scheduled")
	verify = start(verifyJob, "verify", "--scheduled")
	return night, verify, err
}
