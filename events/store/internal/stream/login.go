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

// logIn connects to one server. One that refuses says why and hangs up, and the reset can overtake
// its words. So a server that greets and then hangs up has refused, if it is there to do so twice.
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
		var line greeting
		c, err = newConn(url, append(options, nats.SetCustomDialer(&line))...)
		if hungUp(err) && line.heard.Load() {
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

// greeting is a connection that notes whether the other end has said anything. A proxy
// without its server does not.
type greeting struct {
	net.Conn
	heard atomic.Bool
}

func (g *greeting) Dial(network, address string) (_ net.Conn, err error) {
	if g.Conn, err = (&net.Dialer{Timeout: answerTime}).Dial(network, address); err != nil {
		return nil, err
	}
	return g, nil
}

func (g *greeting) Read(p []byte) (int, error) {
	n, err := g.Conn.Read(p)
	if n > 0 {
		g.heard.Store(true)
	}
	return n, err
}

// dialError tells a server that is not there from one that will not have us.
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
