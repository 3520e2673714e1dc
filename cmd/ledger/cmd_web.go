package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"net"
	"net/url"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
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
		Use:  "web",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.web(cmd.Context(), listen, host, access) },
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:7430", "")
	cmd.Flags().StringVar(&host, "host", "", "")
	cmd.Flags().StringSliceVar(&access.Names, "allow-host", nil, "")
	cmd.Flags().BoolVar(&access.Decide, "decide", false, "")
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
		return app.Usage(text.F("--listen: %v; write it like 127.0.0.1:7430", "--listen: アドレスとして読めません（%v）。127.0.0.1:7430 のように書いてください", err))
	}
	access.Token = w.Config.Lookup(tokenVariable)
	if access.Token != "" && len(access.Token) < minTokenLength {
		return app.Usage(text.F("%s is too short; give it %d characters or more", "%s が短すぎます。%d 文字以上にしてください", tokenVariable, minTokenLength))
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", listen)
	if err != nil {
		return text.F("%v; choose another address with --listen", "%v。--listen で別のアドレスを指定してください", err)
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
	// The morning's message links to this name. Without a token, no other name may reach the pages.
	if linked, err := url.Parse(w.Config.WebURL); err == nil && linked.Host != "" && access.Token != "" {
		access.Names = append(access.Names, linked.Hostname())
	}
	c.out.Print(address.String())
	c.warn(words(w).F("open that in a browser; Ctrl-C stops it", "ブラウザで開いてください。Ctrl-C で終了します"))
	return (&web.Server{Workspace: w, Access: access}).Serve(ctx, listener)
}
