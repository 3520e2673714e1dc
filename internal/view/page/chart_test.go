package page

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/timeline"
)

func TestTheLabelsOfAnAxisFitAPhone(t *testing.T) {
	// A chart is 328 px wide on a screen of 360, and a digit of its axis up to 7.7.
	const width, margin, character = 328, 16, 7.7
	from := time.Date(2026, 1, 1, 0, 29, 59, 0, time.UTC)
	for length := 3 * time.Second; length < 24*time.Hour; length += length / 20 {
		night := timeline.Timeline{From: from, To: from.Add(length), Attempts: make([]timeline.Attempt, 1)}
		ticks, taken := newChart(wording.In(text.English), night).Ticks, -float64(margin)
		for _, tick := range ticks {
			share, _ := strconv.ParseFloat(strings.TrimSuffix(tick.X, "%"), 64)
			size := character * float64(len(tick.Label))
			left := share/100*width - size*map[string]float64{"middle": 0.5, "end": 1}[tick.Anchor]
			if left < taken || left+size > width+margin {
				t.Errorf("%s: %s has no room in %v", length, tick.Label, ticks)
			}
			taken = left + size
		}
		if len(ticks) == 0 {
			t.Errorf("%s has no label", length)
		}
	}
}
