package workspace

import (
	"reflect"
	"time"

	"nightledger.example/ledger/events"
)

// Recorder records the events of one command in one night.
type Recorder struct {
	*Workspace
	NightName, Run string
	// Observe, if set, sees each event, and the error if it could not be written. It must not use
	// the log when it sees an exit: see [Recorder.RecordWithNext].
	Observe func(events.Event, error)
	// Aside marks a command that is no run of the night.
	Aside bool
}

// Recorder returns a Recorder for a new run.
func (w *Workspace) Recorder(night string) *Recorder {
	return &Recorder{Workspace: w, NightName: night, Run: events.NewID()}
}

// Event puts data, with every text in it masked, in an envelope.
func (r *Recorder) Event(data events.Data) events.Event {
	masked := reflect.New(reflect.TypeOf(data)).Elem()
	masked.Set(reflect.ValueOf(data))
	r.mask(masked)
	return events.Event{
		ID: events.NewID(), Time: r.Now().Truncate(time.Microsecond), Host: r.Config.Host, Night: r.NightName,
		Run: r.Run, Shifted: r.Shifted(), Data: masked.Interface().(events.Data),
	}
}

// Record appends an event. A failure never stops the caller's work: the log keeps the event in memory, and
// the night's verdict reports it.
func (r *Recorder) Record(data events.Data) events.Event {
	e := r.Event(data)
	err := r.Log.Append(e)
	if r.Observe != nil {
		r.Observe(e, err)
	}
	return e
}

// RecordWithNext is [Recorder.Record] for an event that another follows before anything is done
// about it. The two share one sync, and the observer sees this one only after that.
func (r *Recorder) RecordWithNext(data events.Data) events.Event {
	e, observe := r.Event(data), r.Observe
	r.Log.AppendWithNext(e, func(err error) {
		if observe != nil {
			observe(e, err)
		}
	})
	return e
}

// Warn records a run's warning. Any other command only shows it to its observer, since
// a boot event would be a sign that the night fired.
func (r *Recorder) Warn(warning events.Boot) {
	if !r.Aside {
		r.Record(warning)
	} else {
		r.Show(warning)
	}
}

// Show gives the observer an event that is not recorded.
func (r *Recorder) Show(data events.Data) {
	if r.Observe != nil {
		r.Observe(r.Event(data), nil)
	}
}

// references are the fields by which events find each other. A secret that happens to occur in one must
// not break the reference.
var references = map[string]bool{
	"ID": true, "TodoID": true, "Item": true, "Attempt": true, "Run": true, "Night": true, "After": true, "Through": true,
	"Verdict": true, "Channel": true, "Channels": true, "Target": true, "Agent": true, "Agents": true, "Limits": true, "Hash": true,
	"Host": true, "Account": true, "Change": true, "Ref": true, "Commit": true, "Parent": true, "Base": true, "Tree": true,
	"Extends": true, "Worktree": true, "NightBranch": true, "Issues": true, "Sources": true, "Version": true, "ProposedBy": true, "Remote": true,
}

// mask masks the free text in v. Statuses, reasons and codes have types of their
// own. Lists and pointers are copied first, since the caller still has them.
func (r *Recorder) mask(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(r.Masker.Text(v.String()))
		}
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			r.mask(v.Index(i))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			own := reflect.New(v.Type().Elem())
			own.Elem().Set(v.Elem())
			v.Set(own)
			r.mask(own.Elem())
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !references[field.Name] {
				r.mask(value)
			}
		}
	default:
	}
}
