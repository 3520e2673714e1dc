package store_test

import (
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
)

const sharedNight = "2026-01-01"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func serve(t *testing.T, options *server.Options) []string {
	options.Host, options.Port, options.StoreDir, options.NoSigs, options.NoLog = "127.0.0.1", -1, t.TempDir(), true, true
	s := must(server.NewServer(options))
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	s.Start()
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server did not start")
	}
	return []string{s.ClientURL()}
}

// withOperator returns a server that takes only signed users, and the credentials file of one.
func withOperator(t *testing.T) (*server.Options, string) {
	operator, user, resolver := must(nkeys.CreateOperator()), must(nkeys.CreateUser()), new(server.MemAccResolver)
	system, account := must(nkeys.CreateAccount()), must(nkeys.CreateAccount())
	for _, key := range []nkeys.KeyPair{system, account} {
		claims := jwt.NewAccountClaims(must(key.PublicKey()))
		if key == account {
			claims.Limits.DiskStorage, claims.Limits.Streams = -1, -1
		}
		_ = resolver.Store(claims.Subject, must(claims.Encode(operator)))
	}
	file := filepath.Join(t.TempDir(), "desk.creds")
	signed := must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account))
	if err := os.WriteFile(file, must(jwt.FormatUserConfig(signed, must(user.Seed()))), 0o600); err != nil {
		t.Fatal(err)
	}
	return &server.Options{JetStream: true, TrustedKeys: []string{must(operator.PublicKey())}, AccountResolver: resolver, SystemAccount: must(system.PublicKey())}, file
}

// hangUp returns the address of something that resets each connection, after it has sent a greeting.
func hangUp(t *testing.T, greeting string) []string {
	listener := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			if greeting != "" {
				_, _ = conn.Write([]byte(greeting))
				_, _ = conn.Read(make([]byte, 1))
			}
			_ = conn.SetLinger(0)
			_ = conn.Close()
		}
	}()
	return []string{"nats://" + listener.Addr().String()}
}

func TestAClusterLetsAHostInOrSaysWhyNot(t *testing.T) {
	options, credentials := withOperator(t)
	signed, passworded := serve(t, options), serve(t, &server.Options{JetStream: true, Username: "desk", Password: "right"})
	for name, c := range map[string]struct {
		store.Cluster
		want events.Reason
	}{
		"a credentials file":     {store.Cluster{URLs: signed, Credentials: credentials}, ""},
		"none":                   {store.Cluster{URLs: signed}, events.ReasonRefused},
		"a password":             {store.Cluster{URLs: passworded, User: "desk", Password: "right"}, ""},
		"a wrong one":            {store.Cluster{URLs: passworded, User: "desk", Password: "wrong"}, events.ReasonRefused},
		"a refusal that is lost": {store.Cluster{URLs: hangUp(t, "INFO {\"auth_required\":true}\r\n")}, events.ReasonRefused},
		"a proxy alone":          {store.Cluster{URLs: hangUp(t, "")}, events.ReasonUnreachable},
		"no JetStream":           {store.Cluster{URLs: serve(t, &server.Options{})}, events.ReasonUnusable},
		"too few servers":        {store.Cluster{URLs: serve(t, &server.Options{JetStream: true}), Replicas: 3}, events.ReasonUnusable},
	} {
		log := store.OpenCluster(t.TempDir(), "desk", c.Cluster)
		found := log.Reach(t.Context(), sharedNight)
		log.Close()
		if found.Hazards != nil || (found.Fault == nil) != (c.want == "") || found.Fault != nil && found.Fault.Reason != c.want {
			t.Errorf("%s: got %+v and %v, want %q", name, found.Fault, found.Hazards, c.want)
		}
	}
}

func TestHostsThatAppendAndReadAgreeOnTheOrder(t *testing.T) {
	cluster := store.Cluster{URLs: serve(t, &server.Options{JetStream: true})}
	homes := map[string]string{"desk": t.TempDir(), "rack": t.TempDir()}
	const writers, each = 6, 10
	var places sync.Map
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			host := []string{"desk", "rack"}[i%2]
			log := store.OpenCluster(homes[host], host, cluster)
			defer log.Close()
			for range each {
				own := events.Event{ID: events.NewID(), Time: time.Now(), Host: host, Night: sharedNight, Data: events.Claim{}}
				if err := log.Append(own); err != nil {
					t.Error(err)
				}
				for place, e := range must(log.Across(t.Context(), sharedNight, events.TypeClaim)) {
					if e.ID == own.ID {
						places.Store(place, e.ID)
					}
				}
			}
		})
	}
	all.Wait()
	log := store.OpenCluster(t.TempDir(), "reader", cluster)
	defer log.Close()
	final := must(log.Across(t.Context(), sharedNight, events.TypeClaim))
	for place, e := range final {
		if seen, _ := places.Load(place); seen != e.ID {
			t.Errorf("place %d is %s's, and %v took it for its own", place, e.ID, seen)
		}
	}
	if len(final) != writers*each {
		t.Errorf("the stream has %d events", len(final))
	}
}
