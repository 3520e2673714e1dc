package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/web"
)

const (
	tokenVariable  = "LEDGER_WEB_TOKEN"
	minTokenLength = 16
)

func (c *cli) webCommand() *cobra.Command {
	var listen, host string
	var access web.Access
	cmd := &cobra.Command{
		Use:   "web",
		Short: "Serve the nights, the review, tonight live, the schedule and the trends",
		Long: "Serve the nights, the review, tonight live, the schedule and the trends. Without --decide it changes nothing.\n\n" +
			"Beyond loopback, or with --decide, it needs a token: " + tokenVariable + ", or else a new one that it prints.\n" +
			"It speaks plain HTTP, so keep it to a network that you trust.",
		Example: "  ledger web\n  ledger web --listen 0.0.0.0:7430 --decide",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.web(cmd.Context(), listen, host, access) },
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:7430", "the `address`")
	cmd.Flags().StringVar(&host, "host", "", "print the address of another `host`'s pages")
	cmd.Flags().StringSliceVar(&access.Names, "allow-host", nil, "also answer to these host `names`, as behind a proxy; this needs the token too")
	cmd.Flags().BoolVar(&access.Decide, "decide", false, "let the pages accept, reject, answer and skip; this needs the token too")
	return cmd
}

func (c *cli) web(ctx context.Context, listen, host string, access web.Access) error {
	ctx, stop := untilStopped(ctx)
	defer stop()
	w := c.open()
	if err := app.CheckHost(ctx, w, host); err != nil {
		return err
	}
	if _, err := strconv.Atoi(listen); err == nil {
		listen = "127.0.0.1:" + listen
	}
	if _, _, err := net.SplitHostPort(listen); err != nil {
		return usagef("--listen: %w; write it like 127.0.0.1:7430", err)
	}
	access.Token = w.Config.Lookup(tokenVariable)
	if access.Token != "" && len(access.Token) < minTokenLength {
		return usagef("%s is too short; give it %d characters or more", tokenVariable, minTokenLength)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	address := url.URL{Scheme: "http", Host: bound.String(), Path: "/"}
	machine := ""
	if host != "" && host != w.Config.Host {
		address.Path = "/hosts/" + host + "/"
	}
	if !bound.IP.IsLoopback() {
		machine, _ = os.Hostname()
		access.Names = append(access.Names, machine, machine+".local")
	}
	if bound.IP.IsUnspecified() {
		address.Host = net.JoinHostPort(cmp.Or(machine, "localhost"), strconv.Itoa(bound.Port))
	}
	// The user's own token is a secret, and is not printed.
	if access.Token != "" {
		address.RawQuery = "token=$" + tokenVariable
	} else if len(access.Names) > 0 || access.Decide {
		access.Token = rand.Text()
		address.RawQuery = "token=" + access.Token
	}
	c.out.Print(address.String())
	c.warn(words(w).F("open that in a browser; Ctrl-C stops it", "ブラウザで開いてください。Ctrl-C で終了します"))
	return (&web.Server{Workspace: w, Access: access}).Serve(ctx, listener)
}
