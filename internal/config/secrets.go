package config

import (
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/text"
)

var (
	assignment = regexp.MustCompile(`^(?:(?i:export|set)\s+)?([A-Za-z_]\w*)\s*=\s*(.*)$`)
	// An unquoted value ends at a comment; a quoted one is taken as it stands.
	envValue  = regexp.MustCompile(`^(?:"(.*?)"|'(.*?)'|([^"'].*?|))(?:\s+#.*)?$`)
	reference = regexp.MustCompile(`\$\{([A-Za-z_]\w*)\}`)
	// publicVariable matches the variables that are not secret, and that a child needs.
	publicVariable = regexp.MustCompile(`(?i)^(?:PATH|HOME|USER|USERPROFILE|SHELL|TZ|LANG|LC_\w+|TMPDIR|TEMP|TMP|(?:HTTPS?|NO)_PROXY)$`)
	secretName     = regexp.MustCompile(`(?i)(?:^|_)(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD)$`)
)

// ownVariables are secret whether or not the settings name them.
var ownVariables = []string{"LEDGER_SCHEDULE_KEY", "LEDGER_WEB_TOKEN", "GEMINI_API_KEY", "DEEPSEEK_API_KEY", "GROQ_API_KEY"}

// readSecrets reads secrets.env. Its errors never quote a line.
func (r *reader) readSecrets() {
	c := r.config
	c.Values = map[string]string{}
	c.Private = append(c.Private, ownVariables...)
	proxies := map[string]string{}
	for i, line := range strings.Split(r.source.Secrets, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		var value []string
		parts := assignment.FindStringSubmatch(line)
		if parts != nil {
			value = envValue.FindStringSubmatch(parts[2])
		}
		if value == nil {
			r.report(text.F("%s:%d: this is not NAME=value; write one to a line, close its quotes, or start the line with #",
				"%s:%d: NAME=value の形になっていません。1行に1つずつ書く、引用符を閉じる、行頭に # を付ける、のいずれかで直してください", r.home.Secrets(), i+1))
			continue
		}
		c.Values[parts[1]] = value[1] + value[2] + value[3]
		if isProxyVariable(parts[1]) {
			proxies[strings.ToUpper(parts[1])] = c.Values[parts[1]]
		} else if !publicVariable.MatchString(parts[1]) {
			c.Private = append(c.Private, parts[1])
			c.Secrets = append(c.Secrets, c.Values[parts[1]])
		} else if !strings.Contains(r.source.TOML, "${"+parts[1]+"}") {
			r.warn("secrets.env", text.F("%[1]s here only fills ${%[1]s}; to give it to an agent, use agents.NAME.env",
				"ここに書いた %[1]s は ${%[1]s} の置き換えにしか使われません。エージェントに渡すには agents.NAME.env を使ってください", parts[1]))
		}
	}
	r.exportProxy(proxies)
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); len(value) >= 12 && secretName.MatchString(name) {
			c.Secrets = append(c.Secrets, value)
		}
	}
}

// Lookup returns a variable from the environment, or else from secrets.env.
func (c *Config) Lookup(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	return c.Values[name]
}

// Environ returns this process's environment for a child: without ledger's own secrets,
// and without any other variables that are named.
func (c *Config) Environ(withheld ...string) []string {
	withheld = slices.Concat(withheld, c.Private)
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(withheld, func(other string) bool {
			return name == other || runtime.GOOS == "windows" && strings.EqualFold(name, other)
		})
	})
}

// References lists the names that s refers to as ${NAME}.
func References(s string) (names []string) {
	for _, match := range reference.FindAllStringSubmatch(s, -1) {
		names = append(names, match[1])
	}
	return names
}

// expand fills in each ${NAME}. One that has no value is an error.
func (r *reader) expand(key, s string) string {
	for _, name := range References(s) {
		if r.config.Lookup(name) == "" {
			r.fail(key, r.noValue(name))
			if key == "heartbeat" || strings.HasPrefix(key, "notify") {
				r.unsetChannels++
			}
		}
	}
	return r.fill(s)
}

func (r *reader) noValue(name string) error {
	return text.F("${%[1]s} has no value; add a line %[1]s=… to %[2]s",
		"${%[1]s} に値がありません。%[2]s に %[1]s=… の行を追加してください", name, r.home.Secrets())
}

func (r *reader) fill(s string) string {
	return reference.ReplaceAllStringFunc(s, func(ref string) string { return r.config.Lookup(ref[2 : len(ref)-1]) })
}

// conceal marks the variables in s, and their values, as secret.
func (r *reader) conceal(s string) {
	for _, name := range slices.DeleteFunc(References(s), publicVariable.MatchString) {
		r.config.Private = append(r.config.Private, name)
		r.config.Secrets = append(r.config.Secrets, r.config.Lookup(name))
	}
}
