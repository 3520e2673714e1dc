//go:build outside

package desktop

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"nightledger.example/ledger/notifier/internal/program"
)

// fakeService plays a desktop's notification service.
type fakeService chan string

func (fakeService) GetCapabilities() ([]string, *dbus.Error) {
	return []string{"body", "body-markup"}, nil
}

func (s fakeService) Notify(app string, _ uint32, _, title, body string, _ []string, hints map[string]dbus.Variant, expiry int32) (uint32, *dbus.Error) {
	s <- fmt.Sprintf("%s|%s|%s|%v|%d", app, title, body, hints["urgency"].Value(), expiry)
	return 1, nil
}

// The bus is a private one that can start no service, so nothing is shown to anyone.
func TestOutsideABusIsFoundWithoutItsAddress(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	daemon := os.Getenv("LEDGER_TEST_DBUS")
	if daemon == "" {
		t.Fatal("set LEDGER_TEST_DBUS to a dbus-daemon")
	}
	folder, err := os.MkdirTemp("", "bus") // A socket's path must be short.
	must(err)
	defer os.RemoveAll(folder)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "")
	t.Setenv("XDG_RUNTIME_DIR", "")
	if got := busAddress(); got != fmt.Sprintf("unix:path=/run/user/%d/bus", os.Getuid()) {
		t.Errorf("under cron: %s", got)
	}
	t.Setenv("XDG_RUNTIME_DIR", folder)
	if find(t.Context()) == nil {
		t.Error("a desktop was found with no bus")
	}

	settings := filepath.Join(folder, "bus.conf")
	must(os.WriteFile(settings, []byte(`<busconfig><type>session</type><listen>`+busAddress()+`</listen><policy context="default">
		<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`), 0o600))
	cmd := exec.CommandContext(t.Context(), daemon, "--nofork", "--print-address", "--config-file", settings)
	ready, err := cmd.StdoutPipe()
	must(err)
	must(cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	_, err = bufio.NewReader(ready).ReadString('\n')
	must(err)
	if err := find(t.Context()); !strings.Contains(fmt.Sprint(err), "nothing on this user's session bus") {
		t.Errorf("on a server's bus: %v", err)
	}

	bus, err := dbus.Connect(busAddress())
	must(err)
	defer bus.Close()
	shown := make(fakeService, 1)
	must(bus.Export(shown, servicePath, service))
	_, err = bus.RequestName(service, 0)
	must(err)
	must(find(t.Context()))
	must(show(t.Context(), Note{"夜間", "🚨 <a href='x'> & 失敗", true}, program.Runner{}, nil))
	if got := <-shown; got != "Nightledger|夜間|🚨 &lt;a href='x'&gt; &amp; 失敗|2|0" {
		t.Errorf("got %s", got)
	}
}
