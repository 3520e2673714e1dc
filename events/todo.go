package events

// More reasons about the TODO file.
const (
	// ReasonUnderClosed marks an unread list that looks like tasks, but is in a done or closed section.
	ReasonUnderClosed Reason = "under-closed"
)
