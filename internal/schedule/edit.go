package schedule

import (
	"slices"

	"nightledger.example/ledger/internal/jsonedit"
	"nightledger.example/ledger/internal/text"
)

// Add returns the file with a new task at its end, laid out like the task before it.
// An empty raw begins a new file. The values are "key=value", as for [Set].
func Add(raw []byte, id string, values []string) ([]byte, error) {
	d, err := open(raw)
	if err != nil {
		return nil, err
	}
	if err := d.checkNewID(id, nil); err != nil {
		return nil, err
	}
	given, err := parseAssignments(values, taskKeys, &jsonedit.Node{})
	if err != nil {
		return nil, err
	}
	all := []assignment{{key: "id", items: []string{jsonedit.Quote(id)}}}
	for _, a := range given {
		if a.key == "id" {
			return nil, text.F("the id is given twice; leave out id=", "id が2回指定されています。id= を取り除いてください")
		} else if a.items != nil {
			all = append(all, a)
		}
	}
	if err := d.ensure("tasks", "[]"); err != nil {
		return nil, err
	}
	style := d.taskStyle()
	var members []jsonedit.Render
	for _, a := range all {
		members = append(members, style.Member(a.key, a.value(style)))
	}
	d.Append(find(d.Root, "tasks"), style.Object(members), !d.Minified())
	return d.Bytes()
}

// Set returns the file with some keys of a task changed, or of the defaults if id is
// "defaults". The values are "key=value" as on a command line, and "key=" removes a
// key. A new freq drops the keys that it cannot use.
func Set(raw []byte, id string, values []string) ([]byte, error) {
	d, err := open(raw)
	if err != nil {
		return nil, err
	}
	if len(values) == 0 {
		return nil, text.F("there is nothing to set; give KEY=VALUE, such as time=03:00",
			"変更する内容がありません。time=03:00 のように KEY=VALUE を指定してください")
	}
	// Each change moves the nodes, so target looks its node up again.
	known := defaultsKeys
	target := func() *jsonedit.Node { return find(d.Root, "defaults") }
	if fold(id) == defaultsID {
		if err := d.ensure("defaults", "{}"); err != nil {
			return nil, err
		}
	} else {
		i, err := d.indexOf(id)
		if err != nil {
			return nil, err
		}
		known = taskKeys
		target = func() *jsonedit.Node { return d.tasks()[i] }
	}
	all, err := parseAssignments(values, known, target())
	if err != nil {
		return nil, err
	}
	for _, a := range append(all, unusedFreqKeys(all)...) {
		if a.key == "id" && slices.Contains(known, "id") {
			if err := d.checkNewID(a.word(), target()); err != nil {
				return nil, err
			}
		}
		if err := d.assign(target, a); err != nil {
			return nil, err
		}
	}
	return d.Bytes()
}

// Remove returns the file without a task. A comment that shares the task's lines goes
// with it, and all others stay.
func Remove(raw []byte, id string) ([]byte, error) {
	d, err := open(raw)
	if err != nil {
		return nil, err
	}
	i, err := d.indexOf(id)
	if err != nil {
		return nil, err
	}
	d.Remove(find(d.Root, "tasks"), i)
	return d.Bytes()
}

// unusedFreqKeys returns the removals that go with a change of freq. A key that was given
// along with it stays, so that Parse reports it.
func unusedFreqKeys(all []assignment) (removals []assignment) {
	index := func(key string) int {
		return slices.IndexFunc(all, func(a assignment) bool { return a.key == key })
	}
	i := index("freq")
	if i < 0 {
		return nil
	}
	freq := parseFreq(all[i].word())
	for _, key := range freqKeys {
		if freq != "" && freqOf(key) != freq && index(key) < 0 {
			removals = append(removals, assignment{key: key})
		}
	}
	return removals
}

func (d *document) tasks() []*jsonedit.Node {
	if tasks := find(d.Root, "tasks"); tasks != nil {
		return tasks.Items
	}
	return nil
}

// indexOf finds a task by its id as typed, or else in any letter case.
func (d *document) indexOf(id string) (int, error) {
	tasks := d.tasks()
	var ids []string
	var exact, loose []int
	for i, task := range tasks {
		switch typed := typedID(task); {
		case typed == "":
		case typed == id:
			exact = append(exact, i)
		case fold(typed) == fold(id):
			loose = append(loose, i)
		case checkID(typed) == nil:
			ids = append(ids, typed)
		}
	}
	if exact == nil {
		exact = loose
	}
	switch {
	case len(exact) == 1:
		return exact[0], nil
	case len(exact) > 1:
		return 0, text.F("the tasks on lines %d and %d both have the id %s; rename one of them in the file",
			"%d行目と%d行目のタスクの id が、どちらも %s です。ファイルでどちらかの名前を変えてください", tasks[exact[0]].Line, tasks[exact[1]].Line, quote(id))
	case len(ids) == 0:
		return 0, text.F("there is no task %s; add it first", "タスク %s はありません。先に追加してください", quote(id))
	case len(ids) > 10 && text.Near(id, ids) == "":
		return 0, text.F("there is no task %s; list the schedule to see the ids",
			"タスク %s はありません。スケジュールの一覧で id を確認してください", quote(id))
	}
	return 0, text.F("there is no task %s%s", "タスク %s はありません%s", quote(id), text.Suggest(id, ids))
}

// checkNewID returns an error if a new or renamed task cannot take this id.
func (d *document) checkNewID(id string, renamed *jsonedit.Node) error {
	if err := checkID(id); err != nil {
		return err
	}
	for _, task := range d.tasks() {
		if task != renamed && fold(typedID(task)) == fold(id) {
			return text.F("task %s already exists, on line %d; set its keys instead, or choose another id",
				"タスク %s は %d行目にすでにあります。そのキーを変更するか、別の id にしてください", quote(typedID(task)), task.Line)
		}
	}
	return nil
}
