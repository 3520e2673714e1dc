package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/notifier/wording"
)

const repository = "../.."

// docPage is a Markdown file of the manual.
type docPage struct {
	name string // from the top of the repository
	// prose has the blocks' lines left empty.
	prose  []string
	blocks []docBlock
}

type docBlock struct {
	at         string // file and line
	lang, text string
}

func readDocPage(t *testing.T, name string) docPage {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(repository, name))
	if err != nil {
		t.Fatal(err)
	}
	page := docPage{name: filepath.ToSlash(name)}
	var open *docBlock
	indent := ""
	for i, line := range strings.Split(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n") {
		before, lang, fenced := strings.Cut(line, "```")
		fenced = fenced && strings.TrimSpace(before) == ""
		switch {
		case fenced && open == nil:
			open = &docBlock{at: fmt.Sprintf("%s:%d", page.name, i+1), lang: lang}
			indent = before
			line = ""
		case fenced:
			page.blocks = append(page.blocks, *open)
			open = nil
			line = ""
		case open != nil:
			open.text += strings.TrimPrefix(line, indent) + "\n"
			line = ""
		}
		page.prose = append(page.prose, line)
	}
	if open != nil {
		t.Fatalf("%s: the block is never closed", open.at)
	}
	return page
}

func docPages(t *testing.T) (pages []docPage) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(repository, pattern))
		if len(paths) == 0 {
			t.Fatalf("there is no %s", pattern)
		}
		for _, path := range paths {
			name, _ := filepath.Rel(repository, path)
			pages = append(pages, readDocPage(t, name))
		}
	}
	return pages
}

// find calls fn with the first group of each match in the page's prose.
func (p docPage) find(pattern *regexp.Regexp, fn func(at, found string)) {
	for i, line := range p.prose {
		for _, match := range pattern.FindAllStringSubmatch(line, -1) {
			fn(fmt.Sprintf("%s:%d", p.name, i+1), match[1])
		}
	}
}

// row returns the cells of the table row that begins with a name.
func (p docPage) row(name string) []string {
	for _, line := range p.prose {
		if cells := strings.Split(strings.Trim(line, "| "), " | "); strings.HasPrefix(line, "| ") && strings.Contains(cells[0], "`"+name+"`") {
			return cells
		}
	}
	return nil
}

var (
	docHeading = regexp.MustCompile(`^#+ (.*)`)
	docLink    = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	docSpan    = regexp.MustCompile("`([^`]+)`")
)

// anchors spells the page's headings as GitHub does.
func (p docPage) anchors() (all []string) {
	p.find(docHeading, func(_, heading string) {
		all = append(all, strings.Map(func(r rune) rune {
			switch {
			case r == ' ':
				return '-'
			case r == '-', r == '_', unicode.IsLetter(r), unicode.IsDigit(r):
				return unicode.ToLower(r)
			}
			return -1
		}, heading))
	})
	return all
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	pages, linked := docPages(t), map[[2]string]bool{}
	for _, page := range pages {
		page.find(docLink, func(at, link string) {
			if strings.Contains(link, "://") {
				return
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := page.name
			if file != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(page.name), file))
			}
			linked[[2]string{page.name, target}] = true
			if _, err := os.Stat(filepath.Join(repository, target)); err != nil {
				t.Errorf("%s: %v", at, err)
			} else if anchor != "" && !slices.Contains(readDocPage(t, target).anchors(), anchor) {
				t.Errorf("%s: %s has no heading #%s", at, target, anchor)
			}
		})
	}
	for _, readme := range []string{"README.md", "README.ja.md"} {
		for _, page := range pages {
			if page.name != readme && !linked[[2]string{readme, page.name}] {
				t.Errorf("%s does not link %s", readme, page.name)
			}
		}
	}
}

var (
	// A mention ends where the shell, or a job's own command line, takes over.
	mentionEnd = regexp.MustCompile(` (?:--|\\?\||>>?)(?: |$).*`)
	quoted     = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	flagName   = regexp.MustCompile(`(?:^|[ \[|])(--?[a-z][a-z-]*)`)
	plainWord  = regexp.MustCompile(`^[a-z][a-z-]*$`)
)

func takesFlag(cmd *cobra.Command, flag string) bool {
	cmd.InitDefaultHelpFlag()
	if name, long := strings.CutPrefix(flag, "--"); long {
		return cmd.Flag(name) != nil
	}
	return len(flag) == 2 && cmd.Flags().ShorthandLookup(flag[1:]) != nil
}

func anyTakesFlag(cmd *cobra.Command, flag string) bool {
	return takesFlag(cmd, flag) || slices.ContainsFunc(cmd.Commands(), func(sub *cobra.Command) bool { return anyTakesFlag(sub, flag) })
}

// checkMention checks a code span that starts with ledger, a command or a flag. It may
// leave arguments out, or hold placeholders. Any other span is not about the command line.
func checkMention(root *cobra.Command, span string) error {
	line, named := strings.CutPrefix(mentionEnd.ReplaceAllString(quoted.ReplaceAllString(span, "X"), ""), "ledger ")
	cmd, rest := root, strings.Fields(line)
	for len(rest) > 0 {
		i := slices.IndexFunc(cmd.Commands(), func(sub *cobra.Command) bool { return sub.Name() == rest[0] })
		if i < 0 {
			break
		}
		cmd, rest = cmd.Commands()[i], rest[1:]
	}
	takes := takesFlag
	if cmd == root && !named {
		if !strings.HasPrefix(line, "--") || strings.HasPrefix(line, "-- ") {
			return nil
		}
		takes = anyTakesFlag
	}
	if len(rest) > 0 && plainWord.MatchString(rest[0]) && (cmd.HasSubCommands() || len(cmd.ValidArgs) > 0) && !slices.Contains(cmd.ValidArgs, rest[0]) {
		return fmt.Errorf("%s has no %s", cmd.CommandPath(), rest[0])
	}
	for _, flag := range flagName.FindAllStringSubmatch(line, -1) {
		if !takes(cmd, flag[1]) {
			return fmt.Errorf("%s takes no %s", cmd.CommandPath(), flag[1])
		}
	}
	return nil
}

func TestDocsMentionRealCommandsAndFlags(t *testing.T) {
	root := new(cli).commandLine()
	for _, wrong := range []string{"ledger ran", "ledger run --fast", "deploy instal", "schedule key --of", "--fast", "project costs", "report -x"} {
		if checkMention(root, wrong) == nil {
			t.Errorf("%q would pass", wrong)
		}
	}
	for _, page := range docPages(t) {
		page.find(docSpan, func(at, span string) {
			if err := checkMention(root, span); err != nil {
				t.Errorf("%s: `%s`: %v", at, span, err)
			}
		})
	}
}

// loadExample loads settings with a value for every ${NAME}. It treats a warning as an error.
func loadExample(t *testing.T, settings string) error {
	dir, secrets := home.Dir(t.TempDir()), ""
	for _, name := range config.References(settings) {
		value := "example-value"
		if strings.HasSuffix(name, "URL") {
			value = "http://127.0.0.1:1/example"
		}
		secrets += name + "=" + value + "\n"
	}
	writeDocFile(t, dir.Settings(), settings)
	writeDocFile(t, dir.Secrets(), secrets)
	c, err := config.Load(dir)
	if err == nil && len(c.Warnings) > 0 {
		return fmt.Errorf("it warns: %q", c.Warnings)
	}
	return err
}

func writeDocFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestDocsExamplesLoad(t *testing.T) {
	for _, page := range docPages(t) {
		for _, block := range page.blocks {
			var err error
			switch block.lang {
			case "toml":
				err = loadExample(t, block.text)
			case "jsonc":
				_, err = schedule.Parse("schedule.json", []byte(block.text), schedule.Checks{})
			case "json":
				err = json.Unmarshal([]byte(block.text), new(any))
			case "":
				err = fmt.Errorf("name the block's language, or %q, so that it is tested as what it is", "text")
			}
			if err != nil {
				t.Errorf("%s: %v", block.at, err)
			}
		}
	}
}

// The sample's commented-out lines are examples too.
func TestDocsSampleSettingsLoadWithEveryLineOn(t *testing.T) {
	off := regexp.MustCompile(`(?m)^# (\[|\w+ = )`)
	for _, lang := range []string{"en", "ja"} {
		sample, err := samples.ReadFile("samples/" + lang + ".ledger.toml")
		if err == nil {
			err = loadExample(t, off.ReplaceAllString(string(sample), "$1"))
		}
		if err != nil {
			t.Errorf("%s: %v", lang, err)
		}
	}
}

func TestDocsGiveEveryVerdictCodeItsHeadlineCauseAndFix(t *testing.T) {
	page, declared := readDocPage(t, "docs/verdicts.md"), regexp.MustCompile(`\bCode\w+\s+(?:Code\s+)?= "(.+?)"`)
	var codes [][]string
	files, _ := filepath.Glob(filepath.Join(repository, "events", "*.go"))
	for _, file := range files {
		source, _ := os.ReadFile(file)
		codes = append(codes, declared.FindAllStringSubmatch(string(source), -1)...)
	}
	if len(codes) < 20 {
		t.Fatalf("found only %d codes in the package events", len(codes))
	}
	deadline := new(events.Time)
	if err := json.Unmarshal([]byte(`"2026-01-01T07:30:00+09:00"`), deadline); err != nil {
		t.Fatal(err)
	}
	for _, code := range codes {
		row := page.row(code[1])
		if len(row) != 4 || slices.Contains(row, "") {
			t.Errorf("%s needs a row with its headline, cause and fix; it has %q", code[1], row)
			continue
		}
		_, both, _ := strings.Cut(row[1], " ")
		english, japanese, _ := strings.Cut(both, "<br>")
		v := events.Verdict{Code: events.Code(code[1]), Deadline: deadline, Counts: events.Counts{Planned: 2, Unprocessed: 1}}
		for lang, part := range map[text.Lang]string{text.English: english, text.Japanese: japanese} {
			if headline := wording.In(lang).Headline("2026-01-01", v); part == "" || !strings.Contains(headline, part) {
				t.Errorf("%s: the page quotes %q, and the headline is %q", code[1], part, headline)
			}
		}
	}
}

func TestDocsListEveryEventType(t *testing.T) {
	page := readDocPage(t, "docs/events.md")
	for _, body := range events.Bodies() {
		if page.row(string(body.Type())) == nil {
			t.Errorf("%s has no row for %s", page.name, body.Type())
		}
	}
}
