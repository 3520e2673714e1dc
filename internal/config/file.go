package config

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
