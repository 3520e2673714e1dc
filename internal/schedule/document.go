package schedule

import (
	"errors"
	"slices"

	"nightledger.example/ledger/internal/jsonedit"
	"nightledger.example/ledger/internal/text"
)

const newFile = "{\n  \"tasks\": []\n}\n"

// maxSteps bounds how often one key's change may have the file parsed again.
const maxSteps = 100

var limits = jsonedit.Limits{
	Depth: 20, DepthFix: text.F("a task holds only words, numbers and plain lists", "タスクに書けるのは、文字列、数、入れ子のないリストだけです"),
	Values: 100 * maxTasks, ValuesFix: text.F("keep it to %d tasks", "タスクは %d 件までにしてください", maxTasks),
}

// parseFile checks only the syntax of a file.
func parseFile(raw []byte) (*jsonedit.Document, *mistake) {
	d, err := jsonedit.Open(raw, text.Encoding(raw), limits)
	if syntax, ok := errors.AsType[*jsonedit.SyntaxError](err); ok {
		return nil, syntax
	}
	if errors.Is(err, jsonedit.ErrEmpty) {
		return nil, &mistake{Line: 1, Message: text.F(`the file is empty; write {"tasks": []} for a schedule with no tasks`,
			`ファイルが空です。タスクのないスケジュールは {"tasks": []} と書いてください`)}
	}
	return d, nil
}

// document is a schedule being edited.
type document struct{ *jsonedit.Document }

func open(raw []byte) (*document, error) {
	if len(raw) > MaxSize {
		return nil, errTooBig
	}
	if len(raw) == 0 {
		raw = []byte(newFile)
	}
	d, bad := parseFile(raw)
	if bad != nil {
		return nil, bad
	}
	if d.Root.Kind != jsonedit.Object {
		return nil, &mistake{Line: d.Root.Line, Message: text.F(`the file is not an object; write {"tasks": [ … ]} around the tasks`,
			`ファイルがオブジェクトになっていません。タスクを {"tasks": [ … ]} で囲んでください`)}
	}
	for _, member := range d.Root.Items {
		key := keyName(member.Key)
		if member.Kind != jsonedit.Null && (key == "tasks" && member.Kind != jsonedit.List || key == "defaults" && member.Kind != jsonedit.Object) {
			return nil, &mistake{Line: member.Line, Message: text.F("%q cannot take %s; write it like %s", "%q の値を %s にはできません。%s のように書いてください", key, describe(member), example(key))}
		}
	}
	return &document{d}, nil
}

// ensure gives the file a top-level key, with an empty value if it has none.
func (d *document) ensure(key, empty string) error {
	value := jsonedit.Verbatim(empty)
	member := d.StyleOf(d.Root).Member(key, value)
	switch old, tasks := find(d.Root, key), find(d.Root, "tasks"); {
	case old != nil && old.Kind == jsonedit.Null:
		d.Replace(old, value)
	case old != nil:
	case tasks != nil && tasks == d.Root.Items[0]:
		d.Prepend(d.Root, member) // The defaults go above the tasks.
	default:
		d.Append(d.Root, member, true)
	}
	return d.Err()
}

// taskStyle returns the style of the last task.
func (d *document) taskStyle() jsonedit.Style {
	for _, task := range slices.Backward(d.tasks()) {
		if task.Kind == jsonedit.Object {
			return d.StyleOf(task)
		}
	}
	return d.StyleOf(nil)
}

// assign leaves the target with one member for the key, or with none.
func (d *document) assign(target func() *jsonedit.Node, a assignment) error {
	var places []int
	for i, member := range target().Items {
		if keyName(member.Key) == a.key {
			places = append(places, i)
		}
	}
	if len(places) > maxSteps {
		return &mistake{Line: target().Line, Message: text.F("%s is set %d times; keep one of them", "%s が %d 回設定されています。1つだけ残してください", quote(a.key), len(places))}
	}
	kept := min(len(a.items), len(places), 1)
	for _, i := range slices.Backward(places[kept:]) {
		d.Remove(target(), i)
	}
	style := d.StyleOf(target())
	switch old := find(target(), a.key); {
	case len(a.items) == 0:
	case old == nil:
		d.Append(target(), style.Member(a.key, a.value(style)), false)
	case len(old.Elements()) > 0 && len(old.Items)+len(a.items) <= maxSteps && (a.list || a.key == "time" || a.key == "weekday"):
		d.SetList(func() *jsonedit.Node { return find(target(), a.key) }, a.items)
	default:
		d.Replace(old, a.value(style))
	}
	return d.Err()
}
