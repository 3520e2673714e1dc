// Package program runs a short-lived program that delivers a message, and describes its failure.
package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
)

// ExitError is the error of a program that ended by itself, with a code other than 0.
type ExitError string

func (e ExitError) Error() string { return string(e) }

// Runner runs programs.
type Runner struct {
	Clock   clock.Clock
	Timeout time.Duration
	// Masker masks the program's standard error, before that is shortened.
	Masker *redact.Masker
}

// Run returns nil if the program exits 0. Nothing that it started is left running.
func (r Runner) Run(ctx context.Context, spec proc.Spec) error {
	var stderr headBuffer
	spec.Stderr = &stderr
	result, err := proc.Run(ctx, spec, proc.Watch{Clock: r.Clock, Timeout: r.Timeout})
	switch {
	case err != nil:
		return fmt.Errorf("start the program: %w", err)
	case errors.Is(result.Ended, proc.ErrTimeout):
		return fmt.Errorf("the program was ended after %s", r.Timeout)
	case result.Ended != nil:
		return fmt.Errorf("the program was ended: %w", result.Ended)
	case result.Code == 0:
		return nil
	}
	last := text.Line(text.LastLines(r.Masker.Text(text.Decode(stderr.lines())), 1))
	return ExitError(strings.TrimSuffix(result.State+": "+text.Head(last, 200), ": "))
}

// headBuffer keeps the beginning of a stream.
type headBuffer []byte

const headBytes = 64 << 10

func (h *headBuffer) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), headBytes-len(*h))]...)
	return len(p), nil
}

// lines leaves out a line that was cut, as half a secret would not be masked.
func (h *headBuffer) lines() []byte {
	if len(*h) < headBytes {
		return *h
	}
	return (*h)[:bytes.LastIndexByte(*h, '\n')+1]
}
