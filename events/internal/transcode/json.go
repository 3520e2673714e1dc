package transcode

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/vmihailenco/msgpack/v5"
)

// ToJSON appends the JSON form of a msgpack value to out.
func ToJSON(out, in []byte) ([]byte, error) {
	if err := Check(in); err != nil {
		return nil, err
	}
	out, _ = limits{text: math.MaxInt, elements: math.MaxInt}.write(out, in)
	return out, nil
}

// limits are the most bytes of a text and the most elements of a list or of a
// map that write keeps.
type limits struct {
	text, elements int
	// most, if not 0, is the size past which write gives up and returns what it has.
	most int
}

// write appends one value, which has passed Check, and returns what follows it.
func (l limits) write(out, in []byte) (json, rest []byte) {
	t, in, _ := next(in)
	switch t.kind {
	case boolean:
		return strconv.AppendBool(out, t.bits == 1), in
	case signed:
		return strconv.AppendInt(out, int64(t.bits), 10), in
	case unsigned:
		return strconv.AppendUint(out, t.bits, 10), in
	case float:
		return appendFloat(out, math.Float64frombits(t.bits)), in
	case text:
		return appendString(out, shorten(t.text, l.text)), in
	case list, object:
		return l.writeElements(out, in, t)
	default:
		return append(out, "null"...), in
	}
}

func (l limits) writeElements(out, in []byte, head token) (json, rest []byte) {
	brackets := "[]"
	if head.kind == object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i := range int(head.bits) {
		if i == l.elements {
			l.most = 0 // The elements that are left out must be read to their end.
		}
		kept := len(out)
		if i > 0 {
			out = append(out, ',')
		}
		if head.kind == object {
			out, in = l.write(out, in)
			out = append(out, ':')
		}
		out, in = l.write(out, in)
		if i >= l.elements {
			out = out[:kept]
		}
		if l.most > 0 && len(out) > l.most {
			return out, nil
		}
	}
	return append(out, brackets[1]), in
}

func appendFloat(out []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return append(out, "null"...)
	case size == 0:
		return append(out, '0')
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(out, f, 'e', -1, 64)
	}
	return strconv.AppendFloat(out, f, 'f', -1, 64)
}

// appendString appends s as a JSON string. Besides what JSON asks for, it escapes
// what a terminal would obey and what some tools take for the end of a line.
func appendString(out, s []byte) []byte {
	out = append(out, '"')
	for len(s) > 0 {
		plain := 0
		for plain < len(s) && s[plain] >= ' ' && s[plain] < 0x7f && s[plain] != '"' && s[plain] != '\\' {
			plain++
		}
		out = append(out, s[:plain]...)
		s = s[plain:]
		if len(s) == 0 {
			break
		}
		r, size := utf8.DecodeRune(s)
		s = s[size:]
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r < 0xa0 || r == '\u2028' || r == '\u2029':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}

// FromJSON returns the msgpack form of a JSON value.
func FromJSON(in []byte) ([]byte, error) {
	dec := json.NewDecoder(bytes.NewReader(in))
	dec.UseNumber()
	var out bytes.Buffer
	err := pack(&out, dec, 0)
	return out.Bytes(), err
}

func pack(out *bytes.Buffer, dec *json.Decoder, depth int) error {
	t, err := dec.Token()
	if err != nil {
		return err
	}
	enc := msgpack.NewEncoder(out)
	switch t := t.(type) {
	case json.Number:
		return packNumber(enc, t)
	case json.Delim:
		// One level is left for the envelope.
		if depth == maxDepth-1 {
			return errDeep
		}
		var body bytes.Buffer
		n := 0
		for ; dec.More(); n++ {
			if err := pack(&body, dec, depth+1); err != nil {
				return err
			}
		}
		if _, err := dec.Token(); err != nil {
			return err
		}
		if t == '{' {
			err = enc.EncodeMapLen(n / 2)
		} else {
			err = enc.EncodeArrayLen(n)
		}
		out.Write(body.Bytes())
		return err
	default:
		return enc.Encode(t)
	}
}

func packNumber(enc *msgpack.Encoder, number json.Number) error {
	if n, err := number.Int64(); err == nil {
		return enc.EncodeInt(n)
	}
	if n, err := strconv.ParseUint(number.String(), 10, 64); err == nil {
		return enc.EncodeUint(n)
	}
	f, err := number.Float64()
	if err != nil {
		return fmt.Errorf("the number %.40s is out of range", number)
	}
	return enc.EncodeFloat64(f)
}
