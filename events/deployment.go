package events

// Deployment is the state of the install when a [Probe] was taken. In a home without scheduler
// entries, only Untold and LostChannels are set.
type Deployment struct {
	// Scheduler is windows, systemd, launchd or cron.
	Scheduler string `json:"scheduler"`
	// Since is when the night's entry was first installed.
	Since Time `json:"since"`
	// Retimed is when its times were last changed.
	Retimed *Time   `json:"retimed,omitempty"`
	Entries []Entry `json:"entries"`
	// Gone is the installed program's path, if the program is missing.
	Gone string `json:"gone,omitempty"`
	// Stale lists the settings that have changed since the install.
	Stale []string `json:"stale,omitempty"`
	// Zone is the settings' zone, if the scheduler cannot follow it all year.
	Zone string `json:"zone,omitempty"`
	// Missed lists the nights without a run since the last earlier one with a verdict.
	Missed []string `json:"missed,omitempty"`
	// Untold lists the nights since then that had a problem and have no verdict.
	Untold []Untold `json:"untold,omitempty"`
	// LostChannels is the path of the settings, if they have no usable channel any more and
	// the last good channels are in use.
	LostChannels string `json:"lost_channels,omitempty"`
}

// TopicLostChannels is a notice. Subject is the settings file that has lost its channels.
const TopicLostChannels Topic = "lost-channels"

// Untold is an earlier night that has no verdict, with the code that it would have had.
type Untold struct {
	Night string `json:"night"`
	Code  Code   `json:"code"`
	// Jobs are those that failed or were missed in it.
	Jobs []string `json:"jobs,omitempty"`
}

// Standing is how an entry compares with what was installed.
type Standing string

// The standings. With StandingUnknown, the scheduler could not be asked.
const (
	StandingOK       Standing = "ok"
	StandingMissing  Standing = "missing"
	StandingDisabled Standing = "disabled"
	StandingDrifted  Standing = "drifted"
	StandingUnknown  Standing = "unknown"
)

// The jobs that every install has, unless the night is off.
const (
	JobNight    = "night"
	JobVerify   = "verify"
	JobDispatch = "dispatch"
)

// Entry is one of the scheduler's entries.
type Entry struct {
	Job      string   `json:"job"`
	Name     string   `json:"name"`
	Standing Standing `json:"standing"`
	// Detail says what differs, or why the scheduler could not be asked.
	Detail string `json:"detail,omitempty"`
	// Repaired is whether it was then registered again, and Unrepaired why that failed.
	Repaired   bool   `json:"repaired,omitempty"`
	Unrepaired string `json:"unrepaired,omitempty"`
	// LastRun is when it last fired, if it ever did, and LastResult how that ended. A
	// result of 0 proves nothing: schedulers also show it for a run that they skipped.
	LastRun    *Time  `json:"last_run,omitempty"`
	LastResult *int64 `json:"last_result,omitempty"`
	// Said is the start of the output of a failed run.
	Said string `json:"said,omitempty"`
	// Starts counts its starts in the night. Hindrances are the IDs of the events that explain why
	// it did not start or was stopped. Both come from the Windows event log, if that is on.
	Starts     *int  `json:"starts,omitempty"`
	Hindrances []int `json:"hindrances,omitempty"`
}

// Machine holds the system's boot and sleep times.
type Machine struct {
	Booted Time `json:"booted"`
	// Slept and Woke are the times of the last sleep, where the system reports them.
	Slept *Time `json:"slept,omitempty"`
	Woke  *Time `json:"woke,omitempty"`
	// AsleepMS is all its sleep since it booted.
	AsleepMS int64 `json:"asleep_ms,omitempty"`
}
