package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"nightledger.example/ledger/notifier/internal/program"
)

const (
	service     = "org.freedesktop.Notifications"
	servicePath = "/org/freedesktop/Notifications"

	findTimeout = 2 * time.Second
	// showTimeout lets the bus start a service that was not running.
	showTimeout = 10 * time.Second
)

// busAddress finds the session bus, also under cron, which sets neither variable.
func busAddress() string {
	if address := os.Getenv("DBUS_SESSION_BUS_ADDRESS"); address != "" && !strings.HasPrefix(address, "autolaunch:") {
		return address
	}
	folder := cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprintf("/run/user/%d", os.Getuid()))
	return "unix:path=" + dbus.EscapeBusAddressValue(folder+"/bus")
}

// find looks for the notification service, since a machine without a desktop has a session bus too.
func find(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, findTimeout)
	defer cancel()
	bus, err := dbus.Connect(busAddress(), dbus.WithContext(ctx))
	if err != nil {
		return errNoDesktop
	}
	defer bus.Close()
	for _, method := range []string{"ListNames", "ListActivatableNames"} {
		var names []string
		err := bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus."+method, 0).Store(&names)
		if err == nil && slices.Contains(names, service) {
			return nil
		}
	}
	return errors.New("nothing on this user's session bus shows notifications")
}

var entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func show(ctx context.Context, note Note, _ program.Runner, _ []string) error {
	ctx, cancel := context.WithTimeout(ctx, showTimeout)
	defer cancel()
	bus, err := dbus.Connect(busAddress(), dbus.WithContext(ctx))
	if err != nil {
		return errNoDesktop
	}
	defer bus.Close()
	server := bus.Object(service, servicePath)
	var capabilities []string
	if err := server.CallWithContext(ctx, service+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return fmt.Errorf("reach the desktop: %w", err)
	}
	if slices.Contains(capabilities, "body-markup") {
		note.Body = entities.Replace(note.Body)
	}
	const (
		normal, critical = byte(1), byte(2)
		replacesNone     = uint32(0)
		// The user is away when a night ends, so the notification must stay.
		neverExpires = int32(0)
	)
	hints := map[string]dbus.Variant{"urgency": dbus.MakeVariant(normal)}
	if note.Urgent {
		hints["urgency"] = dbus.MakeVariant(critical)
	}
	call := server.CallWithContext(ctx, service+".Notify", 0, "Nightledger", replacesNone, "", note.Title, note.Body, []string{}, hints, neverExpires)
	if call.Err != nil {
		return fmt.Errorf("show the notification: %w", call.Err)
	}
	return nil
}
