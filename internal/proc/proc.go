// Package proc runs a child so that nothing which it starts outlives it.
//
// On Linux this process adopts orphans, so even a daemon is found. On macOS a
// variable in the environment marks the tree. On Windows it is a Job Object.
// If this process is killed, a later one ends what it left with [EndOrphans].
package proc

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"nightledger.example/ledger/internal/clock"
)

const (
	// grace is how long a child has to obey a polite stop.
	grace = 2 * time.Second
	// drain is how long to wait for the pipes after the tree has ended. Only a
	// process outside it, such as an ssh master, can still hold them.
	drain = 2 * time.Second
)

// Spec describes a child.
type Spec struct {
	// Argv is the program and its arguments. If it is empty, Shell is run by sh or cmd.
	Argv  []string
	Shell string
	Dir   string
	Env   []string
	// Stdin is copied to the child, and then the child's end is closed.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Peer marks a child that must outlive this process's death, to report it.
	Peer bool
	// Minded has the child's process group ended even if this process is killed outright.
	// It costs a second process. On Windows every child but a peer is ended so.
	Minded bool
	// InterruptFirst sends the child alone SIGINT before its tree is stopped, so that it can
	// print its result. It does nothing on Windows.
	InterruptFirst bool
	// AskToStop, if set, is called before any signal, and the child then has time to exit. It must not block.
	AskToStop func()
}

// Child is a running process tree.
type Child struct {
	cmd    *exec.Cmd
	tree   *tree
	exited chan struct{}
	pipes  []*os.File
	copies sync.WaitGroup

	interruptFirst bool
	askToStop      func()
}

// Start starts a child. The caller must call [Child.Wait].
func Start(spec Spec) (*Child, error) {
	cmd, err := command(spec)
	if err != nil {
		return nil, err
	}
	c := &Child{cmd: cmd, exited: make(chan struct{}), interruptFirst: spec.InterruptFirst, askToStop: spec.AskToStop}
	cmd.Dir, cmd.Env = spec.Dir, spec.Env
	// The pipes are our own, since exec's Wait would wait for whoever inherits them.
	var theirs []*os.File
	defer func() { closeAll(theirs) }()
	for i := range 3 {
		read, write, err := os.Pipe()
		if err != nil {
			closeAll(c.pipes)
			return nil, err
		}
		if i == 0 {
			read, write = write, read
		}
		c.pipes, theirs = append(c.pipes, read), append(theirs, write)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs[0], theirs[1], theirs[2]
	if c.tree, err = startTree(cmd, spec); err != nil {
		closeAll(c.pipes)
		return nil, err
	}
	go func() {
		if spec.Stdin != nil {
			_, _ = io.Copy(c.pipes[0], spec.Stdin) // A child need not read its input.
		}
		_ = c.pipes[0].Close()
	}()
	for i, w := range []io.Writer{spec.Stdout, spec.Stderr} {
		if w == nil {
			w = io.Discard
		}
		c.copies.Go(func() { copyOutput(w, c.pipes[i+1]) })
	}
	go func() {
		_ = cmd.Wait() // The state says it all.
		close(c.exited)
	}()
	return c, nil
}

// buffers spares each child two new buffers, which are half of a night's garbage.
var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func copyOutput(to io.Writer, from io.Reader) {
	buffer := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buffer)
	// The wrapper hides a file's WriteTo, which would allocate a buffer of its own.
	_, _ = io.CopyBuffer(to, struct{ io.Reader }{from}, buffer[:])
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// ErrTimeout is why a child that ran out of awake time was ended.
var ErrTimeout = errors.New("out of time")

// Watch sets the limits of a running child.
type Watch struct {
	Clock   clock.Clock
	Timeout time.Duration
	// Tick, if set, is called at each poll with the awake time so far and the sleep
	// since the last call. An error ends the child.
	Tick func(elapsed, slept time.Duration) error
}

// Result is how a child ended.
type Result struct {
	// Code is -1 for a child that was killed.
	Code int
	// State is the end in the system's words: "exit status 3", "signal: killed".
	State   string
	Elapsed time.Duration
	// Ended is nil if the child exited by itself. Otherwise it is [ErrTimeout], the
	// error of Tick, or the cause of the context's end.
	Ended error
}

// Wait waits for the child, or ends it, and then ends all that it started. When it
// returns, the output has been written.
func (c *Child) Wait(ctx context.Context, w Watch) (r Result) {
	if ctx.Value(bystanderKey{}) != nil {
		c.tree.spareOrphans()
	}
	// Deferred, so that a panic in Tick leaves nothing running.
	defer func() {
		c.finish()
		r.Code, r.State = c.cmd.ProcessState.ExitCode(), c.cmd.ProcessState.String()
		if r.Ended != nil {
			r.Code = -1
		}
	}()
	meter := clock.NewMeter(w.Clock)
	for exited := false; !exited && r.Ended == nil; {
		select {
		case <-c.exited:
			exited = true
		case <-ctx.Done():
			r.Ended = context.Cause(ctx)
		case <-w.Clock.After(min(clock.Poll, w.Timeout-r.Elapsed)):
			c.tree.observe()
		}
		slept := meter.Tick()
		r.Elapsed = meter.Elapsed()
		var err error
		if w.Tick != nil {
			err = w.Tick(r.Elapsed, slept)
		}
		if r.Elapsed >= w.Timeout {
			err = ErrTimeout
		}
		if !exited && r.Ended == nil {
			r.Ended = err
		}
	}
	return r
}

// awaitExit gives the child its grace period to exit.
func (c *Child) awaitExit() {
	select {
	case <-c.exited:
	case <-time.After(grace):
	}
}

// stop asks a running child to exit, and gives it time to.
func (c *Child) stop() {
	if c.askToStop != nil {
		c.askToStop()
		c.awaitExit()
	}
	if c.interruptFirst {
		// Windows cannot send the signal, and returns an error.
		err := c.cmd.Process.Signal(os.Interrupt)
		if err == nil {
			c.awaitExit()
		}
	}
	c.tree.interrupt()
	c.awaitExit()
}

func (c *Child) finish() {
	select {
	case <-c.exited:
	default:
		c.stop()
	}
	c.tree.kill(c.exited)
	stuck := time.AfterFunc(drain, func() { closeAll(c.pipes) })
	c.copies.Wait()
	stuck.Stop()
	closeAll(c.pipes)
}

// Run is [Start] and [Child.Wait].
func Run(ctx context.Context, spec Spec, w Watch) (Result, error) {
	child, err := Start(spec)
	if err != nil {
		return Result{}, err
	}
	return child.Wait(ctx, w), nil
}
