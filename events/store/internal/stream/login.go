package stream

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/nats-io/nats.go"
)

var errHangsUp = fmt.Errorf("%w: the server hangs up during the login, as it does at a wrong one or with too many connections", ErrRefused)

// logIn connects to one server. A server that refuses a login sends the reason and closes the connection,
// and the reset can arrive before the reason. So two hang-ups, the second after the server's greeting,
// count as a refusal.
func (k *Cluster) logIn(url string) (*Conn, error) {
	options := []nats.Option{nats.Name("nightledger"), nats.Timeout(answerTime), nats.IgnoreDiscoveredServers(), nats.Token(k.Token), nats.UserInfo(k.User, k.Password)}
	if k.Credentials != "" {
		options = append(options, nats.UserCredentials(k.Credentials))
	}
	if k.CA != "" {
		options = append(options, nats.RootCAs(k.CA))
	}
	if k.Cert != "" {
		options = append(options, nats.ClientCert(k.Cert, cmp.Or(k.Key, k.Cert)))
	}
	c, err := newConn(url, options...)
	if hungUp(err) {
		var line greetedConn
		c, err = newConn(url, append(options, nats.SetCustomDialer(&line))...)
		if hungUp(err) && line.greeted.Load() {
			return nil, errHangsUp
		}
	}
	if err != nil {
		return nil, dialError(err)
	}
	return c, nil
}

func hungUp(err error) bool {
	op, network := errors.AsType[*net.OpError](err)
	return errors.Is(err, io.EOF) || network && !op.Timeout() && (op.Op == "read" || op.Op == "write")
}

// greetedConn is a connection that notes whether the other end has sent anything. A proxy whose server is
// down sends nothing.
type greetedConn struct {
	net.Conn
	greeted atomic.Bool
}

func (g *greetedConn) Dial(network, address string) (_ net.Conn, err error) {
	if g.Conn, err = (&net.Dialer{Timeout: answerTime}).Dial(network, address); err != nil {
		return nil, err
	}
	return g, nil
}

func (g *greetedConn) Read(p []byte) (int, error) {
	n, err := g.Conn.Read(p)
	if n > 0 {
		g.greeted.Store(true)
	}
	return n, err
}

// dialError distinguishes an unreachable server from one that refuses access.
func dialError(err error) error {
	_, unreadable := errors.AsType[*fs.PathError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	op, network := errors.AsType[*net.OpError](err)
	text := strings.ToLower(err.Error())
	refused := slices.ContainsFunc([]string{"auth", "tls", "certificate", "secure connection", "nkey", "jwt"}, func(word string) bool { return strings.Contains(text, word) })
	if unreadable || untrusted || refused && (!network || op.Op == "remote error") {
		return fmt.Errorf("%w: %s", ErrRefused, strings.TrimPrefix(err.Error(), "nats: "))
	}
	if errors.Is(err, nats.ErrNoServers) {
		return ErrUnreachable
	}
	return fmt.Errorf("%w: %w", ErrUnreachable, err)
}
