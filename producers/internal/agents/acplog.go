package agents

import (
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"

	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/transcript"
)

// acpLog writes an agent's messages to its stored output. It joins the chunks of each text first,
// because the masker would not find a secret that is split between two lines.
type acpLog struct {
	masker *redact.Masker
	file   io.Writer
	texts  [len(chunkKinds)]acpText
}

// chunkKinds are the updates that bring a text in chunks. The chunks of two texts may alternate.
var chunkKinds = [...]string{"user_message_chunk", "agent_thought_chunk", "agent_message_chunk"}

// acpText holds the chunks of one kind since the last step.
type acpText struct {
	chunks strings.Builder
	// cut is true once the chunks have passed maxReplySize.
	cut bool
	// stored masks a secret that a step has split.
	stored redact.Pieces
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
	at := slices.Index(chunkKinds[:], kind)
	if at < 0 {
		return
	}
	t := &l.texts[at]
	t.cut = t.cut || t.chunks.Len() > maxReplySize
	if !t.cut {
		t.chunks.WriteString(chunk)
	}
}

// flush writes each text so far as one chunk.
func (l *acpLog) flush() {
	for at, kind := range chunkKinds {
		l.flushText(kind, &l.texts[at])
	}
}

func (l *acpLog) flushText(kind string, t *acpText) {
	if t.chunks.Len() == 0 {
		return
	}
	joined := t.chunks.String()
	if t.cut {
		joined = cutAtLineBreak(joined)
	}
	t.chunks.Reset()
	t.cut = false
	var params struct {
		Update struct {
			Kind    string      `json:"sessionUpdate"`
			Content acpTextPart `json:"content"`
		} `json:"update"`
	}
	params.Update.Kind = kind
	params.Update.Content = acpTextPart{"text", t.stored.Mask(l.masker, joined)}
	writeNotification(l.file, acp.ClientMethodSessionUpdate, params)
}

func writeNotification[T any](to io.Writer, method string, params T) {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(notification[T]{"2.0", method, params})
}
