package journal

import (
	"bytes"
	"math/rand/v2"
	"os"
	"reflect"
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
