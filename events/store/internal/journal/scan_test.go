package journal

import (
	"bytes"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"
)

func TestScanFindsWhatReadDoes(t *testing.T) {
	dir, key := Dir(t.TempDir()), Key{"desk", "2026-01-01"}
	dice := rand.New(rand.NewPCG(1, 2))
	for round := range 30 {
		var data []byte
		for len(data) < 3*scanBuffer {
			size := dice.IntN(2000)
			if dice.IntN(200) == 0 {
				size = scanBuffer + dice.IntN(scanBuffer)
			}
			frame := Encode(Event, append(bytes.Repeat([]byte{byte(dice.IntN(256))}, size), magic...))
			switch dice.IntN(30) {
			case 0:
				frame = frame[:dice.IntN(len(frame))]
			case 1:
				frame[dice.IntN(len(frame))] ^= 1
			}
			data = append(data, frame...)
		}
		if err := os.WriteFile(dir.Path(key), data, 0o600); err != nil {
			t.Fatal(err)
		}
		offset := int64(dice.IntN(2) * dice.IntN(scanBuffer))
		want, _ := dir.Read(key, offset)
		var frames []Frame
		damage, err := dir.Scan(key, offset, func(frame Frame) {
			frame.Payload = bytes.Clone(frame.Payload)
			frames = append(frames, frame)
		})
		if err != nil || len(frames) == 0 || !reflect.DeepEqual(Contents{frames, damage}, want) {
			t.Fatalf("round %d: %d frames and damage %v, want %d and %v (%v)", round, len(frames), damage, len(want.Frames), want.Damage, err)
		}
	}
}

func TestFramesAroundLongDamageAreRead(t *testing.T) {
	dir, key := Dir(t.TempDir()), Key{"desk", "2026-01-01"}
	frame := Encode(Event, []byte("intact"))
	// Some of these lengths put the second frame's magic across two reads.
	lengths := []int{maxWholeRead}
	for i := range 60 {
		lengths = append(lengths, scanBuffer-i, 2*scanBuffer-i)
	}
	for _, length := range lengths {
		data := slices.Concat(frame, make([]byte, length), frame, bytes.Repeat([]byte("x"), 2*scanBuffer))
		if err := os.WriteFile(dir.Path(key), data, 0o600); err != nil {
			t.Fatal(err)
		}
		want := Parse(data, 0)
		if got, err := dir.Read(key, 0); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%d bytes: Read gave %v, want %v (%v)", length, got, want, err)
		}
		frames := 0
		damage, err := dir.Scan(key, 0, func(Frame) { frames++ })
		if err != nil || frames != 2 || !slices.Equal(damage, want.Damage) {
			t.Fatalf("%d bytes: Scan gave %d frames and %v, want %v (%v)", length, frames, damage, want.Damage, err)
		}
	}
}
