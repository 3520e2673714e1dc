// Package child runs a child process and keeps its output, masked, in the night's output folder.
package child

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/sys/capture"
	"nightledger.example/ledger/internal/text"
)

// Runner runs the children of one attempt or step.
type Runner struct {
	// Output is the path of the output files, without the stream's name.
	Output string
	Masker *redact.Masker
	Clock  clock.Clock
	Lang   text.Lang
	// Watchdog is [proc.Spec.Minded].
	Watchdog bool
	// OnSleep is called after each sleep of the machine, and OnOutputLost if output could not be written.
	OnSleep      func(time.Duration)
	OnOutputLost func(error)
	// Rewrite, if set, returns a writer that takes a child's stdout, and passes to file what is to be kept of it.
	Rewrite func(file io.Writer) io.WriteCloser
}

// Ended is a child that has ended, with the masked end of each of its streams.
type Ended struct {
	proc.Result
	Stdout, Stderr string
}

// Run runs a child. Its streams also go to the writers in spec, if it has any.
func (r Runner) Run(ctx context.Context, spec proc.Spec, watch proc.Watch) (Ended, error) {
	stdout := capture.New(r.Output+".stdout", r.Masker)
	stderr := capture.New(r.Output+".stderr", r.Masker)
	var kept io.Writer = stdout
	flush := func() error { return nil }
	if r.Rewrite != nil {
		rewriter := r.Rewrite(stdout)
		kept, flush = rewriter, rewriter.Close
	}
	// This also runs after a panic, since Windows cannot delete a file that is open.
	closeFiles := sync.OnceFunc(func() {
		_ = flush()
		r.close(stdout, stderr)
	})
	defer closeFiles()
	outCopy := newRecoveringWriter(kept, spec.Stdout)
	errCopy := newRecoveringWriter(stderr, spec.Stderr)
	spec.Stdout, spec.Stderr = outCopy, errCopy
	spec.Minded = r.Watchdog
	tick := watch.Tick
	watch.Clock = r.Clock
	watch.Tick = func(elapsed, slept time.Duration) error {
		if slept > 0 {
			r.OnSleep(slept)
		}
		if tick == nil {
			return nil
		}
		return tick(elapsed, slept)
	}
	var result proc.Result
	started, err := proc.Start(spec)
	if err == nil {
		// Making a file is slow, and the child is still loading.
		stdout.Create()
		result = started.Wait(ctx, watch)
	} else {
		err = cmp.Or(CheckWorkdir(r.Lang, spec.Dir), err)
	}
	if panicked := errors.Join(outCopy.panicked, errCopy.panicked); panicked != nil {
		panic(panicked)
	}
	closeFiles()
	return Ended{Result: result, Stdout: stdout.End(), Stderr: stderr.End()}, err
}

// Keep writes a text where a child's stream, "stdout" or "stderr", would be.
func (r Runner) Keep(stream, content string) {
	file := capture.New(r.Output+"."+stream, r.Masker)
	_, _ = io.WriteString(file, content+"\n")
	r.close(file)
}

func (r Runner) close(files ...*capture.File) {
	var err error
	for _, file := range files {
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		r.OnOutputLost(err)
	}
}

// recoveringWriter carries a panic out of the goroutine that copies a child's output, where it
// would end the whole process, to the attempt that it belongs to.
type recoveringWriter struct {
	to       io.Writer
	panicked error
}

func newRecoveringWriter(file, other io.Writer) *recoveringWriter {
	if other == nil {
		return &recoveringWriter{to: file}
	}
	return &recoveringWriter{to: io.MultiWriter(file, other)}
}

func (w *recoveringWriter) Write(p []byte) (n int, err error) {
	defer func() {
		if value := recover(); value != nil {
			w.to = io.Discard
			w.panicked = fmt.Errorf("%v", value)
			n, err = len(p), nil
		}
	}()
	return w.to.Write(p)
}

// WorkdirError says that a working folder is gone.
type WorkdirError string

func (e WorkdirError) Error() string { return string(e) }

// CheckWorkdir returns a [WorkdirError] if dir is no folder. The system's own error for a
// start in such a folder names the program instead.
func CheckWorkdir(lang text.Lang, dir string) error {
	if dir == "" {
		return nil
	}
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && !info.IsDir() {
		return WorkdirError(lang.F("the working folder %s is gone; restore it, or correct the workdir",
			"作業フォルダ %s がありません。元に戻すか、workdir を直してください", dir))
	}
	return nil
}

// TimedOut says that a child was ended after a timeout.
func TimedOut(lang text.Lang, timeout time.Duration) string {
	return lang.F("ended after %s", "%sで打ち切りました", lang.Duration(timeout))
}

// Explain puts how a child ended after its last output. A long detail is cut at its start.
func Explain(output, state string) string {
	if output == "" {
		return state
	}
	return output + " (" + state + ")"
}
