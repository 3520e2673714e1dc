package agents

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/coder/acp-go-sdk"

	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/transcript"
)

// acpLog writes an agent's messages to its stored output. It joins the chunks of a text first,
// because the masker would not find a secret that is split between two lines.
type acpLog struct {
	masker *redact.Masker
	file   io.Writer
	// kind is the update whose chunks are in text, and cut is true once they have passed maxReplySize.
	kind string
	text strings.Builder
	cut  bool
}

// notification is a line that ledger adds to the stored output.
type notification[T any] struct {
	Version string `json:"jsonrpc"`
	Method  string `json:"method"`
	Params  T      `json:"params"`
}

// addLine adds a step that ends the text so far.
func (l *acpLog) addLine(line []byte) {
	l.flush()
	l.addAside(line)
}

// addAside adds a notification that may come between two chunks of one text.
func (l *acpLog) addAside(line []byte) {
	_, _ = io.WriteString(l.file, string(line)+"\n")
}

// addRefusal records ledger's own answer to a permission request.
func (l *acpLog) addRefusal(refusal transcript.Refusal) {
	l.flush()
	writeNotification(l.file, transcript.RefusalMethod, refusal)
}

func (l *acpLog) addChunk(kind, chunk string) {
	if kind != l.kind {
		l.flush()
	}
	l.kind = kind
	l.cut = l.cut || l.text.Len() > maxReplySize
	if !l.cut {
		l.text.WriteString(chunk)
	}
}

// flush writes the text so far as one chunk.
func (l *acpLog) flush() {
	if l.text.Len() == 0 {
		return
	}
	joined := l.text.String()
	if l.cut {
		joined = cutAtLineBreak(joined)
	}
	l.text.Reset()
	l.cut = false
	var params struct {
		Update struct {
			Kind    string      `json:"sessionUpdate"`
			Content acpTextPart `json:"content"`
		} `json:"update"`
	}
	params.Update.Kind = l.kind
	params.Update.Content = acpTextPart{"text", l.masker.Text(joined)}
	writeNotification(l.file, acp.ClientMethodSessionUpdate, params)
}

func writeNotification[T any](to io.Writer, method string, params T) {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(notification[T]{"2.0", method, params})
}
