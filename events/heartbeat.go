package events

// Heartbeat is the result of a ping to the user's monitor. It is recorded when a ping
// fails, and when the first one succeeds after that.
type Heartbeat struct {
	// Target is a short hash of the monitor's URL.
	Target string `json:"target"`
	// Error is empty if the ping arrived.
	Error string `json:"error,omitempty"`
}

// TopicHeartbeat is a notice that the last ping failed. Detail is the error.
const TopicHeartbeat Topic = "heartbeat"
