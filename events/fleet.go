package events

// Times tells other hosts when to expect this one. It is recorded on a cluster, whenever it changes.
type Times struct {
	// Zone is an IANA name. If the system has none, OffsetSeconds is the offset from UTC.
	Zone          string `json:"zone,omitempty"`
	OffsetSeconds int    `json:"offset_seconds,omitempty"`
	// Start, Deadline and Verify are as HH:MM.
	Start    string `json:"start"`
	Deadline string `json:"deadline"`
	Verify   string `json:"verify"`
	// Disabled is night.enabled = false, and Installed whether the host has scheduler entries.
	Disabled  bool `json:"disabled,omitempty"`
	Installed bool `json:"installed,omitempty"`
	// Days has a bit for each of night.days, from Sunday as 1. It is 0 for every day.
	Days int `json:"days,omitempty"`
	// The nights from PausedFrom up to, but not, PausedUntil are paused.
	PausedFrom  string `json:"paused_from,omitempty"`
	PausedUntil string `json:"paused_until,omitempty"`
}

// Retired says that a host is no longer expected. It is expected again once it records a verdict
// for a night after Night.
type Retired struct {
	Host  string `json:"host"`
	Night string `json:"night"`
}

// Why a cluster cannot be used.
const (
	ReasonUnreachable Reason = "unreachable"
	ReasonRefused     Reason = "refused"
	ReasonUnusable    Reason = "unusable"
)

// CutOff says that a host cannot use the cluster, and decides shared limits from its own journal.
type CutOff struct {
	Reason Reason `json:"reason"`
	Detail string `json:"detail"`
}

// Cluster is the state of the cluster when a [Probe] was taken.
type Cluster struct {
	// Fault is set if it could not be used.
	Fault *CutOff `json:"fault,omitempty"`
	// Hazards are the stream's settings under which it may lose events.
	Hazards []string `json:"hazards,omitempty"`
	// Home identifies the home that took the probe.
	Home *Home `json:"home,omitempty"`
	// OtherHome is set if another home has recorded probes under the same host name. It is
	// empty if that home runs a release that does not identify itself.
	OtherHome *Home `json:"other_home,omitempty"`
}

// Home identifies a home on a cluster.
type Home struct {
	// ID changes with each run and verify. Only the home that made an ID has it on file.
	ID string `json:"id,omitempty"`
	// Place is the machine's name and the home's path, for a person to read.
	Place string `json:"place,omitempty"`
}

// TopicOtherHome is a notice. Another home, at Detail if that is known, uses the same host name.
const TopicOtherHome Topic = "other-home"

// OwnVerdict returns the verdict that an event holds, unless that is about another host.
//
//go:noinline
func (e Event) OwnVerdict() (Verdict, bool) {
	v, ok := e.Data.(Verdict)
	return v, ok && (v.Host == "" || v.Host == e.Host)
}
