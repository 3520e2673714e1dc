package notifier

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
)

// quoted matches the text in which Go's clients repeat a reply that they cannot parse.
var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// connectionError wraps an error that came in place of a server's answer.
func connectionError(err error) retryableError {
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	return retryableError{error: withoutAddress(err), network: !badCertificate}
}

// withoutAddress describes a network fault without the URL, the host or the reply.
func withoutAddress(err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "proxyconnect" {
		return errors.New("the proxy cannot be reached; check HTTPS_PROXY, HTTP_PROXY and the network")
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("look up the host: %s; check the URL and the network", lookup.Err)
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return errors.New("the server's certificate is for another host; check the URL")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("the server's certificate is not trusted, or has expired; check this machine's date and its trusted certificates")
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	} else if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return errors.New(quoted.ReplaceAllString(err.Error(), "…") + "; check the URL and the network")
}

func isLoopback(peer net.Addr) bool {
	tcp, ok := peer.(*net.TCPAddr)
	return ok && tcp.IP.IsLoopback()
}
