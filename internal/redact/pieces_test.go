package redact

import (
	"strings"
	"testing"
)

func TestPieces(t *testing.T) {
	masker := New("plum tree 4711 orchard", "abcdefgh-https:", "https://example.com/hook")
	for pieces, want := range map[string]string{
		"I will look.|Done, 完了。|":                    "I will look.|Done, 完了。|",
		"a plum tree| 4711 |orchard b":               "a [masked]|| b",
		"a plu|m tree 4711 orchard b":                "a plu|[masked] b",
		"a plum tree| in bloom":                      "a [masked]|plum tree in bloom",
		"a abcdefgh-https:":                          "a [masked]",
		"a ghp_aB3aB3aB3|aB3aB3aB3aB3aB3 b":          "a [masked]| b",
		"Checking|ghp_aB3aB3aB3|aB3aB3aB3aB3aB3 b":   "Checking|[masked]| b",
		"password=|x7k2m9q4 b":                       "password=|[masked] b",
		"-----BEGIN PRIVATE KEY-----\n|MIIEow\nIBAA": "-----BEGIN PRIVATE KEY-----\n|[masked]\n[masked]",
	} {
		var p Pieces
		var got []string
		for piece := range strings.SplitSeq(pieces, "|") {
			got = append(got, p.Mask(masker, piece))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q", pieces, got)
		}
	}
}
