package events

// Probe holds what the verifier found outside the log. With it, the verdict is a fold
// over the night's events alone.
type Probe struct {
	// After is the ID of the last event that was read before the probe was taken. The probe
	// says nothing about a run that began later.
	After string `json:"after,omitempty"`
	// Start is when the night was due.
	Start Time `json:"start"`
	// Disabled is night.enabled = false.
	Disabled bool `json:"disabled,omitempty"`
	// Off is set if night.days or a pause leaves the night out.
	Off *Off `json:"off,omitempty"`
	// Killswitch is the path of the STOP file, if it exists.
	Killswitch string `json:"killswitch,omitempty"`
	Lock       *Lock  `json:"lock,omitempty"`
	// Trace is the end of what boot.log holds for this night.
	Trace []TraceLine `json:"trace,omitempty"`
	// Settings, Journal and Healing are the errors of loading the settings, writing the journal and repairing the log, if any.
	Settings string `json:"settings,omitempty"`
	Journal  string `json:"journal,omitempty"`
	Healing  string `json:"healing,omitempty"`
	// Heartbeat is why the last ping to the monitor failed, if it did.
	Heartbeat string `json:"heartbeat,omitempty"`
	// Damaged lists other nights in which lost events were just found.
	Damaged []string `json:"damaged,omitempty"`
	// Deployment is set if entries are installed, or if an earlier night or lost channels are to be
	// reported. Undescribed is why it is not known whether any are.
	Deployment  *Deployment `json:"deployment,omitempty"`
	Undescribed string      `json:"undescribed,omitempty"`
	Machine     *Machine    `json:"machine,omitempty"`
	// Cluster is set if the stream is on one.
	Cluster *Cluster `json:"cluster,omitempty"`
	// Dispatcher is set if the home has a schedule.
	Dispatcher *Dispatcher `json:"dispatcher,omitempty"`
	// Overdue lists the jobs that have stopped firing, and Dead those that began in this
	// night and will never end.
	Overdue []Overdue `json:"overdue,omitempty"`
	Dead    []string  `json:"dead,omitempty"`
}

// Lock is the state of run.lock.
type Lock struct {
	PID       int    `json:"pid"`
	StartedAt Time   `json:"started_at"`
	Run       string `json:"run,omitempty"`
	Night     string `json:"night,omitempty"`
	// Held is whether a live process holds the lock of the operating system.
	Held bool `json:"held,omitempty"`
}

// TraceLine is a line of boot.log.
type TraceLine struct {
	Phase  Phase  `json:"phase"`
	Reason Reason `json:"reason,omitempty"`
	Code   int    `json:"code,omitempty"`
	Text   string `json:"text"`
}

// Remedy is a kind of repair.
type Remedy string

// The repairs.
const (
	RemedyLock    Remedy = "lock"
	RemedyJournal Remedy = "journal"
	RemedyStore   Remedy = "store"
	RemedyEntry   Remedy = "entry"
)

// Repair says that something was repaired.
type Repair struct {
	Remedy Remedy `json:"remedy"`
	// Subject is the file that was removed, the entry that was registered, or where a damaged store was put.
	Subject string `json:"subject,omitempty"`
	// Events is how many events were restored.
	Events int `json:"events,omitempty"`
}

// Loss says that a night's record has events that are missing from both copies.
type Loss struct {
	// Events is the least number of events that are missing.
	Events int    `json:"events"`
	Detail string `json:"detail"`
	// Unwritten means that the events could not be written to either copy.
	Unwritten bool `json:"unwritten,omitempty"`
}
