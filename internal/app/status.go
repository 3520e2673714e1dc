package app

import (
	"context"
	"slices"
	"sync"
	"time"

	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/cooldown"
)

// StatusReport is the result of [Status].
type StatusReport struct {
	Home       string       `json:"home"`
	Host       string       `json:"host"`
	Killswitch bool         `json:"killswitch"`
	Running    *events.Lock `json:"running"`
	// NextStart is null when night.enabled is false.
	NextStart *time.Time `json:"next_start"`
	// NextTask is left out where no recurring task is enabled.
	NextTask *NextTask `json:"next_task,omitempty"`
	// Verdict is null in a home that has never run or judged a night, and while a run prepares.
	Verdict *wording.Report `json:"verdict"`
	// FailedSince has a line for each job or task that has failed, or was missed, after the night of
	// Verdict. It is left out if none has.
	FailedSince []string `json:"failed_since,omitempty"`
	// Channels are those that would be notified now.
	Channels  []string            `json:"channels"`
	Owed      []OwedVerdict       `json:"owed"`
	Cooldowns []cooldown.Cooldown `json:"cooldowns"`
	// Waiting is the work that waits for review, of all nights.
	Waiting []WaitingItem `json:"waiting"`
	// HeartbeatError is why the last ping failed, and is left out if it did not.
	HeartbeatError string `json:"heartbeat_error,omitempty"`
	// Cluster is left out for the embedded log.
	Cluster *ClusterStatus `json:"cluster,omitempty"`

	// Latest is the night that Verdict is about, without its events.
	Latest JudgedNight `json:"-"`
	// Installed means that the scheduler has this home's entries.
	Installed bool `json:"-"`
	// DesktopOnly means that no channel is set, and that the desktop is used instead.
	DesktopOnly bool `json:"-"`
	// Unreachable means that a verdict would reach nobody.
	Unreachable bool `json:"-"`
}

// NextTask is the recurring task that runs next.
type NextTask struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
}

// ClusterStatus is the state of the connection to the cluster.
type ClusterStatus struct {
	Servers string `json:"servers"`
	// Problem is empty if all is well.
	Problem string `json:"trouble"`
}

// OwedVerdict is a verdict that a channel has not received yet.
type OwedVerdict struct {
	Night   string      `json:"night"`
	Code    events.Code `json:"code"`
	Channel string      `json:"channel"`
	Error   string      `json:"error"`
}

// Status returns what is going on now, and how the last night went. It records nothing.
func Status(ctx context.Context, w *workspace.Workspace) StatusReport {
	s := StatusReport{Home: string(w.Home), Host: w.Config.Host}
	if w.Config.Log != nil {
		s.Cluster = &ClusterStatus{w.Config.Log.Servers(), ClusterProblem(ctx, w)}
	}
	var background sync.WaitGroup
	background.Go(func() { s.Cooldowns = w.Cooling(ctx) })
	s.Waiting = []WaitingItem{}
	if w.HasWorktrees() {
		background.Go(func() { s.Waiting = waitingItems(landing.Preview(ctx, w).Review.Waiting()) })
	}
	outlook := ReadOutlook(ctx, w)
	s.Killswitch = outlook.Killswitch
	s.Installed = outlook.Installed
	s.NextStart = outlook.NextNight
	s.NextTask = outlook.nextTask()
	s.Running = runningLock(w)
	s.Latest = judgeLatest(ctx, w, latestNight(ctx, w))
	tonight := w.Tonight()
	if tonight > s.Latest.Night || s.Latest.State != NightJudged {
		for _, note := range verifier.FailedJobs(ctx, w, tonight) {
			s.FailedSince = append(s.FailedSince, text.Line(words(w).Note(note)))
		}
	}
	if s.Latest.State == NightJudged {
		s.Latest.readAnswers(ctx, w, func() []string { return []string{tonight} })
		s.Verdict = new(words(w).Report(w.Config.Host, s.Latest.Night, s.Latest.Verdict))
	}
	s.Channels = notifier.Channels(w)
	s.HeartbeatError = notifier.HeartbeatError(ctx, w)
	s.Owed = owedVerdicts(ctx, w)
	desktopFails := slices.ContainsFunc(s.Owed, func(o OwedVerdict) bool { return o.Channel == notifier.DefaultDesktop && o.Error != "" })
	s.Unreachable = len(s.Channels) == 0 || desktopFails
	s.DesktopOnly = len(s.Channels) > 0 && s.Channels[0] == notifier.DefaultDesktop
	background.Wait()
	return s
}

// RunningNight returns the night of the run that is going on, or "".
func RunningNight(w *workspace.Workspace) string {
	if lock := runningLock(w); lock != nil && events.ValidNight(lock.Night) {
		return lock.Night
	}
	return ""
}

// runningLock returns the lock of the run that is going on, or nil.
func runningLock(w *workspace.Workspace) *events.Lock {
	if lock := traces.ReadRunLock(w.Home); lock != nil && lock.Held {
		return lock
	}
	return nil
}

func owedVerdicts(ctx context.Context, w *workspace.Workspace) []OwedVerdict {
	owed := []OwedVerdict{}
	for _, debt := range notifier.Owed(ctx, w) {
		owed = append(owed, OwedVerdict{debt.Night, debt.Verdict.Code, debt.Channel, debt.Error})
	}
	return owed
}
