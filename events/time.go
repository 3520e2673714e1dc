package events

import (
	"time"

	"github.com/vmihailenco/msgpack/v5"
)

// Time is an instant inside an event. It is stored as RFC 3339 text and so keeps
// its offset: a deadline reads "07:30" on whichever machine replays the night.
type Time struct{ time.Time }

// At returns t as a Time, to the microsecond.
func At(t time.Time) Time { return Time{t.Truncate(time.Microsecond)} }

// EncodeMsgpack implements [msgpack.CustomEncoder].
func (t Time) EncodeMsgpack(enc *msgpack.Encoder) error {
	text, err := t.MarshalText()
	if err != nil {
		return err
	}
	return enc.EncodeString(string(text))
}

// DecodeMsgpack implements [msgpack.CustomDecoder].
func (t *Time) DecodeMsgpack(dec *msgpack.Decoder) error {
	text, err := dec.DecodeString()
	if err != nil || text == "" {
		return err
	}
	return t.UnmarshalText([]byte(text))
}
