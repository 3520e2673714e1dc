package events

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"time"

	"nightledger.example/ledger/events/internal/transcode"
)

const hashKey = `,"hash":"`

// MarshalJSON returns the event as an export line without its hash.
func (e Event) MarshalJSON() ([]byte, error) { return e.appendJSON(nil) }

func (e Event) appendJSON(out []byte) ([]byte, error) {
	env, err := e.envelope()
	if err != nil {
		return nil, err
	}
	out = strconv.AppendInt(append(out, `{"v":`...), Version, 10)
	out = strconv.AppendUint(append(out, `,"seq":`...), e.Seq, 10)
	// The envelope's check leaves nothing to escape in these.
	out = append(append(out, `,"id":"`...), e.ID...)
	out = e.Time.AppendFormat(append(out, `","time":"`...), time.RFC3339Nano)
	out = append(append(out, `","type":"`...), env.Type...)
	out = append(append(out, `","host":"`...), e.Host...)
	out = append(append(out, `","night":"`...), e.Night...)
	out = append(append(append(out, `","run":"`...), e.Run...), '"')
	if e.Shifted {
		out = append(out, `,"shifted":true`...)
	}
	if e.Cut {
		out = append(out, `,"cut":true`...)
	}
	if out, err = transcode.ToJSON(append(out, `,"data":`...), env.Data); err != nil {
		return nil, fmt.Errorf("export event %s: %w", e.ID, err)
	}
	return append(out, '}'), nil
}

// chainHash returns a line's hash: the SHA-256, in hex, of the hash of the line above
// followed by this line's own bytes up to the "hash" key.
func chainHash(above, body []byte) []byte {
	h := sha256.New()
	h.Write(above)
	h.Write(body)
	var sum [sha256.Size]byte
	return hex.AppendEncode(nil, h.Sum(sum[:0]))
}

// Writer writes an export: a line of JSON for each event, chained by hashes.
type Writer struct {
	out        io.Writer
	line, hash []byte
}

// NewWriter returns a Writer that begins a new chain.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

// Write adds one line.
func (w *Writer) Write(e Event) error {
	line, err := e.appendJSON(w.line[:0])
	if err != nil {
		return err
	}
	line = line[:len(line)-1]
	w.hash = chainHash(w.hash, line)
	w.line = append(append(append(line, hashKey...), w.hash...), "\"}\n"...)
	_, err = w.out.Write(w.line)
	return err
}
