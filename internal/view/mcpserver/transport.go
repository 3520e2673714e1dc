package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// longestRequest is in bytes.
	longestRequest = 1 << 20
	// lastCallsTime is how long the calls that are open at the input's end have for their results.
	lastCallsTime = 20 * time.Second
)

// transport carries one message on each line. The SDK's own ends the session at the first line that it
// cannot read; this one answers that line with an error, and goes on.
type transport struct {
	messages chan jsonrpc.Message
	closed   chan struct{}
	close    func()
	// calls counts the requests that open holds by their IDs, which have no response yet.
	calls sync.WaitGroup
	open  sync.Map

	writing sync.Mutex
	out     io.Writer
	// describe returns the text that is sent for an error.
	describe func(error) string
}

// newTransport calls ended when in has no more.
func newTransport(in io.Reader, out io.Writer, ended func(), describe func(error) string) *transport {
	t := &transport{messages: make(chan jsonrpc.Message), closed: make(chan struct{}), out: out, describe: describe}
	t.close = sync.OnceFunc(func() { close(t.closed) })
	go func() {
		t.readLines(bufio.NewReaderSize(in, longestRequest))
		ended()
		time.AfterFunc(lastCallsTime, t.close)
		t.calls.Wait()
		t.close()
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
			t.expectResponse(message)
			select {
			case t.messages <- message:
			case <-t.closed:
				return
			}
		}
	}
}

func (t *transport) expectResponse(message jsonrpc.Message) {
	// A subscription gets its response only when the session ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		_, again := t.open.LoadOrStore(request.ID, true)
		if !again {
			t.calls.Add(1)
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
	// The SDK would answer under another id, or not at all.
	if request, ok := message.(*jsonrpc.Request); ok && head.ID != nil && head.ID[0] != '"' && string(head.ID) != fmt.Sprint(request.ID.Raw()) {
		t.refuse(head.ID, jsonrpc.CodeInvalidRequest, `the "id" cannot be used; send a string, or a whole number under 2^53`)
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
	if response, ok := message.(*jsonrpc.Response); ok {
		_, expected := t.open.LoadAndDelete(response.ID)
		if expected {
			defer t.calls.Done()
		}
		if response.Error != nil {
			// Some of the SDK's errors have no code.
			sent := jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest}
			if coded, ok := errors.AsType[*jsonrpc.Error](response.Error); ok {
				sent = *coded
			}
			sent.Message = t.describe(response.Error)
			message = &jsonrpc.Response{ID: response.ID, Error: &sent}
		}
	}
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
