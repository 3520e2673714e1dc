package notifier

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/http/httptest"
	"net/mail"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"nightledger.example/ledger/internal/text"
)

type mailOptions struct {
	// tls is "", "starttls" or "implicit".
	tls, password string
	onlyLogin     bool
	// busy is how many times a recipient is put off.
	busy int
}

// mailServer is an SMTP server on loopback, and its one session at a time.
type mailServer struct {
	mailOptions
	url   string
	roots *x509.CertPool

	mu         sync.Mutex
	conn       *smtp.Conn
	logins     int
	encrypted  bool
	recipients []string
	raw        string
}

func newMailServer(t *testing.T, options mailOptions) *mailServer {
	s := &mailServer{mailOptions: options, roots: x509.NewCertPool()}
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.conn = c
		return s, nil
	}))
	server.AllowInsecureAuth = true
	server.MaxLineLength = 1000
	server.ErrorLog = log.New(io.Discard, "", 0)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s.url = "smtp://" + listener.Addr().String()
	if options.tls != "" {
		certified := httptest.NewTLSServer(nil)
		certified.Close()
		s.roots.AddCert(certified.Certificate())
		server.TLSConfig = &tls.Config{Certificates: certified.TLS.Certificates}
	}
	if options.tls == "implicit" {
		s.url = "smtps://" + listener.Addr().String()
		listener = tls.NewListener(listener, server.TLSConfig)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return s
}

func (s *mailServer) table() string {
	return table("email", s.url) + "to = ['Me <me@example.com>', 'you@example.com']\n"
}

func (s *mailServer) AuthMechanisms() []string {
	if s.onlyLogin {
		return []string{sasl.Login}
	}
	return []string{sasl.Plain}
}

func (s *mailServer) Auth(mechanism string) (sasl.Server, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logins++
	if mechanism != s.AuthMechanisms()[0] {
		return nil, smtp.ErrAuthUnknownMechanism
	}
	if s.onlyLogin {
		return &loginServer{check: s.check}, nil
	}
	return sasl.NewPlainServer(func(_, user, password string) error { return s.check(user, password) }), nil
}

func (s *mailServer) check(user, password string) error {
	if user != "me@example.com" || password != s.password {
		return &smtp.SMTPError{Code: 535, Message: "not " + password}
	}
	return nil
}

type loginServer struct {
	check func(user, password string) error
	seen  []string
}

func (l *loginServer) Next(response []byte) (challenge []byte, done bool, err error) {
	l.seen = append(l.seen, string(response))
	if len(l.seen) < 3 {
		return []byte([]string{"Username:", "Password:"}[len(l.seen)-1]), false, nil
	}
	return nil, true, l.check(l.seen[1], l.seen[2])
}

func (*mailServer) Reset()                               {}
func (*mailServer) Logout() error                        { return nil }
func (*mailServer) Mail(string, *smtp.MailOptions) error { return nil }

func (s *mailServer) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy--
	if s.busy >= 0 {
		return &smtp.SMTPError{Code: 451, Message: "later"}
	}
	s.recipients = append(s.recipients, to)
	return nil
}

func (s *mailServer) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.raw = string(raw)
	_, s.encrypted = s.conn.TLSConnectionState()
	return err
}

func (s *mailServer) lastMail(t *testing.T) (mail.Header, string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	msg, err := mail.ReadMessage(strings.NewReader(s.raw))
	if err != nil || strings.ContainsFunc(s.raw, func(r rune) bool { return r > '~' }) {
		t.Fatalf("%v: %s", err, s.raw)
	}
	body, _ := io.ReadAll(quotedprintable.NewReader(msg.Body))
	return msg.Header, strings.ReplaceAll(string(body), "\r\n", "\n")
}

func TestAMailArrivesWholeAndItsTextMakesNoHeader(t *testing.T) {
	s := newMailServer(t, mailOptions{busy: 1})
	r := newFixture(t, s.table()).racing()
	sent := report(".", "Bcc: other@example.com")
	sent.Headline += strings.Repeat("長", 200) + "\r\nBcc: other@example.com"
	r.must(Announce(t.Context(), r.w, sent)[0].Err)
	header, body := s.lastMail(t)
	subject, _ := new(mime.WordDecoder).DecodeHeader(header.Get("Subject"))
	if _, err := header.Date(); err != nil || subject != text.Line(sent.Headline) || header.Get("Bcc") != "" ||
		body != subject+"\n.\nBcc: other@example.com\n" || fmt.Sprint(s.recipients) != "[me@example.com you@example.com]" {
		t.Errorf("to %v: %v\n%s", s.recipients, header, body)
	}
}

func TestAPasswordLeavesTheMachineOnlyUnderTLS(t *testing.T) {
	for name, row := range map[string]struct {
		mailOptions
		local, untrusted bool
		fault            string
	}{
		"STARTTLS":             {mailOptions: mailOptions{tls: "starttls"}},
		"implicit":             {mailOptions: mailOptions{tls: "implicit"}},
		"LOGIN":                {mailOptions: mailOptions{tls: "starttls", onlyLogin: true}},
		"clear":                {fault: "offers no STARTTLS"},
		"untrusted STARTTLS":   {mailOptions: mailOptions{tls: "starttls"}, untrusted: true, fault: "certificate"},
		"untrusted implicit":   {mailOptions: mailOptions{tls: "implicit"}, untrusted: true, fault: "certificate"},
		"clear on loopback":    {local: true},
		"self-signed loopback": {mailOptions: mailOptions{tls: "starttls"}, local: true, untrusted: true},
	} {
		t.Run(name, func(t *testing.T) {
			row.password = secret
			s := newMailServer(t, row.mailOptions)
			r := newFixture(t, s.table()+"password = '${HUSH}'")
			to := email{Channel: r.w.Config.Notify[0], now: r.w.Now, local: func(peer net.Addr) bool { return row.local && isLoopback(peer) }, roots: s.roots}
			if row.untrusted {
				to.roots = x509.NewCertPool()
			}
			err := to.send(t.Context(), message{report(), text.English})
			s.mu.Lock()
			defer s.mu.Unlock()
			if row.fault == "" && (err != nil || s.logins != 1 || s.encrypted != (row.tls != "")) ||
				row.fault != "" && (!strings.Contains(fmt.Sprint(err), row.fault) || s.logins > 0) {
				t.Errorf("%d logins, encrypted %v: %v", s.logins, s.encrypted, err)
			}
		})
	}
}
