package main

import (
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
		Use:     "add TITLE",
		Short:   "Queue an item, with no TODO file",
		Long:    "Queue an item for the next night. The TODO file is not written. From inside an attempt, the item is a proposal that waits for a person.",
		Example: "  ledger add \"Fix the flaky export test\" --check \"go test ./export\"",
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Title = strings.Join(args, " ")
			for _, typed := range []*string{&o.Title, &o.Body, &o.Check} {
				*typed = text.Decode([]byte(*typed))
			}
			w := c.openQuietly()
			item, err := app.Add(cmd.Context(), w, o)
			if err != nil {
				return err
			}
			if asJSON {
				return c.printJSON(item)
			}
			c.out.Print(console.Added(words(w), item))
			return nil
		},
	}
	cmd.Flags().StringVar(&o.Body, "body", "", "more `text` for the agent")
	cmd.Flags().StringVar(&o.Check, "check", "", "a shell `command` that fails now, and must pass afterwards")
	cmd.Flags().StringArrayVar(&o.After, "after", nil, "the `ID` of an item that must be done first; may be repeated")
	cmd.Flags().StringVar(&o.Workdir, "workdir", "", "the `folder` to work in (default night.workdir)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (c *cli) dropCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "drop ID",
		Short:   "Take back an added item or a proposal",
		Long:    "Take back an item of `ledger add`, or a proposal. " + aboutID,
		Example: "  ledger drop \"Fix the flaky\"",
		Args:    cobra.ExactArgs(1),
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
