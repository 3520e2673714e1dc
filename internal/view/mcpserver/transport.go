package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// longestRequest is in bytes.
const longestRequest = 1 << 20

// transport carries one message on each line. The SDK's own ends the session at the first line that it
// cannot read; this one answers that line with an error, and goes on.
type transport struct {
	messages chan jsonrpc.Message
	closed   chan struct{}
	close    func()

	writing sync.Mutex
	out     io.Writer
}

// newTransport calls ended when in has no more.
func newTransport(in io.Reader, out io.Writer, ended func()) *transport {
	t := &transport{messages: make(chan jsonrpc.Message), closed: make(chan struct{}), out: out}
	t.close = sync.OnceFunc(func() { close(t.closed) })
	go func() {
		defer ended()
		defer t.close()
		t.readLines(bufio.NewReaderSize(in, longestRequest))
	}()
	return t
}

func (t *transport) readLines(in *bufio.Reader) {
	for {
		line, cut, err := in.ReadLine()
		if err != nil {
			return
		}
		if cut {
			t.refuse(nil, jsonrpc.CodeInvalidRequest, "the request is over the limit of 1 MiB")
			for cut {
				_, cut, _ = in.ReadLine()
			}
			continue
		}
		if message := t.decode(bytes.Clone(line)); message != nil {
			select {
			case t.messages <- message:
			case <-t.closed:
				return
			}
		}
	}
}

// decode returns nil for a line that is blank, or that it has answered with an error.
func (t *transport) decode(line []byte) jsonrpc.Message {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	if len(line) == 0 {
		return nil
	}
	if !json.Valid(line) {
		t.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON; send one JSON-RPC message on each line")
		return nil
	}
	var head struct{ ID, Result, Error json.RawMessage }
	_ = json.Unmarshal(line, &head)
	message, err := jsonrpc.DecodeMessage(line)
	// The SDK takes anything with an id and no method for a response.
	if _, isRequest := message.(*jsonrpc.Request); err != nil || !isRequest && head.Result == nil && head.Error == nil {
		t.refuse(head.ID, jsonrpc.CodeInvalidRequest, `this is not a request; send one object with "jsonrpc": "2.0", an "id" and a "method"`)
		return nil
	}
	return message
}

// refuse sends an error. An empty id is sent as null, which the SDK's own response would leave out.
func (t *transport) refuse(id json.RawMessage, code int64, message string) {
	if len(id) > 0 && !bytes.ContainsAny(id[:1], `"-0123456789`) {
		id = nil
	}
	line, _ := json.Marshal(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: message}})
	_ = t.writeLine(line)
}

func (t *transport) writeLine(line []byte) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	_, err := t.out.Write(append(line, '\n'))
	return err
}

func (t *transport) Connect(context.Context) (mcp.Connection, error) { return t, nil }

func (t *transport) SessionID() string { return "" }

func (t *transport) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-t.messages:
		return message, nil
	case <-t.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *transport) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return t.writeLine(line)
}

func (t *transport) Close() error {
	t.close()
	return nil
}
