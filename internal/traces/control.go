package traces

import (
	"encoding/json"
	"os"

	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/text"
)

const pauseFile = "pause.json"

// ReadPause returns the latest pause. It stays on file after its end, so that its nights are never reported as missed.
func ReadPause(dir home.Dir) (pause calendar.Pause) {
	data, _ := text.ReadBytes(dir.State(pauseFile), maxStateFile)
	_ = json.Unmarshal(data, &pause) // A damaged file pauses nothing.
	return pause
}

// WritePause replaces the pause.
func WritePause(dir home.Dir, pause calendar.Pause) error {
	data, _ := json.Marshal(pause)
	return atomicfile.Write(dir.State(pauseFile), data)
}

func skipFile(dir home.Dir, run, item string) string { return dir.State("skip-" + run + "-" + item) }

// RequestSkip asks a run to end one of its items.
func RequestSkip(dir home.Dir, run, item string) error {
	return os.WriteFile(skipFile(dir, run, item), nil, 0o600)
}

// TakeSkip removes such a request, and reports whether there was one.
func TakeSkip(dir home.Dir, run, item string) bool { return os.Remove(skipFile(dir, run, item)) == nil }
