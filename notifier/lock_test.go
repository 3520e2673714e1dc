package notifier

import (
	"testing"
	"time"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/workspace"
)

func TestASlowSenderIsNotTakenForFrozen(t *testing.T) {
	t.Parallel()
	w := workspace.Open(home.Dir(t.TempDir()), clock.System{})
	defer w.Close()
	release := lockSending(t.Context(), w)
	second := make(chan func())
	go func() { second <- lockSending(t.Context(), w) }()
	select {
	case <-second:
		t.Error("a second sender went ahead")
		release()
	case <-time.After(frozenAfter + time.Second):
		release()
		releaseSecond := <-second
		releaseSecond()
	}
}
