package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
)

// A result goes into a model's context, so each part of it has a limit.
const (
	// partBytes is the most of a list or a text that one call returns, apart from its last entry.
	partBytes = 16 << 10
	// These are in characters.
	longestField = 500
	longestLine  = 2000
	longestError = 2000
	// mostNotes bounds a list that has no further parts, such as the warnings.
	mostNotes = 15
)

// clip masks a text, and then shortens it.
func (c call) clip(s string, characters int) string {
	return text.Head(text.Plain(c.w.Masker.Text(s)), characters)
}

func (c call) field(s string) string { return c.clip(s, longestField) }

// sentence is [call.field] for ledger's own words around texts that were masked when they were recorded. It
// masks only keys and known values, since `secret: "TITLE"` would otherwise look like a labelled secret.
func (c call) sentence(s string) string {
	for _, key := range c.w.Masker.Keys(s) {
		s = strings.ReplaceAll(s, key, redact.Mask)
	}
	return text.Head(text.Plain(s), longestField)
}

// clipError masks and shortens an error's text. The SDK's own errors repeat the input.
func (s *server) clipError(err error) string {
	return call{w: s.workspace.Reloaded()}.clip(err.Error(), longestError)
}

// clipToolErrors applies [server.clipError] to a tool's failure.
func (s *server) clipToolErrors(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if failed, ok := result.(*mcp.CallToolResult); ok && err == nil && failed.GetError() != nil {
			failed.Content = []mcp.Content{&mcp.TextContent{Text: s.clipError(failed.GetError())}}
		}
		return result, err
	}
}

// notes prepares the first of some texts.
func (c call) notes(all []string, prepare func(string) string) (notes []string) {
	for _, note := range all[:min(len(all), mostNotes)] {
		notes = append(notes, prepare(note))
	}
	if more := len(all) - len(notes); more > 0 {
		notes = append(notes, c.w.Config.Lang.F("… and %d more", "…ほか%d件", more))
	}
	return notes
}

// From is the input of a tool whose result comes in parts.
type From struct {
	Offset uint32 `json:"offset,omitempty" jsonschema:"the next_offset of the previous result, to get the next part"`
}

// Rest is the end of such a result.
type Rest struct {
	NextOffset uint32 `json:"next_offset,omitempty" jsonschema:"set if there is more; call again with it as offset"`
}

// partOf returns the part of a list that starts at an offset.
func partOf[T any](all []T, from From) (part []T, rest Rest) {
	part = []T{}
	size := 0
	for _, entry := range all[min(len(all), int(from.Offset)):] {
		if size >= partBytes {
			return part, Rest{from.Offset + uint32(len(part))}
		}
		encoded, _ := json.Marshal(entry)
		size += len(encoded)
		part = append(part, entry)
	}
	return part, Rest{}
}

// textPart keeps the part of a text that starts at a line. Its Write fails once there is more than fits.
type textPart struct {
	call
	from  From
	rest  Rest
	kept  bytes.Buffer
	lines uint32
	// unended is the start of a line whose end has not been written yet.
	unended []byte
}

var errPartFull = errors.New("the part is full")

func (p *textPart) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		if p.kept.Len() >= partBytes {
			p.rest.NextOffset = p.lines
			return 0, errPartFull
		}
		p.unended = append(p.unended, line...)
		whole, ended := bytes.CutSuffix(p.unended, []byte("\n"))
		if !ended {
			break
		}
		if p.lines >= p.from.Offset {
			p.kept.WriteString(p.clip(string(whole), longestLine) + "\n")
		}
		p.lines++
		p.unended = p.unended[:0]
	}
	return len(data), nil
}
