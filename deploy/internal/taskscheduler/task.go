package taskscheduler

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// task is the part of the task schema that decides whether and how a task runs.
type task struct {
	XMLName     xml.Name  `xml:"http://schemas.microsoft.com/windows/2004/02/mit/task Task"`
	Version     string    `xml:"version,attr"`
	Description string    `xml:"RegistrationInfo>Description"`
	Triggers    triggers  `xml:"Triggers"`
	Principal   principal `xml:"Principals>Principal"`
	Settings    settings  `xml:"Settings"`
	Actions     actions   `xml:"Actions"`
}

type triggers struct {
	All []trigger `xml:",any"`
}

// trigger is any kind of trigger. XMLName holds the kind.
type trigger struct {
	XMLName            xml.Name
	Enabled            *bool
	StartBoundary      string
	EndBoundary        string `xml:",omitempty"`
	Repetition         *repetition
	ExecutionTimeLimit xmlDuration `xml:",omitempty"`
	RandomDelay        xmlDuration `xml:",omitempty"`
	ScheduleByDay      *byDay
}

type repetition struct {
	Interval xmlDuration
	// Duration is 0 for a repetition without end.
	Duration xmlDuration `xml:",omitempty"`
}

type byDay struct{ DaysInterval int }

type principal struct {
	ID        string `xml:"id,attr"`
	LogonType string
	RunLevel  string
}

type settings struct {
	MultipleInstancesPolicy    string
	DisallowStartIfOnBatteries bool
	StopIfGoingOnBatteries     bool
	StartWhenAvailable         bool
	RunOnlyIfNetworkAvailable  bool
	AllowStartOnDemand         bool
	Enabled                    bool
	RunOnlyIfIdle              bool
	WakeToRun                  bool
	ExecutionTimeLimit         xmlDuration
	Priority                   int
}

type actions struct {
	Context string   `xml:",attr"`
	All     []action `xml:",any"`
}

type action struct {
	XMLName                              xml.Name
	Command, Arguments, WorkingDirectory string
}

// parse reads a task as Windows returns it, which leaves out values that are defaults.
func parse(text string) (task, error) {
	t := task{
		Principal: principal{LogonType: "InteractiveToken", RunLevel: "LeastPrivilege"},
		Settings: settings{
			MultipleInstancesPolicy: "IgnoreNew", DisallowStartIfOnBatteries: true, StopIfGoingOnBatteries: true,
			AllowStartOnDemand: true, Enabled: true, ExecutionTimeLimit: xmlDuration(72 * time.Hour), Priority: 7,
		},
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	// The text is decoded already, though it still declares UTF-16.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if err := decoder.Decode(&t); err != nil {
		return t, fmt.Errorf("parse its XML: %w", err)
	}
	// Windows never stores a task without an action, so this XML is incomplete.
	if !slices.ContainsFunc(t.Actions.All, func(a action) bool { return a.Command != "" || a.XMLName.Local != "Exec" }) {
		return t, errors.New("its definition came back without an action, as it does under Wine")
	}
	return t, nil
}

// xmlDuration is an xs:duration. Windows may rewrite one, such as PT24H as P1D.
type xmlDuration time.Duration

var durationPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?$`)
})

func (s *xmlDuration) UnmarshalText(text []byte) error {
	trimmed := strings.TrimSpace(string(text))
	parts := durationPattern().FindStringSubmatch(trimmed)
	*s = 0
	if parts == nil && trimmed != "" {
		return fmt.Errorf("%q is not a duration", text)
	}
	const day = 24 * time.Hour
	units := []time.Duration{0, 365 * day, 30 * day, day, time.Hour, time.Minute, time.Second}
	for i := 1; i < len(parts); i++ {
		count, _ := strconv.ParseFloat(parts[i], 64) // A part that is absent is 0.
		*s += xmlDuration(count * float64(units[i]))
	}
	return nil
}

func (s xmlDuration) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func (s xmlDuration) String() string {
	text := "PT"
	seconds := int64(time.Duration(s) / time.Second)
	if seconds >= 3600 {
		text += fmt.Sprintf("%dH", seconds/3600)
	}
	if seconds/60%60 != 0 {
		text += fmt.Sprintf("%dM", seconds/60%60)
	}
	if seconds%60 != 0 || seconds == 0 {
		text += fmt.Sprintf("%dS", seconds%60)
	}
	return text
}
