package events

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	"github.com/vmihailenco/msgpack/v5"

	"nightledger.example/ledger/events/internal/transcode"
)

// MaxSize is the most bytes that an event's data may take, as msgpack or as JSON.
const MaxSize = 256 << 10

// envelope is an event as it is stored.
type envelope struct {
	V       int                `json:"v"`
	ID      string             `json:"id"`
	Time    Time               `json:"time"`
	Type    Type               `json:"type"`
	Host    string             `json:"host"`
	Night   string             `json:"night"`
	Run     string             `json:"run"`
	Shifted bool               `json:"shifted,omitempty"`
	Cut     bool               `json:"cut,omitempty"`
	Data    msgpack.RawMessage `json:"data"`
}

// Encode returns the stored form of an event. Data over [MaxSize] has its longest
// texts and lists shortened until it fits, and the event is marked as cut.
func Encode(e Event) ([]byte, error) {
	env, err := e.envelope()
	if err != nil {
		return nil, err
	}
	data, cut, err := transcode.Fit(env.Data, MaxSize)
	if err != nil {
		return nil, fmt.Errorf("encode %s event: %w", env.Type, err)
	}
	env.Data = data
	env.Cut = env.Cut || cut
	return marshal(&env)
}

// Decode reads the stored form of an event. Data that this build cannot read
// becomes [Unknown].
func Decode(stored []byte) (Event, error) {
	e, err := DecodeEnvelope(stored)
	if err == nil {
		_ = e.decodeBody()
	}
	return e, err
}

// DecodeEnvelope is [Decode] for a reader that only sorts events or passes them on.
// It leaves all data [Unknown], and is several times as fast.
func DecodeEnvelope(stored []byte) (Event, error) {
	var env envelope
	err := transcode.Fields(stored, func(name []byte, value transcode.Value) bool {
		switch string(name) {
		case "v":
			env.V = value.Int()
		case "id":
			env.ID = value.Text()
		case "time":
			_ = env.Time.UnmarshalText([]byte(value.Text())) // env.check reports a missing time.
		case "type":
			env.Type = Type(value.Text())
		case "host":
			env.Host = value.Text()
		case "night":
			env.Night = value.Text()
		case "run":
			env.Run = value.Text()
		case "shifted":
			env.Shifted = value.Bool()
		case "cut":
			env.Cut = value.Bool()
		case "data":
			env.Data = msgpack.RawMessage(value)
		}
		return true
	})
	if err == nil {
		err = env.check()
	}
	if err == nil && !transcode.Value(env.Data).IsMap() {
		err = errors.New(`"data" is not a map`)
	}
	if err != nil {
		return Event{}, fmt.Errorf("decode event: %w", err)
	}
	return env.event(), nil
}

func (e Event) envelope() (envelope, error) {
	if e.Data == nil {
		return envelope{}, errors.New("encode event: it has no data")
	}
	env := envelope{
		V: Version, ID: e.ID, Time: Time{e.Time}, Type: e.Data.Type(), Host: e.Host,
		Night: e.Night, Run: e.Run, Shifted: e.Shifted, Cut: e.Cut, Data: e.stored,
	}
	err := env.check()
	if err == nil && env.Data == nil {
		env.Data, err = marshal(e.Data)
	}
	if err != nil {
		return envelope{}, fmt.Errorf("encode %s event: %w", env.Type, err)
	}
	return env, nil
}

func (e *envelope) event() Event {
	return Event{
		ID: e.ID, Time: e.Time.Time, Host: e.Host, Night: e.Night, Run: e.Run,
		Shifted: e.Shifted, Cut: e.Cut, Data: Unknown{e.Type}, stored: e.Data,
	}
}

// decodeBody reads data of a known type. The stored bytes must have been checked already: the decoder
// trusts declared lengths, and would allocate them.
func (e *Event) decodeBody() error {
	for _, empty := range bodies {
		if empty.Type() != e.Data.Type() {
			continue
		}
		dec := msgpack.GetDecoder()
		defer msgpack.PutDecoder(dec)
		dec.Reset(bytes.NewReader(e.stored))
		dec.SetCustomStructTag("json")
		body := reflect.New(reflect.TypeOf(empty))
		if err := dec.Decode(body.Interface()); err != nil {
			return err
		}
		e.Data = body.Elem().Interface().(Data)
		break
	}
	return nil
}

// The json tags name the fields in both formats.
func marshal(value any) ([]byte, error) {
	var buf bytes.Buffer
	enc := msgpack.GetEncoder()
	defer msgpack.PutEncoder(enc)
	enc.Reset(&buf)
	enc.SetCustomStructTag("json")
	enc.UseCompactInts(true)
	err := enc.Encode(value)
	return buf.Bytes(), err
}
