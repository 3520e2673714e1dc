package delegate

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/attempt"
)

// AttachInput attaches what was piped in beside the prompt. Call it after [Request.Read].
//
// An agent's shell may pass on a pipe that nobody writes to or closes. So it waits at most
// maxIdle for each piece of input, and then returns with ended false. Empty input attaches nothing.
func (r *Request) AttachInput(input io.Reader, maxIdle time.Duration) (ended bool, err error) {
	raw, ended, err := readUntilIdle(io.LimitReader(input, int64(r.room)+1), maxIdle)
	if err != nil {
		return false, fmt.Errorf("read standard input: %w; add --no-stdin to ignore it", err)
	}
	if len(raw) > r.room {
		return false, errors.New("standard input and the prompt are over the limit of 8 MiB; pipe a part of it")
	}
	content := text.DecodeFile(raw)
	if strings.Contains(content, "\x00") {
		return false, errors.New("standard input is not text; convert it, or add --no-stdin to ignore it")
	}
	if strings.TrimSpace(content) != "" {
		r.files = append(r.files, attempt.File{Path: "-", Text: content})
		r.room -= len(raw)
	}
	return ended, nil
}

// readUntilIdle reads to the end, or until one read takes longer than maxIdle. That read
// is abandoned, since no portable call cancels it.
func readUntilIdle(input io.Reader, maxIdle time.Duration) (raw []byte, ended bool, err error) {
	type result struct {
		n   int
		err error
	}
	buffer := make([]byte, 64<<10)
	results := make(chan result, 1)
	for {
		go func() {
			n, err := input.Read(buffer)
			results <- result{n, err}
		}()
		select {
		case <-time.After(maxIdle):
			return raw, false, nil
		case read := <-results:
			raw = append(raw, buffer[:read.n]...)
			if errors.Is(read.err, io.EOF) {
				return raw, true, nil
			}
			if read.err != nil {
				return nil, false, read.err
			}
		}
	}
}
