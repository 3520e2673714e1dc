package main

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/console"
)

const tailLines = 10

func (c *cli) tailCommand() *cobra.Command {
	var types []string
	var asJSON bool
	var host string
	cmd := &cobra.Command{
		Use:  "tail",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := c.checkTypes(types); err != nil {
				return err
			}
			ctx, stop := untilStopped(cmd.Context())
			defer stop()
			w := c.open()
			if err := app.CheckHost(ctx, w, host); err != nil {
				return err
			}
			if problem := app.ClusterProblem(ctx, w); problem != "" {
				c.warn(problem)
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
					line = []byte(console.EventLine(c.out, words(w), e, when))
				}
				if err == nil {
					_, err = io.WriteString(c.out, string(line)+"\n")
				}
				return err
			}) // It ends at a stop signal, or when its reader closes the pipe.
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&types, "type", nil, "")
	cmd.Flags().StringVar(&host, "host", "", "")
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}

// checkTypes refuses a typo. It only warns of other names, which may be types of a newer build.
func (c *cli) checkTypes(types []string) error {
	var known []string
	for _, body := range events.Bodies() {
		known = append(known, string(body.Type()))
	}
	for _, name := range types {
		if near := text.Near(name, known); near != "" && near != name {
			return app.Usage(text.F("--type: no event is called %q; did you mean %q? The types are %s",
				"--type: %q というイベントはありません。%q のことですか？ 種類は %s です", name, near, strings.Join(known, ", ")))
		} else if near == "" {
			c.warn(c.lang().F("this build records no event called %s; its types are %s", "このビルドは %s というイベントを記録しません。種類は %s です", name, strings.Join(known, ", ")))
		}
	}
	return nil
}
