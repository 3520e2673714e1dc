package agents

import (
	"bytes"
	"encoding/json"
	"io"
	"strconv"

	"github.com/coder/acp-go-sdk"
)

// maxACPLine is the SDK's limit.
const maxACPLine = 10 << 20

// acpMessage is a line of JSON-RPC.
type acpMessage struct {
	Version string            `json:"jsonrpc"`
	ID      json.RawMessage   `json:"id"`
	Method  string            `json:"method"`
	Params  json.RawMessage   `json:"params"`
	Result  json.RawMessage   `json:"result"`
	Error   *acp.RequestError `json:"error"`
}

func (m acpMessage) hasID() bool { return m.ID != nil && string(m.ID) != "null" }

// isAnswer is also true for an error without an ID, which says that a message could not be read.
func (m acpMessage) isAnswer() bool {
	return m.Method == "" && (m.hasID() && m.Result != nil || m.Error != nil && (m.hasID() || m.Version != ""))
}

// acpStream takes an agent's standard output. It gives every line to the turn, and only requests
// and answers to the SDK, which ignores noise and disconnects after a burst of notifications.
type acpStream struct {
	turn       *acpTurn
	connection io.Writer
	line       []byte
	// overlong is true until the end of a line that passed maxACPLine.
	overlong bool
}

func (s *acpStream) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if !s.overlong && len(s.line)+len(piece) >= maxACPLine {
			s.overlong = true
			s.line = nil
			s.turn.tookOverlongLine()
		}
		if !s.overlong {
			s.line = append(s.line, piece...)
		}
		if piece[len(piece)-1] == '\n' {
			s.endLine()
		}
	}
	return len(p), nil
}

func (s *acpStream) endLine() {
	line := bytes.TrimSpace(bytes.TrimPrefix(s.line, []byte("\ufeff")))
	s.line = s.line[:0]
	s.overlong = false
	if len(line) == 0 {
		return
	}
	var message acpMessage
	if err := json.Unmarshal(line, &message); err != nil || message.Method == "" && !message.isAnswer() {
		s.turn.tookNoise(line)
		return
	}
	if message.isAnswer() {
		s.passAnswer(message, line)
		return
	}
	s.turn.took(message, line)
	if message.hasID() {
		_, _ = s.connection.Write(append(line, '\n'))
	}
}

// passAnswer gives the SDK the answer to the open request, under that request's ID.
func (s *acpStream) passAnswer(message acpMessage, line []byte) {
	id := s.turn.tookAnswer(message, line)
	if id != 0 {
		message.ID = []byte(strconv.Itoa(id))
		encoder := json.NewEncoder(s.connection)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(message)
	}
}

// Close ends the output. Half of a message is the sign of a death, and not noise.
func (s *acpStream) Close() error {
	if json.Valid(s.line) || !bytes.HasPrefix(s.line, []byte("{")) {
		s.endLine()
	}
	s.turn.close()
	return nil
}
