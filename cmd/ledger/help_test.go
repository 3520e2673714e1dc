package main

import (
	"fmt"
	"hash/crc32"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/help"
)

var languages = []text.Lang{text.English, text.Japanese}

func TestTheOverviewFitsAScreenAndNamesEachCommandOnce(t *testing.T) {
	root := new(cli).commandLine()
	var titles, grouped []string
	for _, group := range help.Groups(root, text.English) {
		titles = append(titles, group.Title)
		for _, cmd := range group.Commands {
			grouped = append(grouped, cmd.Name())
		}
	}
	if want := []string{"Set up", "Evening", "Night", "Morning", "Audit"}; !slices.Equal(titles, want) {
		t.Errorf("the groups are %q", titles)
	}
	for _, lang := range languages {
		lines := help.Screen(root, lang)
		// The prompt needs a line too.
		if len(lines) > 23 {
			t.Errorf("the help in %s has %d lines", lang, len(lines))
		}
		words := strings.Fields(strings.ReplaceAll(strings.Join(lines, " "), ",", ""))
		for _, cmd := range help.Subcommands(root) {
			if !slices.Contains(words, cmd.Name()) || !slices.Contains(grouped, cmd.Name()) {
				t.Errorf("%s is in no group", cmd.Name())
			}
		}
	}
	if len(grouped) != len(help.Subcommands(root)) {
		t.Errorf("a command is in two groups: %q", grouped)
	}
}

func TestEveryHelpFitsItsColumns(t *testing.T) {
	defer func(name string) { os.Args[0] = name }(os.Args[0])
	os.Args[0] = "nightledger" // The wider of its names.
	root := new(cli).commandLine()
	for _, lang := range languages {
		lines := help.AllSummaries(root, lang)
		for _, cmd := range help.Family(root) {
			// An example is not wrapped, so that it can be copied.
			lines = append(lines, slices.DeleteFunc(help.Screen(cmd, lang), func(line string) bool {
				return cmd != root && slices.Contains(help.Examples(cmd, lang), strings.TrimPrefix(line, "  "))
			})...)
		}
		for _, line := range lines {
			if text.Width(line) > help.Columns {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}

// helpTexts returns each text of a command's help under the name of its part.
func helpTexts(cmd *cobra.Command, lang text.Lang) (parts [][2]string) {
	var about []string
	for _, p := range help.Description(cmd, lang) {
		about = append(append(about, p.Prose), p.Literal...)
	}
	parts = [][2]string{{"summary", help.Summary(cmd, lang)}, {"about", strings.Join(about, "\n")}}
	// Only a comment or a quoted sentence makes the examples differ by language.
	if regexp.MustCompile(`#|"[A-Za-z]+ [a-z]`).MatchString(strings.Join(help.Examples(cmd, text.English), "\n")) {
		parts = append(parts, [2]string{"examples", strings.Join(help.Examples(cmd, lang), "\n")})
	}
	for _, o := range help.Options(cmd, lang) {
		parts = append(parts, [2]string{strings.Fields(o.Form[strings.Index(o.Form, "--"):])[0], o.Usage})
	}
	return parts
}

var (
	japaneseLetter = regexp.MustCompile(`[\p{Hiragana}\p{Katakana}\p{Han}]`)
	// A flag, a setting, a file, a variable or a number is the same in both languages.
	literalWord = regexp.MustCompile(`--[a-z-]+|\w+(?:[._]\w+)+|\d+`)
)

func TestEveryHelpTextIsInBothLanguages(t *testing.T) {
	for _, cmd := range allCommands() {
		english, japanese := helpTexts(cmd, text.English), helpTexts(cmd, text.Japanese)
		for i, part := range english {
			name, en, ja := cmd.CommandPath()+": "+part[0], part[1], japanese[i][1]
			if en == "" || japaneseLetter.MatchString(en) || !japaneseLetter.MatchString(ja) {
				t.Errorf("%s needs both texts in internal/view/help; it has %q and %q", name, en, ja)
			}
			for _, word := range literalWord.FindAllString(en, -1) {
				if !strings.Contains(ja, word) {
					t.Errorf("%s: the Japanese text lacks %s", name, word)
				}
			}
		}
		for _, operand := range cmd.ValidArgs {
			if !strings.Contains(fmt.Sprint(english), operand) && !strings.Contains(fmt.Sprint(help.Examples(cmd, text.English)), operand) {
				t.Errorf("%s does not explain %s", cmd.CommandPath(), operand)
			}
		}
	}
}

// translationsPath has a line for each text of the help, with the checksums of both languages.
const translationsPath = "testdata/translations.txt"

// The name makes the command that updates docs/commands.md update the checksums too.
func TestNoEnglishOfTheReferenceChangesAlone(t *testing.T) {
	t.Setenv("LEDGER_RUN", "") // It changes a default.
	content, err := os.ReadFile(translationsPath)
	if err != nil {
		t.Fatal(err)
	}
	recorded := map[string][]string{}
	for line := range strings.Lines(string(content)) {
		name, sums, _ := strings.Cut(line, ": ")
		recorded[name] = strings.Fields(sums)
	}
	sum := func(s string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(s))) }
	var want strings.Builder
	for _, cmd := range allCommands() {
		japanese := helpTexts(cmd, text.Japanese)
		for i, part := range helpTexts(cmd, text.English) {
			name, en, ja := cmd.CommandPath()+" "+part[0], sum(part[1]), sum(japanese[i][1])
			if old := recorded[name]; len(old) == 2 && old[0] != en && old[1] == ja {
				t.Errorf("%s: only the English changed; change the Japanese too, or if it still fits, delete this text's line from %s", name, translationsPath)
			}
			fmt.Fprintf(&want, "%s: %s %s\n", name, en, ja)
		}
	}
	switch {
	case t.Failed():
	case *update:
		if err := os.WriteFile(translationsPath, []byte(want.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	case want.String() != string(content):
		t.Errorf("%s is stale; run `go test ./cmd/ledger -run Reference -update`", translationsPath)
	}
}
