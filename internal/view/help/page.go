// Package help holds what the commands say about themselves, in English and Japanese. It renders
// that as --help and as man pages, and words the errors of a wrong command line.
//
// The texts are static data, with a file for each group. Only a command that prints help reads them.
package help

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nightledger.example/ledger/internal/text"
)

// phrase is a text in both languages.
type phrase struct{ english, japanese string }

// in returns the English text if there is no other, as for an example without prose.
func (p phrase) in(lang text.Lang) string {
	if lang == text.Japanese {
		return cmp.Or(p.japanese, p.english)
	}
	return p.english
}

// page is the help of one command.
type page struct {
	// path is the command without the program, as "schedule add".
	path    string
	summary phrase
	// about replaces the summary on the command's own page. An empty line ends a paragraph, and an
	// indented paragraph keeps its layout.
	about phrase
	// examples has a command on each line.
	examples phrase
	// flags leaves out those that are described on the page of flagsOf, or on a parent's.
	flags   []flag
	flagsOf string
}

// flag describes a flag. The word in backquotes in the English text names its value, in both languages.
type flag struct{ name, english, japanese string }

// The groups of commands, in the order of a user's day.
const (
	SetUp   = "set up"
	Evening = "evening"
	Night   = "night"
	Morning = "morning"
	Audit   = "audit"
)

var groupTitles = [...]struct {
	id    string
	title phrase
}{
	{SetUp, phrase{"Set up", "導入"}},
	{Evening, phrase{"Evening", "夕方"}},
	{Night, phrase{"Night", "夜間"}},
	{Morning, phrase{"Morning", "朝"}},
	{Audit, phrase{"Audit", "監査"}},
}

const (
	aboutID         = "ID is the start of an item's id or of its title."
	aboutIDJapanese = "ID には、項目の id か題の先頭を書きます。"
)

func allPages() []page {
	return slices.Concat([]page{rootPage}, setUpPages, schedulePages, eveningPages, nightPages, morningPages, auditPages)
}

func pageAt(path string) (page, bool) {
	pages := allPages()
	if i := slices.IndexFunc(pages, func(p page) bool { return p.path == path }); i >= 0 {
		return pages[i], true
	}
	return page{}, false
}

// pageOf returns a command's page. A hidden command has none, and describes itself in English.
func pageOf(cmd *cobra.Command) page {
	if p, ok := pageAt(Path(cmd)); ok {
		return p
	}
	return page{summary: phrase{english: cmd.Short}, about: phrase{english: cmd.Long}, examples: phrase{english: cmd.Example}}
}

// usageOf returns the description of one of a command's flags.
func usageOf(cmd *cobra.Command, f *pflag.Flag) phrase {
	for ; cmd != nil; cmd = cmd.Parent() {
		p := pageOf(cmd)
		flags := p.flags
		if p.flagsOf != "" {
			other, _ := pageAt(p.flagsOf)
			flags = slices.Concat(flags, other.flags)
		}
		if i := slices.IndexFunc(flags, func(known flag) bool { return known.name == f.Name }); i >= 0 {
			return phrase{flags[i].english, flags[i].japanese}
		}
	}
	return phrase{english: f.Usage}
}

// Describe copies the English summaries and flag descriptions into the commands, where cobra's
// completions and man pages read them.
func Describe(root *cobra.Command) {
	for _, cmd := range Family(root) {
		cmd.Short = Summary(cmd, text.English)
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { f.Usage = usageOf(cmd, f).english })
	}
}
