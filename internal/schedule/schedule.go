// Package schedule reads and edits schedule.json, the file of recurring tasks.
//
// [Parse] turns the file's bytes into tasks, or lists all that is wrong with it. Each
// task's [Rule] says when it is due. [Add], [Set] and [Remove] return the bytes with
// one change made and the rest as it was typed; they need only valid syntax, so run
// Parse on what they return. Nothing here reads a file or a clock.
package schedule

import "time"

// MaxSize is the size in bytes of the biggest file that is read.
const MaxSize = 4 << 20

const (
	maxTasks       = 5000
	defaultTimeout = 60 * time.Minute
	defaultCatchUp = 120 * time.Minute
)

// File is a schedule with no mistakes in it.
type File struct {
	Defaults Options
	Tasks    []Task // in file order
}

// Options are what "defaults" sets and a task may override.
type Options struct {
	Agent, Model, Workdir string
	MaxBudgetUSD          float64 // 0 if the file sets none
	Timeout, CatchUp      time.Duration
	Retries               int
}

// Task is one recurring task.
type Task struct {
	ID, Name string
	Enabled  bool
	Rule     Rule
	Command  []string // nil for a task that runs its prompt
	Project  string   // as it is typed
	Options           // with the defaults filled in
	OwnModel bool     // the task itself sets model
}

// Checks validate what is outside the file. Either may be nil. Their errors must name the fix.
type Checks struct {
	// Agent returns the configured name of an agent.
	Agent func(typed string) (name string, err error)
	// Project checks the name of a project.
	Project func(typed string) error
	// Prompt checks the prompt of each enabled task that has no command.
	Prompt func(id string) error
}
