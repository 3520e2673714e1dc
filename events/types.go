package events

// The types of event.
const (
	TypeBoot         Type = "boot"
	TypeManifest     Type = "manifest"
	TypeManifestPart Type = "manifest-part"
	TypeSpawn        Type = "spawn"
	TypeExit         Type = "exit"
	TypeDeferred     Type = "deferred"
	TypeWait         Type = "wait"
	TypeCleared      Type = "cleared"
	TypeClaim        Type = "claim"
	TypeTrigger      Type = "trigger"
	TypeMissed       Type = "missed"
	TypeSeen         Type = "seen"
	TypeSchedule     Type = "schedule"
	TypeKey          Type = "key"
	TypeRequest      Type = "request"
	TypeDecided      Type = "decided"
	TypeSnag         Type = "snag"
	TypeSleep        Type = "sleep"
	TypeDeadlineCut  Type = "deadline-cut"
	TypeBatchEnd     Type = "batch-end"
	TypeProgress     Type = "progress"
	TypeProbe        Type = "probe"
	TypeRepair       Type = "repair"
	TypeLoss         Type = "loss"
	TypeVerdict      Type = "verdict"
	TypeNotified     Type = "notified"
	TypeTimes        Type = "times"
	TypeRetired      Type = "retired"
	TypeCutOff       Type = "cut-off"
	TypeHeartbeat    Type = "heartbeat"
	TypeChecked      Type = "checked"
	TypeFlagged      Type = "flagged"
	TypeWithheld     Type = "withheld"
	TypeDestroyed    Type = "destroyed"
	TypeAnswer       Type = "answer"
	TypeBased        Type = "based"
	TypeGitWarning   Type = "git-warning"
	TypeReviewed     Type = "reviewed"
	TypeAdded        Type = "added"
	TypeApproved     Type = "approved"
	TypeRemoved      Type = "removed"
	TypePosted       Type = "posted"
	TypeSourceFault  Type = "source-fault"
	TypeIssueClaim   Type = "issue-claim"
)

// bodies holds an empty body of every type that this build knows.
var bodies = []Data{
	Boot{}, Manifest{}, ManifestPart{}, Spawn{}, Exit{}, Deferred{}, Sleep{}, DeadlineCut{},
	BatchEnd{}, Progress{}, Probe{}, Repair{}, Loss{}, Verdict{}, Notified{}, Wait{}, Cleared{}, Claim{}, Trigger{},
	Missed{}, Seen{}, Schedule{}, Key{}, Request{}, Decided{}, Snag{}, Times{}, Retired{}, CutOff{}, Heartbeat{},
	Checked{}, Flagged{}, Withheld{}, Destroyed{}, Answer{}, Based{}, GitWarning{}, Reviewed{},
	Added{}, Approved{}, Removed{}, Posted{}, SourceFault{}, IssueClaim{},
}

// Bodies returns an empty body of every type that this build knows.
func Bodies() []Data { return append([]Data(nil), bodies...) }

func (Boot) Type() Type         { return TypeBoot }
func (Manifest) Type() Type     { return TypeManifest }
func (ManifestPart) Type() Type { return TypeManifestPart }
func (Spawn) Type() Type        { return TypeSpawn }
func (Exit) Type() Type         { return TypeExit }
func (Deferred) Type() Type     { return TypeDeferred }
func (Wait) Type() Type         { return TypeWait }
func (Cleared) Type() Type      { return TypeCleared }
func (Claim) Type() Type        { return TypeClaim }
func (Trigger) Type() Type      { return TypeTrigger }
func (Missed) Type() Type       { return TypeMissed }
func (Seen) Type() Type         { return TypeSeen }
func (Schedule) Type() Type     { return TypeSchedule }
func (Key) Type() Type          { return TypeKey }
func (Request) Type() Type      { return TypeRequest }
func (Decided) Type() Type      { return TypeDecided }
func (Snag) Type() Type         { return TypeSnag }
func (Sleep) Type() Type        { return TypeSleep }
func (DeadlineCut) Type() Type  { return TypeDeadlineCut }
func (BatchEnd) Type() Type     { return TypeBatchEnd }
func (Progress) Type() Type     { return TypeProgress }
func (Probe) Type() Type        { return TypeProbe }
func (Repair) Type() Type       { return TypeRepair }
func (Loss) Type() Type         { return TypeLoss }
func (Verdict) Type() Type      { return TypeVerdict }
func (Notified) Type() Type     { return TypeNotified }
func (Times) Type() Type        { return TypeTimes }
func (Retired) Type() Type      { return TypeRetired }
func (CutOff) Type() Type       { return TypeCutOff }
func (Heartbeat) Type() Type    { return TypeHeartbeat }
func (Checked) Type() Type      { return TypeChecked }
func (Flagged) Type() Type      { return TypeFlagged }
func (Withheld) Type() Type     { return TypeWithheld }
func (Destroyed) Type() Type    { return TypeDestroyed }
func (Answer) Type() Type       { return TypeAnswer }
func (Based) Type() Type        { return TypeBased }
func (GitWarning) Type() Type   { return TypeGitWarning }
func (Reviewed) Type() Type     { return TypeReviewed }
func (Added) Type() Type        { return TypeAdded }
func (Approved) Type() Type     { return TypeApproved }
func (Removed) Type() Type      { return TypeRemoved }
func (Posted) Type() Type       { return TypePosted }
func (SourceFault) Type() Type  { return TypeSourceFault }
func (IssueClaim) Type() Type   { return TypeIssueClaim }

// Reason says in one word why something happened. Later releases add reasons.
type Reason string
