package help

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/spf13/cobra"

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
	Describe(root)
	// groff may typeset these characters as others, which a shell would not accept. mandoc needs the date as it is.
	day := date.Format(time.DateOnly)
	fixes := strings.NewReplacer(day, day, `\\`, `\\`, `\-`, `\-`, "-", `\-`, "'", `\(aq`, "~", `\(ti`, "…", "...")
	for _, cmd := range Family(root) {
		// cobra/doc calls the same library, but would add 0.5 MB to the binary for its other formats.
		roff := md2man.Render([]byte(manMarkdown(cmd, day)))
		if err := os.WriteFile(filepath.Join(folder, manName(cmd)+".1"), []byte(fixes.Replace(string(roff))), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func manName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

// manMarkdown returns a command's page as the Markdown that md2man reads.
func manMarkdown(cmd *cobra.Command, day string) string {
	blocks := []string{
		fmt.Sprintf(`%% "%s" "1" "%s" "Nightledger" "Nightledger Manual"`, strings.ToUpper(manName(cmd)), day),
		"# NAME", manName(cmd) + ` \- ` + cmd.Short,
		"# SYNOPSIS", "**" + Synopsis(cmd) + "**",
		"# DESCRIPTION",
	}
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
	if examples := Examples(cmd, text.English); len(examples) > 0 {
		blocks = append(blocks, "# EXAMPLE", "```\n"+strings.Join(examples, "\n")+"\n```")
	}
	var related []string
	for _, other := range append([]*cobra.Command{cmd.Parent()}, Subcommands(cmd)...) {
		if other != nil {
			related = append(related, "**"+manName(other)+"(1)**")
		}
	}
	slices.Sort(related)
	return strings.Join(append(blocks, "# SEE ALSO", strings.Join(related, ", ")), "\n\n") + "\n"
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
