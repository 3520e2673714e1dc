package agents

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"github.com/coder/acp-go-sdk"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/proc"
)

func init() {
	drivers[config.KindACP] = func(agent config.Agent, settings *config.Config) Driver { return acpDriver{agent, settings} }
}

// acpDriver runs a program that speaks version 1 of the Agent Client Protocol. A run is one
// process and one prompt.
type acpDriver struct {
	agent    config.Agent
	settings *config.Config
}

func (d acpDriver) Ready() (string, error) { return find(d.agent, d.settings.Lang) }

// Capabilities claims Resume, since an agent that offers none is given a new session.
func (d acpDriver) Capabilities() Capabilities { return Capabilities{Tools: true, Resume: true} }

// acpRun is one run of an ACP agent.
type acpRun struct {
	programRun
	conn  *acp.Connection
	stdin io.Closer
	turn  *acpTurn
	// outcome may be read once done is closed.
	outcome acpOutcome
	done    chan struct{}

	// progress is the turn's latest count of messages, and progressAt the elapsed time at which it came.
	progress   int
	progressAt time.Duration
}

const (
	// acpPatience is how long an agent may be silent before its prompt. npx may have to download it first.
	acpPatience = 2 * time.Minute
	// acpLinger is how long an agent has to save its session and exit, once its input is closed.
	acpLinger = 3 * time.Second
	// acpLastAnswer is how long the conversation has to take in an answer that came just before the agent's exit.
	acpLastAnswer = 250 * time.Millisecond
)

var errBrokeProtocol = errors.New("broke the protocol")

func (d acpDriver) Run(ctx context.Context, r Request) (Result, error) {
	run := &acpRun{programRun: newProgramRun(d.agent, d.settings, r), done: make(chan struct{})}
	if err := run.start(ctx); err != nil {
		return Result{}, run.launchError(err)
	}
	return run.result(ctx), nil
}

// start runs the program to its end, beside the conversation with it.
func (c *acpRun) start(ctx context.Context) (err error) {
	r := c.request
	if c.command, err = CommandOf(c.agent, c.settings, r.Dir); err != nil {
		return err
	}
	agentInput, toAgent := io.Pipe()
	fromAgent, toConnection := io.Pipe()
	c.stdin = toAgent
	c.turn = &acpTurn{log: acpLog{masker: r.Child.Masker, file: io.Discard}, calls: map[string]*acpToolCall{}}
	c.conn = acp.NewConnection(c.serve, toAgent, fromAgent)
	c.conn.SetLogger(slog.New(slog.DiscardHandler))

	runner := r.Child
	runner.Rewrite = func(file io.Writer) io.WriteCloser {
		c.turn.log.file = file
		return &acpStream{turn: c.turn, connection: toConnection}
	}
	go func() {
		defer close(c.done)
		defer c.stdin.Close()
		c.converse(context.WithoutCancel(ctx))
	}()
	// Deferred, so that a panic in Poll leaves no goroutine.
	defer func() {
		_ = agentInput.Close()
		// The SDK may drop an answer that arrives together with the end of the stream.
		select {
		case <-c.done:
		case <-time.After(acpLastAnswer):
		}
		_ = toConnection.Close()
		<-c.done
	}()
	c.child, err = runner.Run(ctx,
		proc.Spec{Argv: c.command.Argv, Dir: r.Dir, Env: c.environ(), Stdin: agentInput, AskToStop: func() { c.cancel(context.WithoutCancel(ctx)) }},
		proc.Watch{Timeout: r.Timeout, Tick: c.tick})
	if c.child.Ended != nil {
		c.killInWSL(ctx)
	}
	return err
}

// tick ends an agent that there is no use in waiting for.
func (c *acpRun) tick(elapsed, _ time.Duration) error {
	c.request.Poll()
	state := c.turn.snapshot()
	if state.progress != c.progress {
		c.progress = state.progress
		c.progressAt = elapsed
	}
	limit, cause := c.request.Stall, errStalled
	select {
	case <-c.done:
		limit, cause = acpLinger, errLingered
	default:
		if !state.prompted {
			limit = min(limit, acpPatience)
		}
	}
	switch {
	case state.broken():
		return errBrokeProtocol
	case elapsed-c.progressAt >= limit:
		return cause
	}
	return nil
}

// cancel asks the agent to end its turn. The conversation closes the agent's input when it has.
func (c *acpRun) cancel(ctx context.Context) {
	state := c.turn.stop()
	if !state.prompted || state.over {
		_ = c.stdin.Close()
		return
	}
	// The write blocks if the agent does not read.
	go func() {
		_ = c.conn.SendNotification(ctx, acp.AgentMethodSessionCancel, acpParams{SessionID: state.session})
	}()
}
