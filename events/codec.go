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
	env.Data, env.Cut = data, env.Cut || cut
	return marshal(&env)
}

// Decode reads the stored form of an event. Data that this build cannot read
// becomes [Unknown].
func Decode(stored []byte) (Event, error) {
	var env envelope
	if err := unmarshal(stored, &env); err != nil {
		return Event{}, fmt.Errorf("decode event: %w", err)
	}
	if err := env.check(); err != nil {
		return Event{}, fmt.Errorf("decode event: %w", err)
	}
	e, _ := env.event()
	return e, nil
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

// event always returns a usable event. The error says why a body of a known type
// was left Unknown.
func (e *envelope) event() (Event, error) {
	event := Event{
		ID: e.ID, Time: e.Time.Time, Host: e.Host, Night: e.Night, Run: e.Run,
		Shifted: e.Shifted, Cut: e.Cut, Data: Unknown{e.Type}, stored: e.Data,
	}
	for _, empty := range bodies {
		if empty.Type() == e.Type {
			body := reflect.New(reflect.TypeOf(empty))
			if err := unmarshal(e.Data, body.Interface()); err != nil {
				return event, err
			}
			event.Data = body.Elem().Interface().(Data)
			break
		}
	}
	return event, nil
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

func unmarshal(stored []byte, into any) error {
	// The decoder trusts declared lengths, so a few bytes could ask for gigabytes.
	if err := transcode.Check(stored); err != nil {
		return err
	}
	dec := msgpack.GetDecoder()
	defer msgpack.PutDecoder(dec)
	dec.Reset(bytes.NewReader(stored))
	dec.SetCustomStructTag("json")
	return dec.Decode(into)
}
