package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/help"
)

func allCommands() []*cobra.Command { return help.Family(new(cli).commandLine()) }

// callsIn returns the arguments of each call of ledger in a shell script.
func callsIn(t *testing.T, script string) (calls [][]string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "example")
	if err != nil {
		t.Fatal(err)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "ledger" {
			args, err := expand.Fields(&expand.Config{Env: expand.ListEnviron("HOME=/home")}, call.Args[1:]...)
			if err != nil {
				t.Fatal(err)
			}
			calls = append(calls, args)
		}
		return true
	})
	return calls
}

// parse does all that cobra does with a command line, short of running it.
func parse(args []string) (*cobra.Command, error) {
	root := new(cli).commandLine()
	root.SetOut(io.Discard)
	cmd, rest, err := root.Find(args)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	if err == nil {
		err = cmd.ValidateArgs(cmd.Flags().Args())
	}
	if err == nil {
		err = cobra.OnlyValidArgs(cmd, cmd.Flags().Args())
	}
	return cmd, err
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	for _, cmd := range allCommands() {
		for _, lang := range languages {
			own := false
			for _, args := range callsIn(t, strings.Join(help.Examples(cmd, lang), "\n")) {
				called, err := parse(args)
				if err != nil {
					t.Errorf("ledger %q: %v", args, err)
				}
				own = own || strings.HasPrefix(called.CommandPath()+" ", cmd.CommandPath()+" ")
			}
			if !own {
				t.Errorf("%s: no example in %s calls it", cmd.CommandPath(), lang)
			}
		}
	}
}

func TestNoCountOfArgumentsGetsTheParsersOwnError(t *testing.T) {
	refused := 0
	for _, cmd := range allCommands() {
		for count := range 4 {
			err := cmd.ValidateArgs(slices.Repeat([]string{"zzz"}, count))
			if err == nil {
				continue
			}
			refused++
			if !strings.Contains(err.Error(), "; ") && !strings.Contains(err.Error(), ", as in `") {
				t.Errorf("%s with %d arguments names no fix: %v", cmd.CommandPath(), count, err)
			}
		}
	}
	if refused == 0 {
		t.Error("nothing was refused")
	}
}

// manPages writes a command tree's pages, and returns a function that reads one.
func manPages(t *testing.T, root *cobra.Command) func(name string) string {
	t.Setenv("SOURCE_DATE_EPOCH", "1769817600")
	folder := t.TempDir()
	if err := help.WriteManPages(root, folder); err != nil {
		t.Fatal(err)
	}
	return func(name string) string {
		page, err := os.ReadFile(filepath.Join(folder, name+".1"))
		if err != nil {
			t.Fatal(err)
		}
		return string(page)
	}
}

func TestAManPageKeepsWhatAShellNeeds(t *testing.T) {
	cmd := &cobra.Command{Use: "try FILE", Short: "Try it", Long: ".hidden is `--read`…", Example: `ledger try 'a\b' ~/x`}
	cmd.Flags().IntP("count", "n", 5, "try `N` times with <b>*.md* and C:\\*")
	root := &cobra.Command{Use: "ledger"}
	root.AddCommand(cmd)
	page := manPages(t, root)("ledger-try")
	for _, want := range []string{
		`.TH "LEDGER\-TRY" "1" "2026-01-31" `,
		"\nledger\\-try \\- Try it\n",
		"\n" + `\&.hidden is \fB\-\-read\fR...` + "\n",
		"\n" + `\fB\-n, \-\-count N\fR` + "\n" + `try N times with <b>*\&.md* and C:\\* (default 5)` + "\n",
		"\n" + `ledger try \(aqa\\b\(aq \(ti/x` + "\n",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("no %q in:\n%s", want, page)
		}
	}
}

func TestMarkdownDropsNothingFromAManPage(t *testing.T) {
	read := manPages(t, new(cli).commandLine())
	plain := strings.NewReplacer(`\\`, `\`, `\-`, "-", `\(aq`, "'", `\(ti`, "~", `\&`, "", `\fB`, "", `\fR`, "", `\fP`, "", "`", "")
	for _, cmd := range allCommands() {
		texts := append(help.Examples(cmd, text.English), help.Synopsis(cmd), help.Summary(cmd, text.English))
		for _, p := range help.Description(cmd, text.English) {
			texts = append(append(texts, p.Prose), p.Literal...)
		}
		for _, o := range help.Options(cmd, text.English) {
			texts = append(texts, o.Form+"\n"+o.Usage)
		}
		if !cmd.HasParent() {
			for _, code := range help.ExitCodes {
				texts = append(texts, code[0]+"\n"+code[1])
			}
		}
		name := strings.ReplaceAll(cmd.CommandPath(), " ", "-")
		page := plain.Replace(read(name))
		for _, want := range texts {
			if !strings.Contains(page, strings.NewReplacer("`", "", "…", "...").Replace(want)) {
				t.Errorf("%s lacks %q", name, want)
			}
		}
	}
}
