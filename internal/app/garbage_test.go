package app

import "testing"

func TestTheHeapGrowsFreelyOnlyWhileItIsSmall(t *testing.T) {
	for live, want := range map[int64]int{0: 250, 1 << 20: 250, 5 << 20: 100, 8 << 20: 25, 1 << 30: 25} {
		if got := gcPercent(live); got != want {
			t.Errorf("a live heap of %d bytes gets %d%%, want %d%%", live, got, want)
		}
	}
}
