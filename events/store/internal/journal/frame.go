// Package journal is the first copy of the log: one append-only file for each
// host and night, shared by all processes. docs/events.md gives the format.
package journal

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
)

// Kind is what a frame holds.
type Kind byte

// The kinds of frame.
const (
	// Event is an event as it was first written.
	Event Kind = 'E'
	// Restored is an event that was copied back from the stream: the ID of the
	// event that it follows, and then the event.
	Restored Kind = 'R'
	// Settled names a damaged span, as "start end", that has been accounted for.
	Settled Kind = 'S'
)

// 0xC1 occurs in neither UTF-8 nor msgpack's type codes. Inside a payload it is
// written as C1 00, so the magic never occurs there and a reader can always find
// the next frame, whatever came before it.
var (
	magic   = []byte{0xC1, 'N', 'L'}
	escaped = []byte{0xC1, 0x00}
	table   = crc32.MakeTable(crc32.Castagnoli)
)

// The header is the magic, the kind, and in hex the payload's length, its checksum, and a checksum of the
// header itself. Without the last, a flipped bit in the length would look like a write that was cut short.
const (
	lengthAt   = 4
	sumAt      = lengthAt + 6
	headSumAt  = sumAt + 8
	headerSize = headSumAt + 8
)

// Span is a range of bytes in a journal file.
type Span struct{ Start, End int64 }

// Frame is an intact record.
type Frame struct {
	Span
	Kind    Kind
	Sum     uint32
	Payload []byte
}

// Encode returns the bytes of a frame.
func Encode(kind Kind, payload []byte) []byte {
	payload = bytes.ReplaceAll(payload, escaped[:1], escaped)
	out := append(make([]byte, 0, headerSize+len(payload)), magic...)
	out = fmt.Appendf(out, "%c%06x%08x", kind, len(payload), crc32.Checksum(payload, table))
	out = fmt.Appendf(out, "%08x", crc32.Checksum(out, table))
	return append(out, payload...)
}

// Contents is what a stretch of a journal file holds.
type Contents struct {
	Frames []Frame
	// Damage is what is neither a frame nor the beginning of one. A frame that is merely short was never
	// acknowledged, and is skipped.
	Damage []Span
}

// Parse reads data, which begins at offset in its file.
func Parse(data []byte, offset int64) Contents {
	var c Contents
	if n := bytes.Count(data, magic); n > 0 {
		c.Frames = make([]Frame, 0, min(n, len(data)/headerSize))
	}
	c.Damage = parse(data, offset, func(frame Frame) { c.Frames = append(c.Frames, frame) })
	return c
}

// parse calls visit with each frame in data, and returns the damage.
func parse(data []byte, offset int64, visit func(Frame)) (damage []Span) {
	for len(data) > 0 {
		size := len(data)
		if next := bytes.Index(data[1:], magic); next >= 0 {
			size = next + 1
		}
		piece := data[:size]
		data = data[size:]
		if frame, ok := decode(piece, offset); ok {
			visit(frame)
			piece = piece[frame.End-offset:]
			offset = frame.End
		}
		end := offset + int64(len(piece))
		if len(piece) > 0 && !short(piece) {
			damage = append(damage, Span{offset, end})
		}
		offset = end
	}
	return damage
}

func header(piece []byte) (length int, sum uint32, ok bool) {
	if len(piece) < headerSize || !bytes.HasPrefix(piece, magic) {
		return 0, 0, false
	}
	// The three numbers, each as four bytes. The length has only three.
	var numbers [12]byte
	if _, err := hex.Decode(numbers[1:], piece[lengthAt:headerSize]); err != nil {
		return 0, 0, false
	}
	be := binary.BigEndian
	return int(be.Uint32(numbers[:])), be.Uint32(numbers[4:]), be.Uint32(numbers[8:]) == crc32.Checksum(piece[:headSumAt], table)
}

func decode(piece []byte, offset int64) (Frame, bool) {
	length, sum, ok := header(piece)
	if !ok || len(piece) < headerSize+length {
		return Frame{}, false
	}
	payload := piece[headerSize : headerSize+length]
	if crc32.Checksum(payload, table) != sum {
		return Frame{}, false
	}
	if bytes.IndexByte(payload, escaped[0]) >= 0 {
		payload = bytes.ReplaceAll(payload, escaped, escaped[:1])
	}
	return Frame{Span{offset, offset + int64(headerSize+length)}, Kind(piece[len(magic)]), sum, payload}, true
}

// short reports whether piece is the beginning of a frame, and no more.
func short(piece []byte) bool {
	if len(piece) < headerSize {
		return bytes.HasPrefix(piece, magic) || bytes.HasPrefix(magic, piece)
	}
	length, _, ok := header(piece)
	return ok && len(piece) < headerSize+length
}
