package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/help"
)

const (
	referencePath = "../../docs/commands.md"
	// generatedMark ends the part of the page that is written by hand.
	generatedMark = "<!-- The rest is generated from the commands: go test ./cmd/ledger -run Reference -update -->\n"
)

func readReference(t *testing.T) (written, generated string) {
	page, err := os.ReadFile(referencePath)
	written, generated, marked := strings.Cut(string(page), generatedMark)
	if !marked {
		t.Fatalf("%s lacks the line %s%v", referencePath, generatedMark, err)
	}
	return written, generated
}

func TestTheReferenceIsUpToDate(t *testing.T) {
	written, have := readReference(t)
	want := reference(new(cli).commandLine())
	if *update {
		if err := os.WriteFile(referencePath, []byte(written+generatedMark+want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(have, want); diff != "" {
		t.Errorf("docs/commands.md is stale; run `go test ./cmd/ledger -run Reference -update`:\n%s", diff)
	}
}

func reference(root *cobra.Command) string {
	var page strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&page, format+"\n", args...) }
	cell := strings.NewReplacer("|", `\|`, "<", `\<`, "~", `\~`).Replace
	flags := func(cmd *cobra.Command) {
		for i, o := range help.Options(cmd, text.English) {
			if i == 0 {
				add("\n| Flag | Meaning |\n|---|---|")
			}
			add("| `%s` | %s |", o.Form, cell(o.Usage))
		}
	}
	add("\n## Exit codes\n\n| Code | Meaning |\n|---|---|")
	for _, code := range help.ExitCodes {
		add("| %s | %s |", code[0], code[1])
	}
	add("\n## All commands\n\n| When | Commands |\n|---|---|")
	for _, group := range help.Groups(root, text.English) {
		var links []string
		for _, cmd := range group.Commands {
			links = append(links, fmt.Sprintf("[`%s`](#%[1]s)", cmd.Name()))
		}
		add("| %s | %s |", group.Title, strings.Join(links, ", "))
	}
	flags(root)
	for _, cmd := range help.Family(root)[1:] {
		add("\n%s %s\n\n`%s`", strings.Repeat("#", 2+strings.Count(cmd.CommandPath(), " ")), help.Path(cmd), help.Synopsis(cmd))
		for _, p := range help.Description(cmd, text.English) {
			if p.Literal != nil {
				add("\n```text\n%s\n```", strings.Join(p.Literal, "\n"))
			} else {
				add("\n%s", p.Prose)
			}
		}
		flags(cmd)
		add("\n```text\n%s\n```", strings.Join(help.Examples(cmd, text.English), "\n"))
	}
	return page.String()
}

var backquoted = regexp.MustCompile("`([^`]+)`")

// documentedFields returns the names in each row of the page's table of JSON, by command.
func documentedFields(t *testing.T) map[string][]string {
	written, _ := readReference(t)
	_, table, _ := strings.Cut(written, "\n## JSON\n")
	fields := map[string][]string{}
	for line := range strings.Lines(table) {
		commands, names, _ := strings.Cut(line, " | ")
		if !strings.HasPrefix(commands, "| `") {
			continue
		}
		for _, command := range backquoted.FindAllStringSubmatch(commands, -1) {
			fields[command[1]] = []string{}
			for _, name := range backquoted.FindAllStringSubmatch(names, -1) {
				fields[command[1]] = append(fields[command[1]], name[1])
			}
		}
	}
	return fields
}

func TestTheReferenceNamesOnlyFieldsThatExist(t *testing.T) {
	var sources strings.Builder
	err := filepath.WalkDir("../..", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			var source []byte
			source, err = os.ReadFile(name)
			sources.Write(source)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	fields := documentedFields(t)
	for command, names := range fields {
		for _, name := range names {
			if tag := `json:"` + name; name[0] != '-' && !strings.Contains(sources.String(), tag+`"`) && !strings.Contains(sources.String(), tag+",") {
				t.Errorf("%s: no struct has the field %s", command, name)
			}
		}
	}
	for _, cmd := range allCommands() {
		if cmd.Flags().Lookup("json") != nil && fields[help.Path(cmd)] == nil {
			t.Errorf("%s takes --json; give it a row under JSON in docs/commands.md", cmd.CommandPath())
		}
	}
}

func TestTheReferenceNamesEveryFieldThatIsPrinted(t *testing.T) {
	fields := documentedFields(t)
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", "json.txtar")},
		Setup: func(env *testscript.Env) error {
			env.Setenv("LEDGER_HOME", env.WorkDir)
			env.Setenv("LEDGER_NOW", firstNight)
			env.Setenv("AGENT_CLI", "agent")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// documented COMMAND… checks the object that was printed, or the first of a list.
			"documented": func(ts *testscript.TestScript, _ bool, args []string) {
				printed := strings.TrimPrefix(ts.ReadFile("stdout"), "[")
				var object map[string]json.RawMessage
				ts.Check(json.NewDecoder(strings.NewReader(printed)).Decode(&object))
				for name := range object {
					if !slices.Contains(fields[strings.Join(args, " ")], name) {
						ts.Fatalf("docs/commands.md lacks the field %s", name)
					}
				}
			},
		},
	})
}
