package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/console"
)

func (c *cli) addItemCommand() *cobra.Command {
	var o app.AddOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use: "add TITLE",
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Title = strings.Join(args, " ")
			for _, typed := range []*string{&o.Title, &o.Body, &o.Check} {
				*typed = text.Decode([]byte(*typed))
			}
			o.From, _ = os.Getwd()
			w := c.openQuietly()
			item, err := app.Add(cmd.Context(), w, o)
			if err != nil {
				return err
			}
			if asJSON {
				return c.printJSON(item)
			}
			c.out.Print(console.Added(words(w), item))
			c.warn(item.Warnings...)
			if !item.Proposed {
				c.warn(app.TooLateToRun(w)...)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&o.Body, "body", "", "")
	cmd.Flags().StringVar(&o.Check, "check", "", "")
	cmd.Flags().StringArrayVar(&o.After, "after", nil, "")
	cmd.Flags().StringVar(&o.Workdir, "workdir", "", "")
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}

func (c *cli) dropCommand() *cobra.Command {
	return &cobra.Command{
		Use:  "drop ID",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			w := c.open()
			removed, err := app.Drop(cmd.Context(), w, text.Decode([]byte(args[0])))
			if err == nil {
				c.out.Print(words(w).Event(events.Event{Data: removed}))
			}
			return err
		},
	}
}
