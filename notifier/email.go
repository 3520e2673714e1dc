package notifier

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/mail"
	"net/textproto"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
)

// subjectCharacters keeps even a subject that needs no encoding within a line's 998 bytes.
const subjectCharacters = 300

func init() {
	register(config.KindEmail, func(c channelSettings) sender { return email{Channel: c.Channel, now: c.w.Now, local: isLoopback} })
}

type email struct {
	config.Channel
	now func() time.Time
	// local reports whether a peer is on this machine, where the traffic cannot be intercepted.
	local func(net.Addr) bool
	// roots is nil for the system's certificates.
	roots *x509.CertPool
}

// send has no limit of its own on a try, as a mail server may pause on purpose.
func (e email) send(ctx context.Context, m message) error {
	scheme, server, _ := strings.Cut(e.URL, "://")
	conn, err := (&net.Dialer{Timeout: tryTimeout}).DialContext(ctx, "tcp", server)
	if err != nil {
		return connectionError(err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	c, err := e.open(conn, server, scheme == "smtps")
	if err == nil {
		err = e.submit(c, e.compose(m))
	}
	if err != nil && ctx.Err() != nil {
		return errors.New("the mail server did not answer in time; check the port, and use smtps:// if it starts with TLS")
	}
	return err
}

// open greets the server, encrypts if it can, and logs in.
func (e email) open(conn net.Conn, server string, encrypted bool) (*smtp.Client, error) {
	host, _, _ := net.SplitHostPort(server)
	local := e.local(conn.RemoteAddr())
	// A relay on this machine signs its own certificate, and is trusted without any.
	trust := &tls.Config{ServerName: host, RootCAs: e.roots, InsecureSkipVerify: local}
	if encrypted {
		conn = tls.Client(conn, trust)
	}
	c, err := smtp.NewClient(conn, host)
	if err == nil {
		name, _ := os.Hostname()
		err = c.Hello(helloName(name, conn.LocalAddr()))
	}
	if err != nil {
		return nil, mailError("connect", err, "check the URL")
	}
	if offered, _ := c.Extension("STARTTLS"); offered && !encrypted {
		if err := c.StartTLS(trust); err != nil {
			return nil, mailError("start TLS", err, "try smtps://")
		}
		encrypted = true
	}
	switch {
	case e.Password == "":
		return c, nil
	case !encrypted && !local:
		return nil, errors.New("the mail server offers no STARTTLS, so the password was not sent; try smtps://")
	}
	if err := c.Auth(e.auth(c, host)); err != nil {
		advice := "check user and password"
		if exchangeHost.MatchString(host) {
			advice = exchangeAdvice
		}
		// This ends the channel's flush, since more tries would lock the account.
		return nil, errors.New(mailError("log in", err, advice).Error())
	}
	return c, nil
}

var fullHostName = regexp.MustCompile(`^(?i:[a-z0-9][a-z0-9-]*\.)+(?i:[a-z][a-z0-9-]*)$`)

// helloName returns the name for EHLO: the host's full name, or else the address of this end
// of the connection (RFC 5321, 4.1.4). Some relays refuse "localhost" and names without a domain.
func helloName(hostname string, local net.Addr) string {
	if fullHostName.MatchString(hostname) && !strings.HasPrefix(strings.ToLower(hostname), "localhost.") {
		return hostname
	}
	ip := local.(*net.TCPAddr).IP
	if ip.To4() == nil {
		return "[IPv6:" + ip.String() + "]"
	}
	return "[" + ip.String() + "]"
}

const exchangeAdvice = `Exchange Online has SMTP passwords off by default; check the password and ask your admin to allow it, or use kind = "teams" or "command"`

var (
	exchangeHost = regexp.MustCompile(`(?i)\.(?:office365\.(?:com|us)|outlook\.com)\.?$`)
	// passwordsOff matches the status codes with which Exchange Online refuses a password login.
	passwordsOff = regexp.MustCompile(`^5\.7\.(?:30|139) .*(?i:authentication)`)
)

func (e email) submit(c *smtp.Client, msg *gomail.Msg) error {
	if err := c.Mail("<" + e.From + ">"); err != nil {
		return mailError("name the sender", err, "check from, user and password")
	}
	for i, to := range e.To {
		if err := c.Rcpt("<" + to + ">"); err != nil {
			return mailError(fmt.Sprintf("name recipient %d", i+1), err, "check to, user and password")
		}
	}
	body, err := c.Data()
	if err == nil {
		_, err = msg.WriteTo(body)
	}
	if err == nil {
		err = body.Close()
	}
	if err != nil {
		return mailError("hand over the mail", err, "check that this account may send from the address in from")
	}
	_ = c.Quit() // The mail is accepted, even if QUIT fails.
	return nil
}

// mailError reports only a reply's code, since its text may repeat the password. The advice
// is added to a permanent failure.
func mailError(step string, err error, advice string) error {
	answer, answered := errors.AsType[*textproto.Error](err)
	_, garbled := errors.AsType[textproto.ProtocolError](err)
	switch {
	case garbled:
		return fmt.Errorf("%s: the answer is not SMTP; check the port", step)
	case errors.Is(err, smtp.ErrUnexpectedServerResponse), errors.Is(err, smtp.ErrUnexpectedServerChallange):
		return fmt.Errorf("%s: the server asks for more than a password; use an app password, or another kind of channel", step)
	case !answered:
		failure := connectionError(err)
		failure.error = fmt.Errorf("%s: %w", step, failure.error)
		return failure
	case answer.Code/100 == 4:
		return retryableError{error: fmt.Errorf("%s: SMTP %d; try again later", step, answer.Code)}
	case passwordsOff.MatchString(answer.Msg):
		advice = exchangeAdvice
	}
	return fmt.Errorf("%w: %s: SMTP %d; %s", errRefused, step, answer.Code, advice)
}

// compose builds the mail, as plain text with the headline for its subject.
func (e email) compose(m message) *gomail.Msg {
	lines := m.lines()
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	msg.FromMailAddress(&mail.Address{Name: m.title(), Address: e.From})
	for _, to := range e.To {
		msg.AddToMailAddress(&mail.Address{Address: to})
	}
	msg.Subject(text.Head(lines[0], subjectCharacters))
	msg.SetDateWithValue(e.now())
	// The default ID would hold this machine's name.
	msg.SetMessageIDWithValue(rand.Text() + e.From[strings.LastIndex(e.From, "@"):])
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetBodyString(gomail.TypeTextPlain, strings.Join(lines, "\n")+"\n")
	return msg
}

// auth chooses PLAIN, or LOGIN for a server such as Exchange that has only that. The caller
// has already decided that the connection may carry a password.
func (e email) auth(c *smtp.Client, host string) smtp.Auth {
	_, list := c.Extension("AUTH")
	offered := strings.Fields(list)
	if slices.Contains(offered, "LOGIN") && !slices.Contains(offered, "PLAIN") {
		return smtp.LoginAuth(e.User, e.Password, host, true)
	}
	return smtp.PlainAuth("", e.User, e.Password, host, true)
}
