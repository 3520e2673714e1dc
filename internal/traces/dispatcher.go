package traces

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/regularfile"
	"nightledger.example/ledger/internal/text"
)

// Dispatcher names the lock of the process that runs scheduled tasks.
const Dispatcher = "dispatch"

// Tick records the latest dispatch. Most dispatches find nothing due, and record nothing else.
type Tick struct {
	Time time.Time `json:"time"`
	// AsleepMS is the machine's sleep since its boot, so that a later sleep is not mistaken
	// for a dispatcher that has stopped.
	AsleepMS int64 `json:"asleep_ms,omitempty"`
	// Nothing is due before Quiet, as long as the schedule and the settings hash to Seal. Both
	// fields only save the next dispatch some work.
	Quiet time.Time `json:"quiet,omitzero"`
	Seal  string    `json:"seal,omitempty"`
}

func tickFile(dir home.Dir, shifted bool) string {
	if shifted {
		return dir.State("tick-shifted.json")
	}
	return dir.State("tick.json")
}

// ReadTick returns the latest tick, or a zero one.
func ReadTick(dir home.Dir, shifted bool) (tick Tick) {
	readStateFile(tickFile(dir, shifted), &tick)
	return tick
}

// WriteTick replaces the latest tick.
func WriteTick(dir home.Dir, shifted bool, tick Tick) { writeStateFile(tickFile(dir, shifted), tick) }

// Holder describes the process that has a lock.
type Holder struct {
	PID int `json:"pid"`
	// Overdue is when it counts as hung, unless it has made progress by then.
	Overdue time.Time `json:"overdue,omitzero"`
	// MaxHold is how long another should wait for it, in awake time.
	MaxHold time.Duration `json:"patience,omitempty"`
	Token   string        `json:"token,omitempty"`
	Shifted bool          `json:"shifted,omitempty"`
}

// Hung reports whether the holder is overdue. It is false if only one of the holder and the caller
// runs on a shifted clock.
func (h Holder) Hung(now time.Time, shifted bool) bool {
	return h.PID > 0 && h.Shifted == shifted && !h.Overdue.IsZero() && now.After(h.Overdue)
}

// Describe records the holder of the named lock. The record is valid only while the lock is held.
func Describe(dir home.Dir, name string, holder Holder) {
	writeStateFile(dir.State(name+".json"), holder)
}

// HolderOf returns what [Describe] last recorded.
func HolderOf(dir home.Dir, name string) (holder Holder) {
	readStateFile(dir.State(name+".json"), &holder)
	return holder
}

// writeStateFile writes a small JSON file. It is called often, so it neither syncs nor replaces
// atomically, and a torn file reads as empty. Padding keeps the size the same, so a reader
// never sees the end of the old content after the new.
func writeStateFile(path string, value any) {
	const size = 256
	data, _ := json.Marshal(value)
	for len(data) < size {
		data = append(data, ' ')
	}
	_ = os.Mkdir(filepath.Dir(path), 0o700)
	_ = regularfile.Overwrite(path, data)
}

func readStateFile(path string, into any) {
	data, _ := text.ReadBytes(path, maxStateFile)
	_ = json.Unmarshal(data, into)
}
