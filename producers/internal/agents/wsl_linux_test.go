package agents

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"nightledger.example/ledger/events"
)

func TestWSLKillEndsOnlyMarkedProcesses(t *testing.T) {
	mark := "LEDGER_ATTEMPT=" + events.NewID()
	argv := Command{Argv: []string{"wsl.exe", "--cd", "/x", "-d", "Debian", "--exec", "claude", "-u", "x"}}.WSLKill(mark)
	if got := strings.Join(argv, " "); got != "wsl.exe -d Debian --exec sh -s "+mark {
		t.Fatalf("got %s", got)
	}
	start := func(variable string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "sleep", "30")
		cmd.Env = []string{variable}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		return cmd
	}
	marked, other := start(mark), start(mark+"2")
	kill := exec.Command(argv[4], argv[5:]...)
	kill.Stdin = strings.NewReader(WSLKillScript)
	_ = kill.Run()
	_ = other.Process.Signal(syscall.SIGTERM)
	if got := fmt.Sprint(marked.Wait(), other.Wait()); got != "signal: killed signal: terminated" {
		t.Errorf("got %s", got)
	}
}
