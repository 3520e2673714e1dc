package events

// Level is the severity of a verdict.
type Level string

// The levels.
const (
	LevelOK    Level = "ok"
	LevelWarn  Level = "warn"
	LevelAlarm Level = "alarm"
)

// Code is the one cause that a verdict names.
type Code string

// The codes, in the order in which they are tried.
const (
	CodeLogDamaged      Code = "log-damaged"
	CodeKillswitch      Code = "killswitch"
	CodeNotDue          Code = "not-due"
	CodeTaskMissing     Code = "task-missing"
	CodeTaskDisabled    Code = "task-disabled"
	CodeTaskDrifted     Code = "task-drifted"
	CodeNotFired        Code = "not-fired"
	CodeLockHeld        Code = "lock-held"
	CodeLauncherFailed  Code = "launcher-failed"
	CodeUnknown         Code = "unknown"
	CodeManifestMissing Code = "manifest-missing"
	CodeLateStart       Code = "late-start"
	CodeStillRunning    Code = "still-running"
	CodeInterrupted     Code = "interrupted"
	CodeLoginFailed     Code = "login-failed"
	CodeNoResults       Code = "no-results"
	CodeDeadlineCut     Code = "deadline-cut"
	CodeStopped         Code = "stopped"
	CodeDeferred        Code = "deferred"
	CodeAttention       Code = "attention"
	CodeIdle            Code = "idle"
	CodeComplete        Code = "complete"
)

// Verdict is what was concluded about a night. It holds codes and figures, and
// becomes text when it is shown, in the reader's language.
type Verdict struct {
	// Host is the host that was judged. It is set on a cluster, where a verifier records under
	// its own host, in the night of the same name; see [Event.OwnVerdict].
	Host     string    `json:"host,omitempty"`
	Level    Level     `json:"level"`
	Code     Code      `json:"code"`
	Counts   Counts    `json:"counts"`
	Items    []Outcome `json:"items"`
	Evidence []Note    `json:"evidence"`
	Repairs  []Repair  `json:"repairs"`
	Spent    Spent     `json:"spent"`
	Deadline *Time     `json:"deadline,omitempty"`
	// Tasks tallies the scheduled occurrences that ran.
	Tasks Counts `json:"tasks,omitzero"`
	// Shifted is whether events recorded under LEDGER_NOW went into the verdict.
	Shifted bool `json:"shifted,omitempty"`
	// Through is the ID of the last event that was judged.
	Through string `json:"through,omitempty"`
	// Channels are those to which the verdict must be sent.
	Channels []string `json:"channels,omitempty"`
}

// Counts tallies a night's items. All but LeftOut add up to Planned.
type Counts struct {
	Planned     int `json:"planned"`
	Success     int `json:"success"`
	Incomplete  int `json:"incomplete"`
	Empty       int `json:"empty"`
	Failure     int `json:"failure"`
	Timeout     int `json:"timeout"`
	Deferred    int `json:"deferred"`
	Interrupted int `json:"interrupted"`
	Running     int `json:"running"`
	Unprocessed int `json:"unprocessed"`
	LeftOut     int `json:"left_out"`
}

// Outcome is an item's state after its last attempt.
type Outcome struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status Status `json:"status"`
	Reason Reason `json:"reason"`
	Agent  string `json:"agent,omitempty"`
	// Detail is what went wrong, or else the agent's summary.
	Detail string `json:"detail,omitempty"`
	Until  *Time  `json:"until,omitempty"`
	// These are as in the attempt's [Exit].
	Answered   bool        `json:"answered,omitempty"`
	Resume     string      `json:"resume,omitempty"`
	Branch     *Branch     `json:"branch,omitempty"`
	Proof      Proof       `json:"proof"`
	Check      CheckResult `json:"check,omitempty"`
	Flags      Flags       `json:"flags"`
	Question   string      `json:"question"`
	MovedAside bool        `json:"moved_aside,omitempty"`
	// Rounds is how many fix rounds were used.
	Rounds int `json:"rounds"`
	// Landed is the item's commit on the night branch, or empty.
	Landed string `json:"landed"`
}

// Topic is what a [Note] is about.
type Topic string

// Topics that explain a verdict's code.
const (
	TopicLoss       Topic = "loss"        // Number events are lost; Detail says where
	TopicUnwritten  Topic = "unwritten"   // Detail is the write error
	TopicKillswitch Topic = "killswitch"  // Subject is the STOP file
	TopicNotFired   Topic = "not-fired"   // At is when the night was due
	TopicLockHeld   Topic = "lock-held"   // by pid Number, since At
	TopicAbort      Topic = "abort"       // Reason, Subject and Detail of the Boot
	TopicTrace      Topic = "trace"       // Detail is a line of boot.log
	TopicNoManifest Topic = "no-manifest" // Number items ran without one
	TopicLate       Topic = "late"        // the run fired At
	TopicAlive      Topic = "alive"       // pid Number has run since At
	TopicDied       Topic = "died"        // Reason, if known; At is its last event
	TopicLogin      Topic = "login"       // Subject is the agent
	TopicBudget     Topic = "budget"      // Detail is night_usd
	TopicAbandoned  Topic = "abandoned"   // Number items of an earlier run were never started
	TopicDisabled   Topic = "disabled"    // night.enabled is false
	TopicWarning    Topic = "warning"     // Reason, Subject and Detail of the Boot
	TopicUnhealed   Topic = "unhealed"    // Detail is why a copy of the log cannot be used
	TopicSlept      Topic = "slept"       // for Number seconds
	TopicNotDue     Topic = "not-due"     // the entries were installed At
	TopicLastRun    Topic = "last-run"    // the night's entry last fired At, or never
	TopicResult     Topic = "result"      // scheduler Subject gives its last result as Number
	TopicTaskWaits  Topic = "task-waits"  // task Subject is deferred since At, for Reason; a notice after a day
	TopicRequests   Topic = "requests"    // Number changes to the schedule wait for approval
	TopicSaid       Topic = "said"        // Detail begins the output of the night's entry
	TopicStarts     Topic = "starts"      // the event log has Number starts
	TopicHindrance  Topic = "hindrance"   // the event log has the event Number
	TopicBooted     Topic = "booted"      // At; it has slept Number seconds since
	TopicAsleep     Topic = "asleep"      // the machine woke At, after Number seconds
	TopicUnread     Topic = "unread"      // Detail is why the scheduler could not be asked
	TopicLimit      Topic = "limit"       // agent Subject reached a usage limit that lasts until At
	TopicWaited     Topic = "waited"      // for agent Subject, until At
	TopicAlone      Topic = "alone"       // shared limits were decided from the journal, first At; Reason and Detail of the CutOff
	TopicUnheard    Topic = "unheard"     // host Subject was due At, and recorded nothing
	TopicFellSilent Topic = "fell-silent" // host Subject stopped in the middle of a run
	TopicLastEvent  Topic = "last-event"  // of the judged host: its Type is Reason, in night Subject, At
	TopicJoined     Topic = "joined"      // the judged host published its times At, after the night was due
)

// Topics that are notices: they keep a verdict from being ok.
const (
	TopicStuck       Topic = "stuck"        // item Subject, on Number nights
	TopicAllFinished Topic = "all-finished" // Number open items succeeded earlier
	TopicLaterAbort  Topic = "later-abort"  // Reason, Subject and Detail of the Boot
	TopicJobFailed   Topic = "job-failed"   // job Subject, or task if due At, Number times; the last Reason and Detail
	TopicSettings    Topic = "settings"     // Detail is the error
	TopicJournal     Topic = "journal"      // Detail is the write error
	TopicEntry       Topic = "entry"        // entry Subject; Reason is its Standing, and Detail what differs; Number is 1 once it is repaired
	TopicUnrepaired  Topic = "unrepaired"   // entry Subject; Detail is the error
	TopicGone        Topic = "gone"         // Subject is the installed program
	TopicStale       Topic = "stale"        // Subject lists the settings
	TopicZone        Topic = "zone"         // Subject is the settings' zone
	TopicMissed      Topic = "missed"       // Number nights, from Subject to Detail
	TopicUntold      Topic = "untold"       // night Subject; Reason is its Code, and Detail lists its jobs
	TopicJobMissed   Topic = "job-missed"   // task Subject, Number times, the last At
	TopicSnag        Topic = "snag"         // Reason, Subject and Detail of the Snag
	TopicSilent      Topic = "silent"       // the dispatcher last fired At, or never
	TopicAhead       Topic = "ahead"        // task Subject has an occurrence At, far in the future
	TopicUnfired     Topic = "unfired"      // the night's entry was due At
	TopicOverdue     Topic = "overdue"      // job Subject last fired At, and should every Number seconds
	TopicOtherLoss   Topic = "other-loss"   // Subject is the night
	TopicCluster     Topic = "cluster"      // Reason and Detail of the CutOff
	TopicHazards     Topic = "hazards"      // Detail lists the stream's unsafe settings
)

// Note is a piece of evidence. Its Topic says which of the other fields are set.
type Note struct {
	Topic   Topic  `json:"topic"`
	Reason  Reason `json:"reason,omitempty"`
	Subject string `json:"subject,omitempty"`
	Detail  string `json:"detail,omitempty"`
	Number  int    `json:"number,omitempty"`
	At      *Time  `json:"at,omitempty"`
	// Item is the ID of the item whose title is Subject. Flag and Path are as in a [Finding].
	Item string `json:"item,omitempty"`
	Flag Flag   `json:"flag,omitempty"`
	Path string `json:"path,omitempty"`
	// ElapsedMS is how long a process that is alive has run.
	ElapsedMS int64 `json:"elapsed_ms,omitempty"`
}

// Delivery is the result of a verdict on one channel.
type Delivery string

// The deliveries. After DeliveryFailed the verdict is still pending.
const (
	DeliverySent   Delivery = "sent"
	DeliveryHeld   Delivery = "held"
	DeliveryFailed Delivery = "failed"
)

// Why a verdict was sent or suppressed.
const (
	ReasonNotOK     Reason = "not-ok"
	ReasonFirst     Reason = "first"
	ReasonChanged   Reason = "changed"
	ReasonUnchanged Reason = "unchanged"
	// ReasonElsewhere means that another host has sent the same verdict to the same address.
	ReasonElsewhere Reason = "elsewhere"
)

// Notified is the decision about one verdict on one channel.
type Notified struct {
	// Verdict is the ID of the verdict's event.
	Verdict string `json:"verdict"`
	Channel string `json:"channel"`
	// Target is a short hash of the channel's address.
	Target   string   `json:"target"`
	Delivery Delivery `json:"delivery"`
	Reason   Reason   `json:"reason"`
	Error    string   `json:"error,omitempty"`
	// Turn numbers the messages sent on the channel. It orders them across nights
	// without trusting the clock.
	Turn int `json:"turn,omitempty"`
}
