package agents

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/proc"
)

// cliDriver runs a program that takes its prompt on standard input.
type cliDriver struct {
	agent    config.Agent
	settings *config.Config
}

func (d cliDriver) Ready() (string, error) { return find(d.agent, d.settings.Lang) }

func (d cliDriver) Capabilities() Capabilities {
	return Capabilities{Tools: true, ReportsCost: d.agent.Kind == config.KindClaude, Resume: clis[d.agent.Kind] != nil}
}

// cliRun is one run of a program.
type cliRun struct {
	programRun
	output ParsedOutput
}

func (d cliDriver) Run(ctx context.Context, r Request) (Result, error) {
	run := &cliRun{programRun: newProgramRun(d.agent, d.settings, r)}
	err := run.start(ctx)
	if err != nil {
		return Result{}, run.launchError(err)
	}
	return run.result(ctx), nil
}

// linger is how long an agent may stay alive after it has given its result.
const linger = 10 * time.Second

// Why the driver ends a program before its timeout.
var (
	errStalled      = errors.New("stalled")
	errLingered     = errors.New("lingered")
	errLostAutoMode = errors.New("lost the permission mode auto")
)

// start runs the program to its end, and parses its output.
func (c *cliRun) start(ctx context.Context) (err error) {
	r := c.request
	if c.command, err = commandIn(c.agent, c.settings, r.Dir, cmp.Or(r.Session, &Session{}).ID); err != nil {
		return err
	}
	if NeedsPolicy(c.agent) {
		policy := filepath.Join(r.Scratch, r.Attempt+".policy.toml")
		defer os.Remove(policy)
		if err := c.addPolicy(policy); err != nil {
			return err
		}
	}
	if c.agent.Kind == config.KindGemini {
		r.Child.Rewrite = func(file io.Writer) io.WriteCloser { return &geminiLog{masker: r.Child.Masker, file: file} }
	}
	watch := outputWatch{run: c}
	c.child, err = r.Child.Run(ctx, proc.Spec{
		Argv: c.command.Argv, Dir: r.Dir, Env: c.environ(), Stdin: strings.NewReader(r.Prompt), Stdout: &watch.reader,
		// Claude Code reports its cost on SIGINT, and not on SIGTERM.
		InterruptFirst: c.agent.Kind == config.KindClaude,
	}, proc.Watch{Timeout: r.Timeout, Tick: watch.tick})
	// It had given its result, and only its time to linger ran out.
	if errors.Is(c.child.Ended, proc.ErrTimeout) && watch.pulse.Lingering {
		c.child.Ended = errLingered
	}
	c.output = watch.reader.Parsed()
	if c.child.Ended != nil {
		if !c.output.Held {
			c.output = watch.beforeStop.WithUsageOf(c.output)
		}
		c.killInWSL(ctx)
	}
	return err
}

// outputWatch ends a program whose output shows that there is no use in waiting for it.
type outputWatch struct {
	run    *cliRun
	reader Reader
	// pulse is the output's latest state, and changedAt the elapsed time at which it came.
	pulse     Pulse
	changedAt time.Duration
	// beforeStop is the output as of the last tick, which comes just before any stop.
	beforeStop ParsedOutput
}

func (w *outputWatch) tick(elapsed, _ time.Duration) error {
	r := w.run.request
	r.Poll()
	if pulse := w.reader.Pulse(); pulse != w.pulse {
		w.pulse = pulse
		w.changedAt = elapsed
	}
	w.beforeStop = w.reader.Snapshot()
	switch silent := elapsed - w.changedAt; {
	case w.run.command.LostAutoMode(w.beforeStop) && !w.beforeStop.Concluded():
		return errLostAutoMode
	case w.pulse.Lingering && silent >= min(linger, r.Stall):
		return errLingered
	case w.pulse.Streams && silent >= r.Stall:
		return errStalled
	}
	return nil
}

// addPolicy writes Gemini CLI's policy file, and adds the arguments that load it.
func (c *cliRun) addPolicy(policy string) error {
	_ = os.Mkdir(c.request.Scratch, 0o700)
	_ = os.Remove(policy)
	// O_EXCL refuses a link that an earlier run left and that could not be removed.
	file, err := os.OpenFile(policy, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(GeminiPolicy)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	path := c.paths.ToAgent(policy)
	// Gemini CLI splits the value at commas, and a .cmd shim cannot be given a "%".
	if relative, err := filepath.Rel(c.request.Dir, policy); err == nil && strings.ContainsAny(path, ",%") {
		path = filepath.ToSlash(relative)
	}
	c.command.Argv = append(c.command.Argv, PolicyArgs(c.agent, path)...)
	return nil
}
