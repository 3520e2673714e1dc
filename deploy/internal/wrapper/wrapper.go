// Package wrapper writes the scripts that a scheduler runs. They do not depend on ledger, so
// they can record that its binary is missing.
//
// A job's wrapper is in the home's deploy folder, and passes its arguments on. It writes these
// files beside itself:
//
//	JOB.fired  at its start: $LEDGER_NOW, or a blank. Its date shows when it fired
//	JOB.code   at its end: the exit code. It is removed at the start
//	JOB.log    all output, which moves to JOB.old.log once it is over 1 MiB. On Windows,
//	           JOB.spare.log is used while another process has it locked
package wrapper

// Spec describes a job's wrapper.
type Spec struct {
	Job  string
	Home string
	// Binary is the installed program.
	Binary string
	// Copy, if set, is a private copy to run instead. The wrapper first runs Binary with [Renew] to
	// update the copy, and falls back on Binary if there is no copy.
	Copy string
	// Traced makes the wrapper write a missing program, or an exit code above 2, to boot.log.
	Traced bool
	// Env holds NAME=value pairs, PATH among them. LEDGER_HOME is set besides.
	Env []string
}

// Renew is the command by which a binary renews the private copy.
const Renew = "internal-renew"

// codeMissing is a wrapper's exit code when it has no program to run.
const codeMissing = 9
