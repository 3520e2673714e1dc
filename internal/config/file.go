package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"nightledger.example/ledger/internal/text"
)

// file is ledger.toml as it is typed. The error for a wrong type quotes the example tag.
type file struct {
	Language  string `toml:"language" example:"\"ja\""`
	Timezone  string `toml:"timezone" example:"\"Asia/Tokyo\""`
	Host      string `toml:"host" example:"\"desk\""`
	Heartbeat string `toml:"heartbeat" example:"\"${HC_URL}\""`
	Night     struct {
		Enabled       *bool    `toml:"enabled" example:"true"`
		Start         *scalar  `toml:"start" example:"\"00:30\""`
		Deadline      *scalar  `toml:"deadline" example:"\"07:30\""`
		Verify        *scalar  `toml:"verify" example:"\"07:45\""`
		Count         *scalar  `toml:"count" example:"\"all\""`
		Timeout       *scalar  `toml:"timeout" example:"\"35m\""`
		MinSlot       *scalar  `toml:"min_slot" example:"\"10m\""`
		Stall         *scalar  `toml:"stall" example:"\"15m\""`
		Todo          string   `toml:"todo" example:"\"todo.md\""`
		Workdir       string   `toml:"workdir" example:"\"~/src/app\""`
		Headings      []string `toml:"headings" example:"[\"pendientes\"]"`
		Agents        []string `toml:"agents" example:"[\"claude\"]"`
		Prepare       []Step   `toml:"prepare" example:"[{ run = \"npm ci\", required = true }]"`
		Check         string   `toml:"check" example:"\"go test ./...\""`
		Worktree      bool     `toml:"worktree" example:"false"`
		WorktreeSetup string   `toml:"worktree_setup" example:"\"npm ci\""`
		Route         bool     `toml:"route" example:"false"`
		WaitForReset  *bool    `toml:"wait_for_reset" example:"true"`
		FixRounds     *int     `toml:"fix_rounds" example:"2"`
		Breaker       *int     `toml:"breaker" example:"3"`
		MaxTries      *int     `toml:"max_tries" example:"5"`
		TrustClaims   bool     `toml:"trust_claims" example:"false"`
		Reviewer      string   `toml:"reviewer" example:"\"codex\""`
		Protect       []string `toml:"protect" example:"[\"migrations/\"]"`
		Land          bool     `toml:"land" example:"true"`
		Base          string   `toml:"base" example:"\"origin/main\""`
		Push          string   `toml:"push" example:"\"origin\""`
		Parallel      *int     `toml:"parallel" example:"2"`
		MaxWaiting    *int     `toml:"max_waiting" example:"10"`
		Days          []string `toml:"days" example:"[\"mon\", \"tue\"]"`
	} `toml:"night"`
	Projects map[string]projectTable `toml:"projects"`
	Delegate struct {
		Agents []string `toml:"agents" example:"[\"codex\", \"claude\"]"`
		Cheap  []string `toml:"cheap" example:"[\"gemini\"]"`
	} `toml:"delegate"`
	Budget struct {
		UnattendedPerDay *int    `toml:"unattended_per_day" example:"8"`
		NightUSD         *scalar `toml:"night_usd" example:"20"`
		WeekUSD          *scalar `toml:"week_usd" example:"100"`
	} `toml:"budget"`
	Retention struct {
		Days *int `toml:"days" example:"30"`
	} `toml:"retention"`
	Agents map[string]agentTable `toml:"agents"`
	Notify []channelTable        `toml:"notify"`
	Log    logTable              `toml:"log"`
	Source []sourceTable         `toml:"source"`
	Web    struct {
		URL string `toml:"url" example:"\"https://desk.example.net:8080\""`
	} `toml:"web"`
}

type agentTable struct {
	Kind         string            `toml:"kind" example:"\"command\""`
	Command      []string          `toml:"command" example:"[\"./my-agent\", \"--yes\"]"`
	Args         []string          `toml:"args" example:"[\"--max-turns\", \"50\"]"`
	Env          map[string]string `toml:"env" example:"{ NAME = \"value\" }"`
	Billing      string            `toml:"billing" example:"\"api\""`
	Account      string            `toml:"account" example:"\"team\""`
	Model        string            `toml:"model" example:"\"sonnet\""`
	MaxBudgetUSD *scalar           `toml:"max_budget_usd" example:"5"`
	BaseURL      string            `toml:"base_url" example:"\"http://127.0.0.1:8080/v1\""`
	Key          string            `toml:"key" example:"\"${DEEPSEEK_API_KEY}\""`
	Timeout      *scalar           `toml:"timeout" example:"\"3m\""`
	InputUSD     *scalar           `toml:"usd_per_million_in" example:"1.25"`
	OutputUSD    *scalar           `toml:"usd_per_million_out" example:"10"`
	LimitPattern string            `toml:"limit_pattern" example:"'quota|out of credits'"`
	Allow        []string          `toml:"allow" example:"[\"execute\", \"fetch\"]"`
	Mode         string            `toml:"mode" example:"\"default\""`
	WSL          *bool             `toml:"wsl" example:"true"`
	Mounts       map[string]string `toml:"mounts" example:"{ '~/src' = '/work' }"`
}

// scalar is a value that may be typed with or without quotes.
type scalar struct{ text string }

func (s *scalar) UnmarshalText(raw []byte) error {
	s.text = string(raw)
	return nil
}

// An input method or a web page can leave invisible spaces that TOML rejects. They are replaced
// with plain spaces, up to where a value begins.
var (
	beforeValue = regexp.MustCompile(`(?m)^[ \t\x{a0}　]*(?:[\w.-]+[ \t\x{a0}　]*=[ \t\x{a0}　]*)?`)
	oddSpaces   = strings.NewReplacer("\u00a0", " ", "　", " ")
)

// decode reads the TOML, and reports bad syntax, unknown keys and wrong types.
func (r *reader) decode() (f file) {
	if strings.ContainsRune(r.source.TOML, 0) {
		line := 1 + strings.Count(r.source.TOML[:strings.IndexByte(r.source.TOML, 0)], "\n")
		// The decoder still reads what comes before, which may hold a channel.
		r.halt(line, "the file holds NUL bytes, as after a power loss while it was saved; restore it from a backup, or write it again")
	}
	source := beforeValue.ReplaceAllStringFunc(r.source.TOML, oddSpaces.Replace)
	scan := scanKeys(source)
	r.lines = scan.lines
	r.config.hasValues = scan.values > 0
	r.config.keys = slices.Sorted(maps.Keys(scan.lines))
	if scan.overLimit != "" {
		r.halt(scan.line, scan.overLimit)
		return f
	}
	if problem := r.referencesOverLimit(); problem != "" {
		r.halt(0, problem)
		return f
	}
	err := toml.Unmarshal([]byte(source), &f)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		r.halt(line, r.malformed(line, strings.TrimPrefix(bad.Error(), "toml: ")))
	} else if err != nil {
		r.failAt(0, strings.TrimPrefix(err.Error(), "toml: ")+"; write each key and each [table] once")
	}
	for _, unknown := range scan.unknown[:min(len(scan.unknown), maxProblems)] {
		r.failAt(unknown.line, unknownKey(r.maskAll(unknown.key)))
	}
	return f
}

// keyAt returns the key whose value holds a line, without array indexes.
func (r *reader) keyAt(line int) []string {
	best, at := "", 0
	for key, starts := range r.lines {
		if starts <= line && (starts > at || starts == at && len(key) > len(best)) {
			best, at = key, starts
		}
	}
	return strings.Split(index.ReplaceAllString(best, ""), ".")
}

var index = regexp.MustCompile(`\[\d+\]`)

func (r *reader) malformed(line int, problem string) string {
	typed := ""
	if lines := strings.Split(r.source.TOML, "\n"); line >= 1 && line <= len(lines) {
		typed = r.masker.Text(lines[line-1])
	}
	name, _, assigns := strings.Cut(typed, "=")
	key := r.keyAt(line)
	field, _, known := lookup(key)
	switch {
	case strings.Contains(problem, "already") || strings.Contains(problem, "duplicate"):
		return problem + "; write each key and each [table] once"
	case strings.Contains(problem, "cannot") && known == len(key) && field.Tag.Get("example") != "":
		return fmt.Sprintf("%s has the wrong type; write it like %s = %s", strings.Join(key, "."), key[len(key)-1], field.Tag.Get("example"))
	case strings.Contains(problem, "cannot") && key[0] == "notify":
		return "notify is a list of tables; write [[notify]], with two brackets, above each channel"
	case strings.Contains(problem, "cannot") && key[0] == "source":
		return "source is a list of tables; write [[source]], with two brackets, above each source"
	case strings.Contains(problem, "cannot") && known > 0:
		return fmt.Sprintf("%[1]s is a table; write [%[1]s] on a line of its own, and its keys below", strings.Join(key[:known], "."))
	case assigns && strings.Contains(typed, `\`):
		return fmt.Sprintf(`%s: %s; put a Windows path in single quotes, like 'C:\work'`, text.Head(strings.TrimSpace(name), 40), problem)
	case assigns:
		return fmt.Sprintf(`%s: %s; put text in plain quotes, like key = "text"`, text.Head(strings.TrimSpace(name), 40), problem)
	}
	return problem + `; a line is a [table], a # comment, or key = "value"`
}

// lookup follows a key through file. It returns the last field that it found, the
// keys that could have come next, and how many parts of the key are known.
func lookup(key []string) (field reflect.StructField, next []string, known int) {
	t := reflect.TypeFor[file]()
	for ; known < len(key); known++ {
		if t.Kind() == reflect.Slice {
			t = t.Elem()
		}
		if t.Kind() == reflect.Map {
			t = t.Elem()
			continue
		}
		if t.Kind() != reflect.Struct {
			return field, nil, known
		}
		next = nil
		found := false
		for f := range t.Fields() {
			next = append(next, f.Tag.Get("toml"))
			if strings.EqualFold(f.Tag.Get("toml"), key[known]) {
				field, found = f, true
			}
		}
		if !found {
			return field, next, known
		}
		t = field.Type
	}
	return field, nil, known
}

func unknownKey(key []string) string {
	_, choices, known := lookup(key)
	known = min(known, len(key)-1)
	problem := "unknown key " + text.Head(strings.Join(key[:known+1], "."), 80)
	if known == 1 && len(key) > 2 && strings.EqualFold(key[0], key[1]) {
		return fmt.Sprintf("%s; under [%s], write %s alone", problem, key[0], strings.Join(key[2:], "."))
	}
	for _, table := range []string{"", "night", "budget"} {
		path := strings.Fields(table + " " + key[known])
		if _, _, n := lookup(path); n == len(path) && table == "" {
			return problem + "; it belongs at the top of the file, above the first [table]"
		} else if n == len(path) {
			return problem + "; it belongs under [" + table + "]"
		}
	}
	if _, _, n := lookup([]string{"notify", key[known]}); n == 2 && key[0] != "log" && key[0] != "agents" && key[0] != "source" && key[0] != "web" && (key[known] == "kind" || text.Near(key[known], choices) == "") {
		return problem + "; if it is a channel's, write a line [[notify]] above it"
	}
	return problem + text.Suggest(key[known], choices).Error()
}
