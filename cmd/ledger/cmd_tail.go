package main

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/notifier/wording"
)

const tailLines = 10

func (c *cli) tailCommand() *cobra.Command {
	var types []string
	var asJSON bool
	var host string
	cmd := &cobra.Command{
		Use:     "tail",
		Short:   "Show the last few events, and then each new one",
		Example: "  ledger tail --type exit,verdict",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := c.checkTypes(types); err != nil {
				return err
			}
			ctx, stop := untilStopped(cmd.Context())
			defer stop()
			w := c.open()
			if err := otherHost(ctx, w, host); err != nil {
				return err
			} else if trouble := clusterTrouble(ctx, w); trouble != "" {
				c.warn(trouble)
			}
			want := func(e events.Event) bool { return len(types) == 0 || slices.Contains(types, string(e.Data.Type())) }
			_ = w.Log.FollowHost(ctx, host, tailLines, want, func(e events.Event) (err error) {
				var line []byte
				if asJSON {
					line, err = e.MarshalJSON()
				} else {
					when := e.Time.In(w.Config.Zone).Format("01-02 " + time.TimeOnly)
					if w.Log.Shared() && host == "" {
						when = text.Pad(e.Host, 10) + " " + when
					}
					line = []byte(c.eventLine(words(w), e, when))
				}
				if err == nil {
					_, err = io.WriteString(c.out, string(line)+"\n")
				}
				return err
			}) // It ends when it is told to, or when its reader has gone.
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&types, "type", nil, "show only events of these `types`")
	cmd.Flags().StringVar(&host, "host", "", "show only this `host` (default: all)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print export lines, without their hash")
	return cmd
}

// checkTypes refuses a slip of the pen, but not a type from a newer build.
func (c *cli) checkTypes(types []string) error {
	var known []string
	for _, body := range events.Bodies() {
		known = append(known, string(body.Type()))
	}
	for _, name := range types {
		if near := text.Near(name, known); near != "" && near != name {
			return usagef("--type: no event is called %q; did you mean %q? The types are %s", name, near, strings.Join(known, ", "))
		} else if near == "" {
			c.warn("this build records no event called " + name + "; its types are " + strings.Join(known, ", "))
		}
	}
	return nil
}

// eventLine is an event as tail and replay show it.
func (c *cli) eventLine(say wording.Words, e events.Event, when string) string {
	style := term.Plain
	if exit, ok := e.Data.(events.Exit); ok {
		style = statusStyle(exit.Status)
	}
	if e.Shifted {
		when += "*"
	}
	return c.out.Paint(term.Dim, when+" "+text.Pad(string(e.Data.Type()), 12)) + " " + c.out.Paint(style, say.Event(e))
}
