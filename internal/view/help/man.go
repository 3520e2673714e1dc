package help

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/text"
)

// WriteManPages writes a page for each command, in English.
func WriteManPages(root *cobra.Command, folder string) error {
	date := clock.System{}.Now()
	if seconds, err := strconv.ParseInt(os.Getenv("SOURCE_DATE_EPOCH"), 10, 64); err == nil {
		date = time.Unix(seconds, 0).UTC()
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	convertForMan(root)
	header := doc.GenManHeader{Date: &date, Source: "Nightledger", Manual: "Nightledger Manual"}
	// mandoc cannot parse cobra's form of the date. groff may typeset these characters as
	// others, which a shell would not accept.
	fixes := strings.NewReplacer(date.Format("Jan 2006"), date.Format(time.DateOnly),
		`\\`, `\\`, `\-`, `\-`, "-", `\-`, "'", `\(aq`, "~", `\(ti`, "…", "...")
	for _, cmd := range Family(root) {
		var page strings.Builder
		if err := doc.GenMan(cmd, new(header), &page); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, manName(cmd)+".1"), []byte(fixes.Replace(page.String())), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func manName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

// convertForMan rewrites each command's texts as the Markdown that cobra/doc reads. The
// commands cannot print their help afterwards.
func convertForMan(root *cobra.Command) {
	Describe(root)
	for _, cmd := range Family(root) {
		cmd.Use = cmd.Name() + strings.TrimPrefix(Synopsis(cmd), cmd.CommandPath())
		cmd.Long = manSections(cmd)
		cmd.Example = strings.Join(Examples(cmd, text.English), "\n")
		cmd.DisableAutoGenTag = true
	}
	// manSections lists the flags. cobra/doc would leave out the names of their values.
	for _, cmd := range Family(root) {
		cmd.InitDefaultHelpFlag()
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { f.Hidden = true })
	}
}

// manSections returns a page's description and the sections that follow it.
func manSections(cmd *cobra.Command) string {
	var blocks []string
	for _, p := range Description(cmd, text.English) {
		if p.Literal != nil {
			blocks = append(blocks, "```\n"+strings.Join(p.Literal, "\n")+"\n```")
		} else {
			blocks = append(blocks, escapeMarkdown(p.Prose))
		}
	}
	section := ""
	define := func(heading, term, meaning string) {
		if heading != section {
			section = heading
			blocks = append(blocks, "# "+heading)
		}
		blocks = append(blocks, "`"+term+"`\n: "+escapeMarkdown(meaning))
	}
	for _, sub := range Subcommands(cmd) {
		define("COMMANDS", sub.Name(), sub.Short)
	}
	for _, o := range Options(cmd, text.English) {
		define("OPTIONS", o.Form, o.Usage)
	}
	if !cmd.HasParent() {
		for _, code := range ExitCodes {
			define("EXIT STATUS", code[0], code[1]+".")
		}
		define("FILES", "~/.nightledger", "The home: the settings in ledger.toml, secrets.env, todo.md, schedule.json, and the log.")
	}
	return strings.Join(blocks, "\n\n")
}

// escapeMarkdown escapes all markup but code spans.
func escapeMarkdown(prose string) string {
	escaper := strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "<", `\<`, "&", `\&`)
	parts := strings.Split(prose, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = escaper.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}
