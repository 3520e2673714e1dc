package events

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

var update = flag.Bool("update", false, "rewrite docs/event.schema.json")

const schemaFile = "../docs/event.schema.json"

// sinceFormat1 are the fields that a verdict's item always has now, and that earlier exports lack.
var sinceFormat1 = []string{"proof", "rounds", "flags", "question", "landed"}

func schemaOf(t *testing.T, value any) *jsonschema.Schema {
	s, err := jsonschema.ForType(reflect.TypeOf(value), &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[Time]():  {Type: "string", Format: "date-time"},
		reflect.TypeFor[Flags](): {Type: "array", Items: &jsonschema.Schema{Type: "string"}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	// Later releases add fields, and their lines must still pass.
	var open func(*jsonschema.Schema)
	open = func(s *jsonschema.Schema) {
		s.AdditionalProperties = nil
		s.Required = slices.DeleteFunc(s.Required, func(name string) bool { return s.Properties["proof"] != nil && slices.Contains(sinceFormat1, name) })
		if s.Items != nil {
			open(s.Items)
		}
		for _, property := range s.Properties {
			open(property)
		}
	}
	open(s)
	return s
}

func lineSchema(t *testing.T) *jsonschema.Schema {
	s := schemaOf(t, envelope{})
	s.Schema = "https://json-schema.org/draft/2020-12/schema"
	s.Title = "A line of a Nightledger export"
	s.Properties["v"].Const = new(any(Version))
	s.Properties["seq"] = &jsonschema.Schema{Type: "integer"}
	s.Properties["data"] = &jsonschema.Schema{Type: "object"}
	s.Properties["night"].Format = "date"
	s.Properties["hash"] = &jsonschema.Schema{Type: "string", Pattern: "^[0-9a-f]{64}$"}
	s.Required = append(s.Required, "seq")
	for _, body := range Bodies() {
		s.AllOf = append(s.AllOf, &jsonschema.Schema{
			If:   &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{"type": {Const: new(any(body.Type()))}}},
			Then: &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{"data": schemaOf(t, body)}},
		})
	}
	return s
}

func TestThePublishedSchemaIsThatOfTheStructs(t *testing.T) {
	generated, err := json.MarshalIndent(lineSchema(t), "", " ")
	generated = append(generated, '\n')
	if err == nil && *update {
		err = os.WriteFile(schemaFile, generated, 0o600)
	}
	if published, _ := os.ReadFile(schemaFile); err != nil || string(published) != string(generated) {
		t.Errorf("run `go test ./events -update`: %v", err)
	}
}

func TestExportsMeetTheSchema(t *testing.T) {
	schema, err := lineSchema(t).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := os.ReadFile("../cmd/ledger/testdata/v1/export.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	validate := func(line string) error {
		var value any
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	for line := range strings.Lines(string(stored) + export(t, filled()...)) {
		if err := validate(line); err != nil {
			t.Errorf("%v\n%s", err, line)
		}
	}
	if validate(strings.Replace(export(t, sample(Exit{})), `"code":0`, `"code":"0"`, 1)) == nil {
		t.Error("a wrong type passed")
	}
}
