package main

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/help"
)

// choices lists what may be typed. It runs at a key press, so it reads plain files only: it
// never opens the workspace, which would make the home and start the log's server.
type choices func(dir home.Dir) []cobra.Completion

// addCompletions chooses completions by the names that the help gives to flags and operands, so
// a new command that takes a FILE, a NIGHT or an `agent` needs nothing here.
func addCompletions(root *cobra.Command) {
	help.Describe(root)
	projectors := []string{"none"}
	if project, _, err := root.Find([]string{"project"}); err == nil {
		projectors = append(projectors, project.ValidArgs...)
	}
	byFlag := map[string]cobra.CompletionFunc{
		"night": one(recentNights), "since": one(recentNights),
		"type":      several(eventTypes),
		"kind":      one(fixed(events.KindImplement, events.KindVerify, events.KindInvestigate, events.KindClassify, events.KindSummarize)),
		"origin":    one(fixed(events.OriginInteractive, events.OriginUnattended)),
		"scheduler": one(fixed(deploy.Windows, deploy.Systemd, deploy.Launchd, deploy.Cron)),
		"console":   one(fixed("hidden", "visible")),
		"project":   several(fixed(projectors...)),
		"freq":      one(fixed("daily", "weekly", "biweekly", "monthly", "interval")),
		"weekday":   several(fixed("mon", "tue", "wed", "thu", "fri", "sat", "sun")),
	}
	byValue := map[string]cobra.CompletionFunc{
		"AGENT": one(agentNames), "NIGHT": one(recentNights), "PROJECT": one(projectNames),
		"FILE":   cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		"FOLDER": cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	byCommand := map[string]cobra.CompletionFunc{
		"schedule next": first(one(taskIDs)), "schedule set": first(one(taskIDs)), "schedule remove": first(one(taskIDs)),
		"schedule guard": first(byValue["FILE"]), "exec": byValue["FILE"], "help": commandNames,
	}
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	for _, cmd := range help.Family(root) {
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			value, _ := pflag.UnquoteUsage(flag)
			complete := byFlag[flag.Name]
			if complete == nil || value == "project" {
				complete = byValue[strings.ToUpper(value)]
			}
			if complete != nil {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // This fails if the command has set its own.
			}
		})
		_, operand, _ := strings.Cut(cmd.Use, " ")
		if complete := byValue[strings.Trim(operand, "[]")]; complete != nil {
			cmd.ValidArgsFunction = first(complete)
		} else if complete := byCommand[help.Path(cmd)]; complete != nil {
			cmd.ValidArgsFunction = complete
		}
	}
}

// first completes only a command's first operand.
func first(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, typed)
	}
}

func one(list choices) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var all []cobra.Completion
		if dir, err := home.Find(cmd.Flag("home").Value.String(), os.Getenv); err == nil {
			all = slices.DeleteFunc(list(dir), func(choice string) bool { return !strings.HasPrefix(choice, typed) })
		}
		return all, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

// several completes the last value of a list with commas.
func several(list choices) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		earlier := typed[:strings.LastIndex(typed, ",")+1]
		return one(func(dir home.Dir) (all []cobra.Completion) {
			for _, choice := range list(dir) {
				if !slices.Contains(strings.Split(earlier, ","), choice) {
					all = append(all, earlier+choice)
				}
			}
			return all
		})(cmd, args, typed)
	}
}

func fixed[T ~string](values ...T) choices {
	return func(home.Dir) (all []cobra.Completion) {
		for _, value := range values {
			all = append(all, string(value))
		}
		return all
	}
}

func commandNames(asked *cobra.Command, args []string, typed string) (all []cobra.Completion, _ cobra.ShellCompDirective) {
	if parent, rest, err := asked.Root().Find(args); err == nil && len(rest) == 0 {
		for _, cmd := range help.Subcommands(parent) {
			if strings.HasPrefix(cmd.Name(), typed) {
				all = append(all, cobra.CompletionWithDesc(cmd.Name(), cmd.Short))
			}
		}
	}
	return all, cobra.ShellCompDirectiveNoFileComp
}

func eventTypes(home.Dir) (all []cobra.Completion) {
	for _, body := range events.Bodies() {
		all = append(all, string(body.Type()))
	}
	return all
}

// partialSettings returns as much of the settings as can be read.
func partialSettings(dir home.Dir) *config.Config {
	typed, _ := text.ReadFile(dir.Settings(), 1<<20)
	if _, err := os.Stat(dir.State("")); err != nil {
		// Loading settings without a host would create the home, to store the default host name there.
		typed = cmp.Or(typed, "host = 'unused'")
	}
	settings, _ := config.Reload(dir, config.Source{TOML: typed})
	return settings
}

func agentNames(dir home.Dir) []cobra.Completion {
	return slices.Sorted(maps.Keys(partialSettings(dir).Agents))
}

func projectNames(dir home.Dir) []cobra.Completion { return partialSettings(dir).ProjectNames() }

// recentNights lists this host's journals, newest first.
func recentNights(dir home.Dir) (all []cobra.Completion) {
	for _, size := range slices.Backward(store.Open(string(dir)).Sizes(partialSettings(dir).Host)) {
		all = append(all, size.Night)
	}
	return all
}

func taskIDs(dir home.Dir) (all []cobra.Completion) {
	raw, _ := text.ReadFile(dir.Schedule(), schedule.MaxSize)
	if file, err := schedule.Parse(dir.Schedule(), []byte(raw), schedule.Checks{}); err == nil {
		for _, task := range file.Tasks {
			all = append(all, strings.TrimSuffix(cobra.CompletionWithDesc(task.ID, text.Line(task.Name)), "\t"))
		}
	}
	return all
}
