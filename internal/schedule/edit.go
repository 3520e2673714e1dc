package schedule

import (
	"errors"
	"fmt"
	"slices"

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
	given, err := parseAssignments(values, taskKeys, &node{})
	if err != nil {
		return nil, err
	}
	all := []assignment{{key: "id", items: []string{jsonString(id)}}}
	for _, a := range given {
		if a.key == "id" {
			return nil, errors.New("the id is given twice; leave out id=")
		} else if a.items != nil {
			all = append(all, a)
		}
	}
	if d.ensure("tasks", "[]"); d.err != nil {
		return nil, d.err
	}
	tasks := d.root.find("tasks")
	style := d.taskStyle(tasks)
	d.append(tasks, func(indent string) string { return style.object(all, indent) }, !d.minified())
	return d.result()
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
		return nil, errors.New("there is nothing to set; give KEY=VALUE, such as time=03:00")
	}
	// Each change moves the nodes, so the target is found afresh.
	known, target := defaultsKeys, func() *node { return d.root.find("defaults") }
	if fold(id) == defaultsID {
		if d.ensure("defaults", "{}"); d.err != nil {
			return nil, d.err
		}
	} else {
		i, err := d.indexOf(id)
		if err != nil {
			return nil, err
		}
		known, target = taskKeys, func() *node { return d.tasks()[i] }
	}
	all, err := parseAssignments(values, known, target())
	if err != nil {
		return nil, err
	}
	for _, a := range append(all, dropped(all)...) {
		if a.key == "id" && slices.Contains(known, "id") {
			if err := d.checkNewID(a.word(), target()); err != nil {
				return nil, err
			}
		}
		d.assign(target, a)
	}
	return d.result()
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
	d.remove(d.root.find("tasks"), i)
	return d.result()
}

// dropped returns the removals that go with a change of freq. A key that was given
// along with it stays, for Parse to object to.
func dropped(all []assignment) (removals []assignment) {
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

func (d *document) tasks() []*node {
	if tasks := d.root.find("tasks"); tasks != nil {
		return tasks.items
	}
	return nil
}

// indexOf finds a task by its id as typed, or else in any letter case.
func (d *document) indexOf(id string) (int, error) {
	tasks := d.tasks()
	var ids []string
	var exact, loose []int
	for i, task := range tasks {
		switch typed := task.id(); {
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
		return 0, fmt.Errorf("the tasks on lines %d and %d both have the id %s; rename one of them in the file", tasks[exact[0]].line, tasks[exact[1]].line, quote(id))
	case len(ids) == 0:
		return 0, fmt.Errorf("there is no task %s; add it first", quote(id))
	case len(ids) > 10 && text.Near(id, ids) == "":
		return 0, fmt.Errorf("there is no task %s; list the schedule to see the ids", quote(id))
	}
	return 0, fmt.Errorf("there is no task %s%s", quote(id), text.Suggest(id, ids))
}

// checkNewID says why an id cannot go to a new task, or to the one being renamed.
func (d *document) checkNewID(id string, renamed *node) error {
	if err := checkID(id); err != nil {
		return err
	}
	for _, task := range d.tasks() {
		if task != renamed && fold(task.id()) == fold(id) {
			return fmt.Errorf("task %s already exists, on line %d; set its keys instead, or choose another id", quote(task.id()), task.line)
		}
	}
	return nil
}
