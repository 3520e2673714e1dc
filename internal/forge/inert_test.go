package forge

import (
	"regexp"
	"strings"
	"testing"
)

func TestAnInertTextLooksTheSameAndDoesNothing(t *testing.T) {
	// These follow the forges' own rules for mentions, references, quick actions and skipped CI.
	acts := regexp.MustCompile(`(?im)@\w|[#!]\d|gh-\d|/(issues|pulls?|merge_requests)/\d|^\s*/\w|<!--|\[(skip ci|ci skip|no ci)\]|(closes|fixes):? +[A-Z]+-\d`)
	for _, typed := range []string{
		"thanks @someone and @org/team", "@@all", "Fixes #12, closes other/repo#3", "resolves GH-7", "see !4", "##5", "closes https://example.com/o/r/issues/9",
		"done\n/close\n  /assign me", "/merge", "x <!-- nightledger:01ABC -->", "tidy [skip ci]", "[CI SKIP]", "Fixes PROJ-12",
	} {
		inert := Inert(typed)
		if !acts.MatchString(typed) || acts.MatchString(inert) || strings.ReplaceAll(inert, "\u2060", "") != typed {
			t.Errorf("%q became %q", typed, inert)
		}
	}
	if plain := "Fix the a/b test!\n# A heading [in brackets] 日本語"; Inert(plain) != plain {
		t.Errorf("got %q", Inert(plain))
	}
}
