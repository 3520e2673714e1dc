package notifier

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"net"
	"strings"
	"testing"
)

// scriptedMailServer answers each command with reply, and returns its [[notify]] table.
func scriptedMailServer(t *testing.T, reply func(command string) string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_, _ = fmt.Fprint(conn, "220 ready\r\n")
			for lines := bufio.NewScanner(conn); lines.Scan(); {
				_, _ = fmt.Fprint(conn, reply(lines.Text()), "\r\n")
			}
			_ = conn.Close()
		}
	}()
	return table("email", "smtp://"+listener.Addr().String()) + "to = 'me@example.com'\n"
}

func TestMailGreetsWithAFullNameOrAnAddress(t *testing.T) {
	for _, row := range [][3]string{
		{"desk.example.com", "192.0.2.1", "desk.example.com"},
		{"desk", "192.0.2.1", "[192.0.2.1]"},
		{"localhost.localdomain", "192.0.2.1", "[192.0.2.1]"},
		{"太郎の_PC.local", "2001:db8::1", "[IPv6:2001:db8::1]"},
	} {
		if got := helloName(row[0], &net.TCPAddr{IP: net.ParseIP(row[1])}); got != row[2] {
			t.Errorf("%v: got %s", row, got)
		}
	}
	strict := scriptedMailServer(t, func(command string) string {
		if (strings.HasPrefix(command, "EHLO") || strings.HasPrefix(command, "HELO")) && strings.Contains(command, ".") {
			return "250 hello"
		}
		return "504 5.5.2 no"
	})
	if err := newFixture(t, strict).announce(); !strings.HasPrefix(fmt.Sprint(err), "refused: name the sender") {
		t.Errorf("the greeting did not pass: %v", err)
	}
}

func TestAnExtraLoginChallengeIsNotQuoted(t *testing.T) {
	settings := scriptedMailServer(t, func(command string) string {
		if strings.HasPrefix(command, "EHLO") {
			return "250-hello\r\n250 AUTH LOGIN"
		}
		return "334 " + base64.StdEncoding.EncodeToString([]byte("server's words"))
	})
	got := fmt.Sprint(newFixture(t, settings+"password = '${HUSH}'").announce())
	if !strings.Contains(got, "more than a password") || strings.Contains(got, "words") {
		t.Errorf("got %s", got)
	}
}

func TestARefusalByExchangeOnlineNamesOtherChannels(t *testing.T) {
	for refusal, exchange := range map[string]bool{
		"535 5.7.139 Authentication unsuccessful, SmtpClientAuthentication is disabled for the Tenant.": true,
		"550 5.7.30 Basic authentication is not supported for Client Submission.":                       true,
		"535 5.7.8 Authentication failed": false,
	} {
		settings := scriptedMailServer(t, func(command string) string {
			if strings.HasPrefix(command, "EHLO") {
				return "250-hello\r\n250 AUTH LOGIN XOAUTH2"
			}
			return refusal
		})
		got := fmt.Sprint(newFixture(t, settings+"password = '${HUSH}'").announce())
		if !strings.Contains(got, "log in: SMTP 5") || strings.Contains(got, `"teams" or "command"`) != exchange || strings.Contains(got, "5.7.") {
			t.Errorf("%s: %s", refusal, got)
		}
	}
}
