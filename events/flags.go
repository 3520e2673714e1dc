package events

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
)

// Flag marks a change that a person should look at. Later releases add flags.
type Flag string

// The flags.
const (
	FlagTestsWeakened   Flag = "tests-weakened"
	FlagCheckEdited     Flag = "check-edited"
	FlagProtected       Flag = "protected"
	FlagConflictMarkers Flag = "conflict-markers"
	FlagSecret          Flag = "secret"
	FlagBulk            Flag = "bulk"
	FlagOutside         Flag = "outside"
	FlagReviewer        Flag = "reviewer"
)

// Flags is a set of flags. It is a string, so that the structs which hold it stay comparable,
// and it is encoded as a list. The zero value is the empty set.
type Flags string

// FlagsOf returns the set of some flags.
func FlagsOf(flags ...Flag) Flags {
	names := make([]string, len(flags))
	for i, flag := range flags {
		names[i] = string(flag)
	}
	slices.Sort(names)
	return Flags(strings.Join(slices.Compact(names), " "))
}

// List returns the flags in alphabetical order. It is never nil.
func (f Flags) List() []Flag {
	flags := []Flag{}
	for name := range strings.FieldsSeq(string(f)) {
		flags = append(flags, Flag(name))
	}
	return flags
}

// Has reports whether the set holds a flag.
func (f Flags) Has(flag Flag) bool { return slices.Contains(f.List(), flag) }

// MarshalJSON implements [json.Marshaler].
func (f Flags) MarshalJSON() ([]byte, error) { return json.Marshal(f.List()) }

// UnmarshalJSON implements [json.Unmarshaler].
func (f *Flags) UnmarshalJSON(data []byte) error {
	var flags []Flag
	err := json.Unmarshal(data, &flags)
	*f = FlagsOf(flags...)
	return err
}

// EncodeMsgpack implements [msgpack.CustomEncoder].
func (f Flags) EncodeMsgpack(enc *msgpack.Encoder) error { return enc.Encode(f.List()) }

// DecodeMsgpack implements [msgpack.CustomDecoder].
func (f *Flags) DecodeMsgpack(dec *msgpack.Decoder) error {
	var flags []Flag
	err := dec.Decode(&flags)
	*f = FlagsOf(flags...)
	return err
}

// Finding is one cause of a flag.
type Finding struct {
	Flag Flag `json:"flag"`
	// Reason says which of the flag's rules applies.
	Reason Reason `json:"reason"`
	// Path is the file or folder, from the top of the repository, with forward slashes.
	Path string `json:"path,omitempty"`
	// Detail depends on Reason. It never holds a secret's value.
	Detail string `json:"detail,omitempty"`
}

// The reasons of a [Finding].
const (
	ReasonTestDeleted     Reason = "test-deleted"     // Detail names the tests
	ReasonTestSkipped     Reason = "test-skipped"     // Detail names the tests
	ReasonFewerAssertions Reason = "fewer-assertions" // Detail names the tests
	ReasonCheckScript     Reason = "check-script"     // Detail is the check that names Path
	ReasonRunnerSettings  Reason = "runner-settings"  // Path configures the test runner or CI
	ReasonPattern         Reason = "pattern"          // Detail is the pattern of night.protect
	ReasonMarkers         Reason = "markers"          // Detail is the first marker's line number
	ReasonSecretValue     Reason = "secret-value"     // Detail is the line number
	ReasonSecretFile      Reason = "secret-file"      // Path has the name of a file of secrets
	ReasonLargeFile       Reason = "large-file"       // Detail is the size in MiB
	ReasonDependencies    Reason = "dependencies"     // Path is a folder of dependencies
	ReasonCheckoutChanged Reason = "checkout-changed" // Detail is the user's checkout; Path, if set, changed in it
	ReasonStashChanged    Reason = "stash-changed"    // Detail is the ID of an entry that is gone, or empty
	ReasonObjection       Reason = "objection"        // Detail is the reviewer's summary
	ReasonNotReviewed     Reason = "not-reviewed"     // Detail is why the reviewer could not run
)

// Flagged holds the causes of an attempt's flags. It is recorded before the attempt's exit.
type Flagged struct {
	Item     string    `json:"item"`
	Attempt  string    `json:"attempt"`
	Findings []Finding `json:"findings"`
}
