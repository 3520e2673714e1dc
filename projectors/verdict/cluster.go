package verdict

import (
	"strings"

	"nightledger.example/ledger/events"
)

// clusterNotices reports a cluster that cannot be used, a stream with unsafe settings, and
// another home with this host name.
func (j *judge) clusterNotices() (notes []events.Note) {
	if c := j.probe.Cluster; c != nil && c.Fault != nil {
		notes = append(notes, events.Note{Topic: events.TopicCluster, Reason: c.Fault.Reason, Detail: c.Fault.Detail})
	} else if c != nil && len(c.Hazards) > 0 {
		notes = append(notes, events.Note{Topic: events.TopicHazards, Detail: strings.Join(c.Hazards, ", ")})
	}
	if c := j.probe.Cluster; c != nil && c.OtherHome != nil {
		notes = append(notes, events.Note{Topic: events.TopicOtherHome, Detail: c.OtherHome.Place})
	}
	return notes
}
