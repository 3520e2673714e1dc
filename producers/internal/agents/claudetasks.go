package agents

import "slices"

// claudeTask is an entry of Claude Code's list of background tasks.
type claudeTask struct {
	ID string `json:"task_id"`
}

// backgroundTasks follows the tasks that Claude Code runs beside its model. At its wait
// ceiling or on a signal, Claude Code stops them, empties the list and still reports a
// success. So an empty list does not show that they finished.
type backgroundTasks struct {
	// running is the length of the last list.
	running int
	// awaited holds the IDs of the listed tasks that have not reported their end.
	awaited []string
	// stopped holds the IDs of the tasks that were stopped since the model last replied.
	stopped []string
}

func (b backgroundTasks) unfinished() bool { return b.running > 0 || len(b.stopped) > 0 }

// list takes a new list. A task that leaves it after the result, with no status, counts as stopped.
func (b *backgroundTasks) list(tasks []claudeTask, afterResult bool) {
	var listed []string
	for _, task := range tasks[:min(len(tasks), maxOpenCalls)] {
		listed = append(listed, task.ID)
	}
	for _, id := range b.awaited {
		if afterResult && !slices.Contains(listed, id) {
			b.stop(id)
		}
	}
	b.running = len(tasks)
	b.awaited = listed
}

// update takes a task's new status. A task that stops during one of the model's tool
// calls was stopped by the model, or with the subagent that started it.
func (b *backgroundTasks) update(id, status string, inToolCall bool) {
	switch status {
	case "completed", "failed":
		b.stopped = without(b.stopped, id)
	case "killed", "stopped":
		if !inToolCall && slices.Contains(b.awaited, id) {
			b.stop(id)
		}
	default:
		return
	}
	b.awaited = without(b.awaited, id)
}

func (b *backgroundTasks) stop(id string) {
	if len(b.stopped) < maxOpenCalls {
		b.stopped = append(b.stopped, id)
	}
}

// without returns a copy of ids that lacks id. A snapshot may share the original.
func without(ids []string, id string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return other == id })
}
