package agents

import (
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
)

// cli is what is known of a built-in agent's program.
type cli struct {
	program string
	// places are where it alone is installed, and extensions where an editor keeps it.
	places, extensions []string
	// args returns its arguments. session is the one to resume, or "".
	args func(agent config.Agent, session string) []string
	// resume comes before a session's ID.
	resume []string
	// withheld variables are not inherited. login gives those that it is to have.
	withheld []string
	login    func(config.Agent, *config.Config) map[string]string
}

var clis = map[string]*cli{config.KindClaude: &claude, config.KindCodex: &codex, config.KindGemini: &gemini}

// Command is how to start an agent.
type Command struct {
	Argv []string
	// Inherited is the part of our environment that it gets, and Own what is set for it.
	Inherited, Own []string
	// Zone is its local time, in which it prints the end of a limit.
	Zone *time.Location
	// resume is the command that resumes a session, without the ID.
	resume []string
}

// CommandOf returns an agent's command for work in dir. The program is looked for at
// every start, since an update may move it during the night.
func CommandOf(agent config.Agent, settings *config.Config, dir string) (Command, error) {
	return commandIn(agent, settings, dir, "")
}

// commandIn is [CommandOf] for a session to resume. No CLI remembers its flags, so all are repeated.
func commandIn(agent config.Agent, settings *config.Config, dir, session string) (Command, error) {
	program, err := find(agent, settings.Lang)
	if err != nil {
		return Command{}, err
	}
	c := Command{Argv: []string{program}, Inherited: settings.Environ()}
	if len(agent.Command) > 0 {
		c.Argv = append(c.Argv, agent.Command[1:]...)
	}
	own := map[string]string{}
	args := agent.Args
	if known := clis[agent.Kind]; known != nil {
		c.resume = slices.Concat([]string{shellName(program, known.program)}, c.Argv[1:], known.resume)
		c.Inherited = settings.Environ(known.withheld...)
		own = known.login(agent, settings)
		args = known.args(agent, session)
		maps.DeleteFunc(own, func(_, value string) bool { return value == "" })
	}
	c.Argv = append(c.Argv, args...)
	for _, words := range [][]string{c.Argv, c.resume} {
		for i, word := range words {
			words[i] = strings.ReplaceAll(word, config.WorkdirMark, dir)
		}
	}
	if path := withNode(program); path != "" {
		c.Inherited = append(c.Inherited, "PATH="+path) // The last of two wins.
	}
	maps.Copy(own, agent.Env)
	c.Zone = localZone(own, settings.Zone)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		c.Own = append(c.Own, name+"="+own[name])
	}
	return c, nil
}

// localZone returns the zone that a child with these variables lives in. Where TZ is
// obeyed and nobody has set it, it is set to ours, so that the two agree.
func localZone(own map[string]string, ours *time.Location) *time.Location {
	_, inherited := os.LookupEnv("TZ")
	if runtime.GOOS == "windows" {
		return time.Local
	}
	if own["TZ"] == "" && !inherited && ours != time.Local {
		own["TZ"] = ours.String()
	}
	if zone, err := time.LoadLocation(own["TZ"]); err == nil && own["TZ"] != "" {
		return zone
	}
	return time.Local
}

var sessionID = text.Pattern(`^\w[\w.-]{0,127}$`)

// unlessGiven returns a flag and its value, unless the settings give that flag or one
// that conflicts with it. Some CLIs refuse the two together.
func unlessGiven(agent config.Agent, flag []string, alternatives ...string) []string {
	for _, word := range slices.Concat(agent.Command, agent.Args) {
		if name, _, _ := strings.Cut(word, "="); name == flag[0] || slices.Contains(alternatives, name) {
			return nil
		}
	}
	return flag
}

// resuming returns the arguments that resume a session, if there is one.
func resuming(flag, session string) []string {
	if session == "" {
		return nil
	}
	return []string{flag, session}
}

// LostAutoMode reports whether Claude Code was started in the permission mode "auto" and runs in
// its default mode, in which it may not write. It falls back so for a model that lacks "auto".
func (c Command) LostAutoMode(out ParsedOutput) bool {
	return flagValue(c.Argv, "--permission-mode") == "auto" && (out.PermissionMode == "default" || out.PermissionMode == "manual")
}

// ResumeWords returns a resume command with a session's ID, or nil if either is missing. The ID
// is the agent's text, and a person will paste it into a shell.
func ResumeWords(command []string, session string) []string {
	if command == nil || !sessionID().MatchString(session) {
		return nil
	}
	return append(slices.Clone(command), session)
}
