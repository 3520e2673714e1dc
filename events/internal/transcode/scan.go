// Package transcode turns msgpack into JSON and back without going through a
// struct, so that field order and unknown fields are kept. It covers the values
// that both formats have: null, booleans, numbers, text, lists and maps.
package transcode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

const maxDepth = 32

var (
	errShort    = errors.New("the data ends early")
	errTrailing = errors.New("the data has bytes after its end")
	errDeep     = fmt.Errorf("the data is nested more than %d deep", maxDepth)
)

type kind int

const (
	null kind = iota
	boolean
	signed
	unsigned
	float
	text
	list
	object
)

// token is one msgpack value, or the head of a list or a map.
type token struct {
	kind kind
	bits uint64 // the value, or the number of elements
	text []byte
}

// next reads a token without allocating. Every export line passes through here.
func next(in []byte) (token, []byte, error) {
	if len(in) == 0 {
		return token{}, nil, errShort
	}
	code, in := in[0], in[1:]
	var t token
	width := 0
	switch {
	case msgpcode.IsFixedNum(code):
		t = token{kind: signed, bits: uint64(int8(code))}
	case msgpcode.IsFixedString(code):
		t = token{kind: text, bits: uint64(code & msgpcode.FixedStrMask)}
	case msgpcode.IsFixedMap(code):
		t = token{kind: object, bits: uint64(code & msgpcode.FixedMapMask)}
	case msgpcode.IsFixedArray(code):
		t = token{kind: list, bits: uint64(code & msgpcode.FixedArrayMask)}
	case code == msgpcode.Nil:
	case code == msgpcode.False, code == msgpcode.True:
		t = token{kind: boolean, bits: uint64(code - msgpcode.False)}
	case code == msgpcode.Float, code == msgpcode.Double:
		t.kind, width = float, 4<<(code-msgpcode.Float)
	case code >= msgpcode.Uint8 && code <= msgpcode.Uint64:
		t.kind, width = unsigned, 1<<(code-msgpcode.Uint8)
	case code >= msgpcode.Int8 && code <= msgpcode.Int64:
		t.kind, width = signed, 1<<(code-msgpcode.Int8)
	case code >= msgpcode.Str8 && code <= msgpcode.Str32:
		t.kind, width = text, 1<<(code-msgpcode.Str8)
	case code == msgpcode.Array16, code == msgpcode.Array32:
		t.kind, width = list, 2<<(code-msgpcode.Array16)
	case code == msgpcode.Map16, code == msgpcode.Map32:
		t.kind, width = object, 2<<(code-msgpcode.Map16)
	default:
		return token{}, nil, fmt.Errorf("msgpack code %#x has no JSON form", code)
	}
	if len(in) < width {
		return token{}, nil, errShort
	}
	if width > 0 {
		t.bits = widen(t.kind, in[:width])
		in = in[width:]
	}
	if t.kind == text {
		if uint64(len(in)) < t.bits {
			return token{}, nil, errShort
		}
		t.text = in[:t.bits]
		in = in[t.bits:]
	}
	return t, in, nil
}

// widen returns a big-endian number of any width as its 64-bit form.
func widen(k kind, raw []byte) uint64 {
	var full [8]byte
	copy(full[8-len(raw):], raw)
	bits := binary.BigEndian.Uint64(full[:])
	switch {
	case k == signed:
		spare := 64 - 8*len(raw)
		return uint64(int64(bits<<spare) >> spare)
	case k == float && len(raw) == 4:
		return math.Float64bits(float64(math.Float32frombits(uint32(bits))))
	}
	return bits
}

// Check reports whether in is exactly one value that [ToJSON] can write.
func Check(in []byte) error {
	rest, err := skip(in, 0)
	if err == nil && len(rest) > 0 {
		return errTrailing
	}
	return err
}

// shortText splits off a text of under 32 bytes, which most keys and values are. The
// compiler inlines it, and cannot inline [next].
func shortText(in []byte) (text, rest []byte, ok bool) {
	if len(in) == 0 || in[0]&^msgpcode.FixedStrMask != msgpcode.FixedStrLow {
		return nil, nil, false
	}
	end := 1 + int(in[0]&msgpcode.FixedStrMask)
	if end > len(in) {
		return nil, nil, false
	}
	return in[1:end], in[end:], true
}

func skip(in []byte, depth int) ([]byte, error) {
	if _, rest, ok := shortText(in); ok {
		return rest, nil
	}
	t, in, err := next(in)
	if err != nil || t.kind < list {
		return in, err
	}
	if depth == maxDepth {
		return nil, errDeep
	}
	for range t.bits {
		if t.kind == object {
			if _, in, err = key(in); err != nil {
				return nil, err
			}
		}
		if in, err = skip(in, depth+1); err != nil {
			return nil, err
		}
	}
	return in, nil
}

func key(in []byte) (name, rest []byte, err error) {
	if name, rest, ok := shortText(in); ok {
		return name, rest, nil
	}
	t, rest, err := next(in)
	if err == nil && t.kind != text {
		err = errors.New("a map has a key that is not text")
	}
	return t.text, rest, err
}

// Value is one whole msgpack value.
type Value []byte

// Text, Int and Bool return the value, or their zero if it is of another kind.
func (v Value) Text() string { t, _, _ := next(v); return string(t.text) }
func (v Value) Bool() bool   { t, _, _ := next(v); return t.kind == boolean && t.bits == 1 }
func (v Value) Int() int {
	if t, _, _ := next(v); t.kind == signed || t.kind == unsigned {
		return int(t.bits)
	}
	return 0
}

// IsMap reports whether the value is a map.
func (v Value) IsMap() bool { t, _, _ := next(v); return t.kind == object }

// Fields calls fn with each field of a map until it returns false. If it never
// does, the error is that of [Check].
func Fields(in []byte, fn func(name []byte, value Value) bool) error {
	head, in, err := next(in)
	if err != nil || head.kind != object {
		return errors.New("the data is not a map")
	}
	for range head.bits {
		name, value, err := key(in)
		if err != nil {
			return err
		}
		if in, err = skip(value, 1); err != nil {
			return err
		}
		if more := fn(name, value[:len(value)-len(in)]); !more {
			return nil
		}
	}
	if len(in) > 0 {
		return errTrailing
	}
	return nil
}

// Field returns the text under name in a map, or "" if there is none.
func Field(in []byte, name string) string { return string(FieldBytes(in, name)) }

// FieldBytes is [Field] without a copy.
func FieldBytes(in []byte, name string) []byte {
	head, in, err := next(in)
	if err != nil || head.kind != object {
		return nil
	}
	for range head.bits {
		found, value, err := key(in)
		if err != nil {
			return nil
		}
		if string(found) == name {
			if t, _, _ := next(value); len(t.text) > 0 {
				return t.text
			}
		}
		if in, err = skip(value, 1); err != nil {
			return nil
		}
	}
	return nil
}
