//go:build outside

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"nightledger.example/ledger/events"
)

// servers is three nats-server processes, from deploy/cluster with only the ports changed.
type servers struct {
	*site
	dir       string
	addresses []string
	running   map[string]*exec.Cmd
}

func listen(s *site) net.Listener {
	listener, err := new(net.ListenConfig).Listen(s.Context(), "tcp", "127.0.0.1:0")
	s.must(err)
	s.Cleanup(func() { _ = listener.Close() })
	return listener
}

func startServers(t *testing.T) *servers {
	c := &servers{site: newSite(t, t.TempDir()), dir: t.TempDir(), running: map[string]*exec.Cmd{}}
	c.must(os.CopyFS(c.dir, os.DirFS("../../deploy/cluster")))
	var ports []string
	var held []net.Listener
	for _, port := range []string{"4221", "4222", "4223", "6221", "6222", "6223"} {
		free := listen(c.site)
		held, ports = append(held, free), append(ports, "127.0.0.1:"+port, free.Addr().String())
	}
	c.addresses = []string{ports[1], ports[3], ports[5]}
	for _, name := range []string{"common.conf", "n1.conf", "n2.conf", "n3.conf"} {
		typed, err := os.ReadFile(filepath.Join(c.dir, name))
		c.must(err)
		c.must(os.WriteFile(filepath.Join(c.dir, name), []byte(strings.NewReplacer(ports...).Replace(string(typed))), 0o600))
	}
	for _, args := range [][]string{{"servers", "127.0.0.1"}, {"hosts", "desk", "laptop", "rack", "admin", "stranger"}} {
		cmd := exec.CommandContext(t.Context(), "sh", append([]string{"certs.sh"}, args...)...)
		cmd.Dir = c.dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("certs.sh: %v\n%s", err, out)
		}
	}
	for _, free := range held {
		_ = free.Close()
	}
	for _, name := range []string{"n1", "n2", "n3"} {
		c.startServer(name)
	}
	return c
}

func (c *servers) startServer(name string) {
	cmd := exec.CommandContext(c.Context(), outside(c.T, "LEDGER_TEST_NATS_SERVER"), "-c", name+".conf")
	cmd.Dir, c.running[name] = c.dir, cmd
	c.must(cmd.Start())
	c.Cleanup(func() { _ = cmd.Wait() })
}

func (c *servers) cert(name string) string { return filepath.Join(c.dir, "certs", name) }

// as connects the way that a host, or the admin, would.
func (c *servers) as(user string) jetstream.JetStream {
	nc, err := nats.Connect(strings.Join(c.addresses, ","), nats.RootCAs(c.cert("servers-ca.pem")), nats.ClientCert(c.cert(user+".pem"), c.cert(user+".key")),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	c.must(err)
	c.Cleanup(nc.Close)
	js, err := jetstream.New(nc, jetstream.WithDefaultTimeout(2*time.Second))
	c.must(err)
	return js
}

func (c *servers) stream() (stream jetstream.Stream) {
	js := c.as("admin")
	c.until("the stream's leader", func() (found bool) {
		var err error
		stream, err = js.Stream(c.Context(), "LEDGER")
		return err == nil && stream.CachedInfo().Cluster.Leader != ""
	})
	return stream
}

// stored reads the stream with a consumer, as anyone's own program would.
func (c *servers) stored() (all []events.Event) {
	stream := c.stream()
	consumer, err := stream.OrderedConsumer(c.Context(), jetstream.OrderedConsumerConfig{})
	c.must(err)
	messages, err := consumer.Messages()
	c.must(err)
	defer messages.Stop()
	for range stream.CachedInfo().State.Msgs {
		msg, err := messages.Next(jetstream.NextMaxWait(30 * time.Second))
		c.must(err)
		e, err := events.Decode(msg.Data())
		c.must(err)
		all = append(all, e)
	}
	return all
}

// wire is a proxy between a host and the servers. While it is cut, it drops data silently.
type wire struct {
	urls []string
	cut  atomic.Bool
}

func (c *servers) newWire() *wire {
	w := new(wire)
	for _, address := range c.addresses {
		listener := listen(c.site)
		w.urls = append(w.urls, "tls://"+listener.Addr().String())
		go func() {
			for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
				if far, err := new(net.Dialer).DialContext(c.Context(), "tcp", address); err != nil {
					_ = near.Close()
				} else {
					go w.carry(near, far)
					go w.carry(far, near)
				}
			}
		}()
	}
	return w
}

func (w *wire) carry(from, to net.Conn) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
		if !w.cut.Load() {
			_, _ = to.Write(buffer[:n])
		}
	}
}

// host makes a home that uses a user's certificate. All hosts notify one channel.
func (c *servers) host(name, user, more string) (*site, *wire) {
	s, w := newSite(c.T, c.TempDir()), c.newWire()
	s.hook = c.hook
	s.hostSettings(name, fmt.Sprintf("%s\n[log]\nurl = %q\ntls_ca = %q\ntls_cert = %q\ntls_key = %q",
		more, strings.Join(w.urls, ","), c.cert("servers-ca.pem"), c.cert(user+".pem"), c.cert(user+".key")))
	return s, w
}
