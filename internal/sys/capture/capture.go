// Package capture keeps a child's output in a file: decoded, masked and bounded.
package capture

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
)

// A file keeps the first headSize and the last tailSize bytes of a stream.
const (
	headSize = 2 << 20
	tailSize = 1 << 20
	// cutMargin is how much of a line is dropped where it was cut, since the masker cannot
	// recognize half of a secret. No secret is longer.
	cutMargin = 16 << 10
	// endSize is how much of the masked text stays in memory for [File.End].
	endSize = 8 << 10
)

// File is an io.Writer for one stream. It never fails: a full disk must not
// kill a child. The file is made at the first line, and the head is written as it
// comes, so that it can be read while the child runs.
type File struct {
	path   string
	masker *redact.Masker
	lines  *redact.Lines
	// open guards file and err, which it sets.
	open sync.Once
	file *os.File
	err  error

	total int64
	// partial is the head's unfinished line. Only whole lines are masked, so a
	// secret that is split across two writes is still found.
	partial []byte
	// ring is what came after the head, raw. It is masked once, at Close.
	ring []byte
	end  string
}

// New returns a File that writes to path.
func New(path string, masker *redact.Masker) *File {
	return &File{path: path, masker: masker, lines: masker.Lines()}
}

// Create makes the file ahead of its first line, for a stream that is expected to have one. It may
// be called beside [File.Write]. Close removes the file again if it stays empty.
func (f *File) Create() {
	f.open.Do(func() {
		f.err = os.MkdirAll(filepath.Dir(f.path), 0o700)
		if f.err == nil {
			f.file, f.err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		}
	})
}

func (f *File) Write(p []byte) (int, error) {
	n := len(p)
	if room := headSize - f.total; room > 0 {
		head := p[:min(int64(n), room)]
		if cut := bytes.LastIndexByte(head, '\n') + 1; cut > 0 {
			f.emit(f.mask(append(f.partial, head[:cut]...)))
			f.partial = append(f.partial[:0], head[cut:]...)
		} else {
			f.partial = append(f.partial, head...)
		}
		f.total = f.total + int64(len(head))
		p = p[len(head):]
	}
	for len(p) > 0 {
		if f.ring == nil {
			f.ring = make([]byte, tailSize)
		}
		copied := copy(f.ring[(f.total-headSize)%tailSize:], p)
		f.total = f.total + int64(copied)
		p = p[copied:]
	}
	return n, nil
}

// Close writes the rest. It returns an error if the file is incomplete.
func (f *File) Close() error {
	switch beyond := f.total - headSize; {
	case beyond <= tailSize:
		f.emit(f.mask(append(f.partial, f.ring[:max(0, beyond)]...)))
	default:
		if head := f.mask(f.partial); len(head) > cutMargin {
			f.emit(strings.ToValidUTF8(head[:len(head)-cutMargin], "") + "\n")
		}
		f.emit(fmt.Sprintf("[about %d bytes left out]\n", beyond-tailSize))
		f.emit(f.maskTail(append(f.ring[beyond%tailSize:], f.ring[:beyond%tailSize]...)))
	}
	f.partial = nil
	f.ring = nil
	f.total = 0
	if f.file == nil && f.end == "" {
		return nil
	}
	if f.file != nil {
		// An earlier run of the same attempt may have written to it.
		info, statErr := f.file.Stat()
		f.err = cmp.Or(f.err, f.file.Close())
		if statErr == nil && info.Size() == 0 {
			_ = os.Remove(f.path)
		}
	}
	return f.err
}

// maskTail masks text that begins in the middle of a line, or of a private key.
func (f *File) maskTail(raw []byte) string {
	f.lines = f.masker.Lines()
	if at := bytes.Index(raw[:cutMargin], []byte("PRIVATE KEY-----")); at >= 0 && !bytes.Contains(raw[:at], []byte("-----BEGIN")) {
		raw = raw[at:]
	}
	if at := bytes.IndexByte(raw[:cutMargin], '\n'); at >= 0 {
		return f.mask(raw[at+1:])
	}
	masked := f.mask(raw)
	return strings.ToValidUTF8(masked[min(cutMargin, len(masked)):], "")
}

// mask decodes each line by itself, as one stream may mix UTF-8 and CP932.
func (f *File) mask(raw []byte) string {
	var out strings.Builder
	for line := range bytes.Lines(raw) {
		// A progress bar redraws its line after a carriage return.
		for piece := range strings.SplitSeq(strings.TrimRight(text.Decode(line), "\r\n"), "\r") {
			out.WriteString(f.lines.Mask(piece))
			out.WriteByte('\n')
		}
	}
	return out.String()
}

func (f *File) emit(masked string) {
	if masked == "" {
		return
	}
	f.end += masked[max(0, len(masked)-endSize):]
	f.end = f.end[max(0, len(f.end)-endSize):]
	f.Create()
	if f.err == nil {
		_, f.err = f.file.WriteString(masked)
	}
}

// End returns the last few kilobytes, masked. Call it after Close.
func (f *File) End() string { return strings.ToValidUTF8(f.end, "") }
