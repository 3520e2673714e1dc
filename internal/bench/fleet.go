//go:build linux

package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
)

// fleet times `verify --all-hosts`. One host in ten has died in mid-run.
func (b *bench) fleet() {
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer hook.Close()
	verify := func(hosts int) (func(), func()) {
		dir := must(os.MkdirTemp(b.dir, "fleet-"))
		s := must(server.NewServer(&server.Options{Host: "127.0.0.1", Port: -1, JetStream: true, StoreDir: dir, SyncAlways: true, NoSigs: true, NoLog: true}))
		s.Start()
		if !s.ReadyForConnections(time.Minute) {
			log.Fatal("the server did not start")
		}
		for i := range hosts {
			simulateHost(filepath.Join(dir, "hosts"), fmt.Sprint("host", i), s.ClientURL(), i%10 == 0)
		}
		home := b.home(filepath.Join(filepath.Base(dir), "watcher"), 0)
		settings := fmt.Sprintf("timezone = 'UTC'\nhost = 'watcher'\n[night]\nenabled = false\n[log]\nurl = %q\n[[notify]]\nurl = %q\n", s.ClientURL(), hook.URL)
		check(os.WriteFile(filepath.Join(home, "ledger.toml"), []byte(settings), 0o600))
		work := func() {
			var out strings.Builder
			cmd := b.command(home, []string{"LEDGER_NOW=2026-01-01T07:45:00Z"}, "verify", "--all-hosts")
			cmd.Stdout = &out
			run(cmd)
			if strings.Count(out.String(), "went silent at") != hosts/10 || strings.Count(out.String(), "89/89 ran") != hosts-hosts/10 {
				log.Fatalf("verify misjudged the hosts:\n%s", &out)
			}
		}
		return work, func() { s.Shutdown(); s.WaitForShutdown(); check(os.RemoveAll(dir)) }
	}
	many, endMany := verify(200)
	defer endMany()
	few, endFew := verify(20)
	defer endFew()
	measured, against := medians(3, many, few)
	b.ratio("`verify --all-hosts` of 200 hosts, against 20", measured, against, 12)
}

// simulateHost ships a host's times and one night, through a journal as a real one does.
func simulateHost(home, host, url string, dies bool) {
	night := nightOf(lastNight, itemsPerNight)
	if dies {
		night = night[:len(night)/2]
	}
	joined := lastNight.AddDate(0, 0, -1)
	times := events.Times{Zone: "UTC", Start: "00:30", Deadline: "07:30", Verify: "07:45", Installed: true}
	night = append(night, events.Event{ID: events.NewID(), Time: joined, Night: joined.Format(time.DateOnly), Data: times})
	for i := range night {
		night[i].Host = host
	}
	l := store.OpenCluster(home, host, store.Cluster{URLs: []string{url}})
	defer l.Close()
	must(l.Import(context.Background(), night))
	check(l.CatchUp(context.Background()))
}
