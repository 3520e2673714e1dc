package config

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"nightledger.example/ledger/internal/text"
)

// The kinds of source. [KindCommand] is one too.
const (
	KindFile   = "file"
	KindGitHub = "github"
	KindGitLab = "gitlab"
	KindGitea  = "gitea"
)

// GitUser is the user name with which git sends a forge's token. All three forges take it.
const GitUser = "x-access-token"

// WorkSource is a [[source]] table.
type WorkSource struct {
	// Key is the table's place in the settings, as "source[2]". Name stands for it in messages.
	Key, Name, Kind string
	// Workdir and Project are for the items that name neither. Both may be empty.
	Workdir, Project string
	// Timeout bounds a command, and each request to a forge.
	Timeout time.Duration
	// Unset says which variable has no value. The source then cannot be read, and the others run.
	Unset string

	// Path is a file's. Command and Env are a command's, and Env holds NAME=value.
	Path         string
	Command, Env []string

	// URL is the root of a forge's API, without a slash at its end.
	URL, Repo, Label, Token string
	// Authors are trusted besides those with write access. They are in lower case.
	Authors      []string
	PullRequests bool
	// Push is the remote that gets the branches, or empty for the one that has Repo.
	Push string
}

// IsForge reports whether the source's items are issues.
func (s WorkSource) IsForge() bool { return s.Kind != KindFile && s.Kind != KindCommand }

type sourceTable struct {
	Kind         string            `toml:"kind" example:"\"github\""`
	Name         string            `toml:"name" example:"\"backlog\""`
	Workdir      string            `toml:"workdir" example:"\"~/src/app\""`
	Project      string            `toml:"project" example:"\"site\""`
	Path         string            `toml:"path" example:"\"~/src/client/TODO.md\""`
	Command      []string          `toml:"command" example:"[\"my-tracker\", \"ready\"]"`
	Env          map[string]string `toml:"env" example:"{ NAME = \"value\" }"`
	Timeout      *scalar           `toml:"timeout" example:"\"30s\""`
	URL          string            `toml:"url" example:"\"https://git.example.com\""`
	Repo         string            `toml:"repo" example:"\"owner/name\""`
	Label        string            `toml:"label" example:"\"night\""`
	Token        string            `toml:"token" example:"\"${FORGE_TOKEN}\""`
	Authors      []string          `toml:"authors" example:"[\"a-user-name\"]"`
	PullRequests bool              `toml:"pull_requests" example:"true"`
	Push         string            `toml:"push" example:"\"origin\""`
}

// sourceKeys holds the keys that each kind takes, besides kind, name, workdir and project.
var sourceKeys = map[string]string{
	KindFile: "path", KindCommand: "command env timeout", KindGitHub: forgeKeys, KindGitLab: forgeKeys, KindGitea: forgeKeys,
}

const forgeKeys = "url repo label token authors pull_requests push timeout"

func (r *reader) sources(f file) {
	c := r.config
	for i, typed := range f.Source {
		s := WorkSource{Key: fmt.Sprintf("source[%d]", i+1)}
		key := s.Key + "."
		r.concealToken(typed.Token)
		kind := strings.NewReplacer("forgejo", KindGitea, "codeberg", KindGitea).Replace(text.Fold(typed.Kind))
		s.Kind = r.word(key+"kind", kind, slices.Sorted(maps.Keys(sourceKeys))...)
		s.Timeout = value(r, key+"timeout", typed.Timeout, ParseDuration, 30*time.Second)
		if strings.TrimSpace(typed.Workdir) != "" {
			s.Workdir = r.path(key+"workdir", typed.Workdir)
		}
		project, err := c.Project(typed.Project)
		if err != nil {
			r.fail(key+"project", err)
		}
		s.Project = project.Name
		switch s.Kind {
		case KindFile:
			r.fileSource(&s, typed)
		case KindCommand:
			r.commandSource(&s, typed)
		case KindGitHub, KindGitLab, KindGitea:
			r.forgeSource(&s, typed)
		default:
			continue
		}
		s.Name = cmp.Or(text.Line(typed.Name), s.Name)
		for field, value := range reflect.ValueOf(typed).Fields() {
			if name := field.Tag.Get("toml"); !value.IsZero() && !slices.Contains(strings.Fields("kind name workdir project "+sourceKeys[s.Kind]), name) {
				r.warn(key+name, text.F("a source of kind %q does not use it; remove it, or change kind",
					"kind が %q のソースでは使いません。削除するか、kind を変えてください", s.Kind))
			}
		}
		if slices.ContainsFunc(c.Sources, func(other WorkSource) bool { return other.Name == s.Name }) {
			s.Name = fmt.Sprintf("%s (%s)", s.Name, cmp.Or(s.Label, s.Key))
		}
		c.Sources = append(c.Sources, s)
	}
	c.Night.HasSources = len(c.Sources) > 0
	if f.Night.Todo == "" {
		c.Night.DefaultTodo = c.Night.Todo
	}
}

// concealToken keeps a token from children, also where another variable, such as GH_TOKEN, has it too.
func (r *reader) concealToken(typed string) {
	r.conceal(typed)
	token := strings.TrimSpace(r.fill(typed))
	// A shorter value could be part of any variable.
	if len(token) < 8 {
		return
	}
	r.config.Secrets = append(r.config.Secrets, token, base64.StdEncoding.EncodeToString([]byte(GitUser+":"+token)))
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); strings.Contains(value, token) && !publicVariable.MatchString(name) {
			r.config.Private = append(r.config.Private, name)
		}
	}
}

// fillSource fills in the variables of a source's value, and notes one that is not set.
func (r *reader) fillSource(s *WorkSource, typed string) string {
	for _, name := range References(typed) {
		if r.config.Lookup(name) == "" {
			s.Unset = r.say(r.noValue(name))
		}
	}
	return r.fill(typed)
}

func (r *reader) fileSource(s *WorkSource, typed sourceTable) {
	if strings.TrimSpace(typed.Path) == "" {
		r.fail(s.Key+".path", text.F(`it is missing; write path = '~/src/client/TODO.md'`,
			"設定されていません。path = '~/src/client/TODO.md' のように書いてください"))
	}
	s.Path = r.path(s.Key+".path", typed.Path)
	s.Name = s.Path
	if s.Project == "" {
		s.Workdir = cmp.Or(s.Workdir, filepath.Dir(s.Path))
	}
}

func (r *reader) commandSource(s *WorkSource, typed sourceTable) {
	if len(typed.Command) == 0 || strings.TrimSpace(typed.Command[0]) == "" {
		r.fail(s.Key+".command", text.F(`it is missing; write the program and its arguments, like command = ["my-tracker", "ready"]`,
			`設定されていません。command = ["my-tracker", "ready"] のように、プログラムと引数を書いてください`))
		return
	}
	for _, word := range typed.Command {
		s.Command = append(s.Command, r.fillSource(s, word))
	}
	if strings.ContainsAny(s.Command[0], `/\`) {
		s.Command[0] = r.home.Resolve(s.Command[0])
	}
	for _, name := range slices.Sorted(maps.Keys(typed.Env)) {
		if secretName.MatchString(name) {
			r.concealToken(typed.Env[name])
		}
		s.Env = append(s.Env, name+"="+r.fillSource(s, typed.Env[name]))
	}
	s.Name = filepath.Base(s.Command[0])
}

var repoName = text.Pattern(`^[\w.-]+(?:/[\w.-]+)+$`)

func (r *reader) forgeSource(s *WorkSource, typed sourceTable) {
	key := s.Key + "."
	s.Repo = strings.TrimSuffix(strings.Trim(typed.Repo, " /\u3000"), ".git")
	s.Name, s.Label = s.Repo, strings.TrimSpace(typed.Label)
	s.Token = strings.TrimSpace(r.fillSource(s, typed.Token))
	s.PullRequests, s.Push = typed.PullRequests, r.gitName(key+"push", typed.Push)
	for _, author := range typed.Authors {
		s.Authors = append(s.Authors, strings.TrimPrefix(strings.TrimSpace(text.Fold(author)), "@"))
	}
	if !repoName().MatchString(s.Repo) || strings.Contains(s.Repo, "..") || s.Kind != KindGitLab && strings.Count(s.Repo, "/") > 1 {
		r.fail(key+"repo", text.F(`%s is not a repository's name; write repo = "owner/name", and the server under url`,
			`%s はリポジトリの名前ではありません。repo = "owner/name" の形で書き、サーバーは url に書いてください`, r.quote(typed.Repo)))
	}
	switch {
	case s.Label == "":
		r.fail(key+"label", text.F(`it is missing; write label = "night", and put that label on the issues to run`,
			`設定されていません。label = "night" のように書き、実行する issue にそのラベルを付けてください`))
	case strings.Contains(s.Label, ","), s.Kind == KindGitLab && (strings.EqualFold(s.Label, "none") || strings.EqualFold(s.Label, "any")):
		r.fail(key+"label", text.F("the forge reads %s as a filter, and not as one label; use another label",
			"%s は1つのラベルではなく絞り込みの条件として解釈されます。別のラベルを使ってください", r.quote(s.Label)))
	}
	switch {
	case strings.TrimSpace(typed.Token) == "":
		r.fail(key+"token", text.F(`it is missing; write token = "${FORGE_TOKEN}", and put the token in secrets.env`,
			`設定されていません。token = "${FORGE_TOKEN}" と書き、トークンを secrets.env に入れてください`))
	case strings.ContainsFunc(s.Token, func(c rune) bool { return c <= ' ' || c >= unicode.MaxASCII }):
		s.Unset = r.say(text.F("%stoken has a space or a character that no token has; copy it again",
			"%stoken に空白か、トークンに使われない文字が含まれています。コピーし直してください", key))
	}
	address := strings.TrimSpace(r.expand(key+"url", typed.URL))
	u, err := url.Parse(cmp.Or(address, map[string]string{KindGitHub: "https://api.github.com", KindGitLab: "https://gitlab.com"}[s.Kind]))
	if err != nil || !isHTTP(u.String()) || u.User != nil || u.RawQuery != "" {
		r.fail(key+"url", text.F(`write the server's address, like "https://git.example.com", without a user or a password`,
			`サーバーのアドレスを、"https://git.example.com" のようにユーザー名もパスワードも付けずに書いてください`))
		return
	}
	loopback := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	if u.Scheme == "http" && !loopback {
		r.warn(key+"url", text.F("over http the token crosses the network in the clear; use https",
			"http ではトークンが暗号化されずにネットワークを流れます。https を使ってください"))
	}
	s.URL = apiRoot(s.Kind, u, loopback)
}

// apiRoot returns the root of a forge's API, from that or from the address of its site.
func apiRoot(kind string, u *url.URL, loopback bool) string {
	host, path := strings.ToLower(u.Host), strings.TrimRight(u.Path, "/")
	suffix := map[string]string{KindGitHub: "/api/v3", KindGitLab: "/api/v4", KindGitea: "/api/v1"}[kind]
	switch {
	case kind != KindGitHub:
	case host == "github.com" || host == "www.github.com":
		return "https://api.github.com"
	// GitHub's own API has no prefix, and neither has a local proxy of it.
	case path == "" && (strings.HasPrefix(host, "api.") || loopback):
		suffix = ""
	}
	return u.Scheme + "://" + host + strings.TrimSuffix(path, suffix) + suffix
}
