package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"nightledger.example/ledger/internal/jsonedit"
	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/text"
)

const maxMistakes = 50

var errTooBig = text.F("the file is over %d MiB; keep long text in the prompt files",
	"ファイルが %d MiB を超えています。長い文章はプロンプトファイルに書いてください", MaxSize>>20)

// Parse reads a schedule. Its error lists all the mistakes, one per line, each with the
// path, line, task and fix. It stops at a syntax error. See [quote] for secrets in errors.
func Parse(path string, raw []byte, checks Checks) (*File, error) {
	if len(raw) > MaxSize {
		return nil, fmt.Errorf("%s:1: %w", path, errTooBig)
	}
	r := reader{checks: checks, ids: map[string]int{}}
	d, bad := parseFile(raw)
	if bad != nil {
		return nil, mistakeList{path, []mistake{*bad}}
	}
	file := r.file(d.Root)
	if len(r.mistakes) == 0 {
		return file, nil
	}
	order.By(r.mistakes, func(a, b mistake) int { return cmp.Compare(a.Line, b.Line) })
	if r.atLimit() {
		r.mistakes[maxMistakes].Message = text.F("there are more mistakes from here on; fix those above and check again",
			"この先にも誤りがあります。ここまでを直してから、もう一度検査してください")
	}
	return nil, mistakeList{path, r.mistakes}
}

// reader turns nodes into a File, and continues after a mistake to find the rest.
type reader struct {
	checks   Checks
	ids      map[string]int // the line of each id so far, folded
	where    func() error   // names the part being read; nil at the top level
	mistakes []mistake
}

func (r *reader) atLimit() bool { return len(r.mistakes) > maxMistakes }

func (r *reader) fail(n *jsonedit.Node, message error) {
	if r.atLimit() {
		return
	}
	if r.where != nil {
		message = text.F("%v: %v", "%v: %v", r.where(), message)
	}
	r.mistakes = append(r.mistakes, mistake{Line: n.Line, Message: message})
}

// members holds an object's values by their canonical keys, and each node's Key is set to
// that key. A null counts as absent.
type members map[string]*jsonedit.Node

func (r *reader) members(n *jsonedit.Node, known []string) members {
	found := make(members, len(n.Items))
	for _, member := range n.Items {
		if r.atLimit() {
			break
		}
		name := keyName(member.Key)
		switch first := found[name]; {
		case member.Kind == jsonedit.Null && slices.Contains(known, name):
		case !slices.Contains(known, name):
			r.fail(member, unknownKey(member.Key, known))
		case first != nil:
			r.fail(member, text.F("%q is already set on line %d; keep one of them", "%q は %d行目ですでに設定されています。1つだけ残してください", name, first.Line))
		default:
			member.Key = name
			found[name] = member
		}
	}
	return found
}

func (r *reader) file(root *jsonedit.Node) *File {
	if root.Kind != jsonedit.Object {
		r.fail(root, text.F(`the file holds %s; write {"tasks": [ … ]} around the tasks`,
			`ファイルの内容が %s になっています。タスクを {"tasks": [ … ]} で囲んでください`, describe(root)))
		return nil
	}
	top := r.members(root, fileKeys)
	defaults, tasks := top["defaults"], top["tasks"]
	file := &File{Defaults: Options{Timeout: defaultTimeout, CatchUp: defaultCatchUp}}
	hasDefaults := defaults != nil && r.checkKind(defaults, jsonedit.Object)
	if hasDefaults {
		r.where = func() error { return errors.New(defaultsID) }
		r.options(r.members(defaults, defaultsKeys), &file.Defaults)
		r.where = nil
	}
	hasTasks := tasks != nil && r.checkKind(tasks, jsonedit.List)
	if !hasTasks {
		return file
	}
	if len(tasks.Items) > maxTasks {
		r.fail(tasks, text.F("there are %d tasks; keep it to %d", "タスクが %d 件あります。%d 件までにしてください", len(tasks.Items), maxTasks))
		return nil
	}
	file.Tasks = make([]Task, 0, len(tasks.Items))
	for i, n := range tasks.Items {
		r.where = sync.OnceValue(func() error {
			if id := typedID(n); id != "" {
				return text.F("task %v", "タスク %v", quote(id))
			}
			return text.F("task %d", "%d番目のタスク", i+1)
		})
		if r.atLimit() {
			break
		} else if n.Kind != jsonedit.Object {
			r.fail(n, text.F(`it is %s; write a task as {"id": "report", "time": "03:00", "freq": "daily"}`,
				`%s になっています。タスクは {"id": "report", "time": "03:00", "freq": "daily"} のように書いてください`, describe(n)))
			continue
		}
		file.Tasks = append(file.Tasks, r.task(n, file.Defaults))
	}
	return file
}

func (r *reader) task(n *jsonedit.Node, defaults Options) Task {
	m := r.members(n, taskKeys)
	task := Task{
		ID:      r.id(n, m["id"]),
		Name:    text.Line(r.text(m["name"])),
		Enabled: m["enabled"] == nil || r.boolean(m["enabled"]),
		Rule:    r.rule(n, m),
		Command: r.command(m["command"]),
		Project: r.text(m["project"]),
		Options: defaults,
	}
	r.options(m, &task.Options)
	task.OwnModel = hasText(m["model"])
	if task.Project != "" {
		r.project(m, &task)
	}
	if m["command"] != nil {
		if hasText(m["agent"]) {
			r.fail(m["agent"], text.F(`a task with a "command" runs no "agent"; remove one of them`,
				`"command" のあるタスクは "agent" を実行しません。どちらかを削除してください`))
		}
	} else if task.Enabled && task.ID != "" && r.checks.Prompt != nil {
		if err := r.checks.Prompt(task.ID); err != nil {
			r.fail(n, err)
		}
	}
	return task
}

// project checks a task's project. That has a workdir, so the one of "defaults" does not apply.
func (r *reader) project(m members, task *Task) {
	if !hasText(m["workdir"]) {
		task.Workdir = ""
	}
	if m["command"] != nil {
		r.fail(m["project"], text.F(`a task with a "command" is in no "project"; remove one of them`,
			`"command" のあるタスクは "project" に入れられません。どちらかを削除してください`))
	} else if r.checks.Project != nil && r.checks.Project(task.Project) != nil {
		r.fail(m["project"], text.F("%s is not a project; name a table [projects.NAME] of ledger.toml",
			"%s というプロジェクトはありません。ledger.toml の [projects.NAME] にある名前を書いてください", quote(task.Project)))
	}
}

// id returns "" for an id that cannot be used.
func (r *reader) id(task, n *jsonedit.Node) string {
	if n == nil {
		r.fail(task, text.F(`it has no "id"; add one, such as "id": %s`, `"id" がありません。"id": %s のように追加してください`, example("id")))
		return ""
	}
	isText := r.checkKind(n, jsonedit.String)
	if !isText {
		return ""
	}
	id := jsonedit.Trim(n.Text)
	if err := checkID(id); err != nil {
		r.fail(n, err)
		return ""
	}
	// Prompts are files, and Windows and macOS do not tell their names apart by case.
	folded := fold(id)
	if line, taken := r.ids[folded]; taken {
		r.fail(n, text.F("duplicate id, first used on line %d; rename one of them, by more than letter case",
			"id が %d行目と重複しています。どちらかの名前を変えてください。大文字と小文字は区別されません", line))
		return ""
	}
	r.ids[folded] = n.Line
	return id
}

// agent returns the configured name of an agent.
func (r *reader) agent(n *jsonedit.Node, typed string) string {
	if r.checks.Agent == nil {
		return typed
	}
	name, err := r.checks.Agent(typed)
	if err != nil && strings.Contains(err.Error(), "…") {
		// The check has cut the name, which may be a secret. See quote.
		r.fail(n, text.F("%s is not a known agent; name one from ledger.toml",
			"%s というエージェントはありません。ledger.toml にある名前を書いてください", quote(typed)))
	} else if err != nil {
		r.fail(n, err)
	}
	return name
}

// options overrides the options that m sets.
func (r *reader) options(m members, o *Options) {
	if agent := r.text(m["agent"]); agent != "" {
		o.Agent = r.agent(m["agent"], agent)
	}
	// A model's letter case is kept, since some providers tell names apart by it.
	o.Model = cmp.Or(norm.NFKC.String(r.text(m["model"])), o.Model)
	if dir := r.text(m["workdir"]); dir != "" {
		o.Workdir = r.path(m["workdir"], dir)
	}
	if n := m["max_budget_usd"]; n != nil {
		o.MaxBudgetUSD = r.number(n, budgetRange)
	}
	if n := m["timeout_minutes"]; n != nil {
		o.Timeout = minutes(r.number(n, timeoutRange))
	}
	if n := m["catch_up_minutes"]; n != nil {
		o.CatchUp = minutes(r.number(n, catchUpRange))
	}
	if n := m["retries"]; n != nil {
		o.Retries = int(r.number(n, retriesRange))
	}
}
