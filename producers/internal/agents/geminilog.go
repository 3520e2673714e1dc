package agents

import (
	"bytes"
	"encoding/json"
	"io"

	"nightledger.example/ledger/internal/redact"
)

// geminiLog passes Gemini CLI's output on to be stored. Its reply comes in pieces, one a line,
// so the masker alone would not find a secret that spans two.
type geminiLog struct {
	masker *redact.Masker
	file   io.Writer
	line   []byte
	reply  redact.Pieces
}

func (l *geminiLog) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		l.line = append(l.line, piece...)
		if piece[len(piece)-1] == '\n' || len(l.line) > maxLineSize {
			l.flush()
		}
	}
	return len(p), nil
}

func (l *geminiLog) Close() error {
	l.flush()
	return nil
}

func (l *geminiLog) flush() {
	line := l.line
	l.line = l.line[:0]
	var e geminiEvent
	if decode(line, &e) && e.Type == "message" && e.Role == "assistant" {
		if masked := l.reply.Mask(l.masker, e.Content); masked != e.Content {
			var fields map[string]any
			decode(line, &fields)
			fields["content"] = masked
			line, _ = json.Marshal(fields)
			line = append(line, '\n')
		}
	}
	_, _ = l.file.Write(line)
}
