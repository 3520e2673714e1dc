package events

// More reasons about the TODO file.
const (
	// ReasonUnderClosed marks an unread list that looks like tasks, but is in a done or closed section.
	ReasonUnderClosed Reason = "under-closed"
	// ReasonTodoOpenItems aborts a night whose TODO file has too many items to run. Detail is the limit.
	ReasonTodoOpenItems Reason = "todo-open-items"
	// ReasonTodoSecrets aborts a night whose titles have too much text that looks like secrets. Detail is the limit in KiB.
	ReasonTodoSecrets Reason = "todo-secrets"
	// ReasonTodoSymbols aborts a night whose TODO file has too many escape codes and ligatures. Detail is the limit.
	ReasonTodoSymbols Reason = "todo-symbols"
)
