package proc

import (
	"context"
	"testing"
	"time"

	"nightledger.example/ledger/internal/clock"
)

func TestABystanderSparesAnotherChildsOrphan(t *testing.T) {
	watch := Watch{Clock: clock.System{}, Timeout: time.Minute}
	spec, lock := playing(t, "exit")
	spec.Shell, spec.Argv = quote(spec.Argv)+" >/dev/null; echo orphaned; sleep 60", nil
	orphaned := make(chan struct{})
	spec.Stdout = onWrite(func() { close(orphaned) })
	check, err := Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	<-orphaned
	if _, err := Run(AsBystander(t.Context()), Spec{Shell: "true"}, watch); err != nil || !held(lock) {
		t.Errorf("the orphan did not outlive a bystander: %v", err)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	check.Wait(ended, watch)
	if held(lock) {
		t.Error("the orphan outlived its own tree")
	}
}
