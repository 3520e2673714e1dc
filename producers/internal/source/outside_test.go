package source

import (
	"fmt"
	"testing"
)

func TestAnAfterLineIsObeyedOrUnclearOrProse(t *testing.T) {
	for line, want := range map[string]string{
		"after: #2, #3":                         "[2 3] 0",
		"After: #3 (needs the table)":           "[3] 0",
		"after: #2 and #3.":                     "[2 3] 0",
		"after： ＃２と＃３の後":                        "[2 3] 0",
		"after: #2, other/repo#3":               "[2] 1",
		"after: issue #3":                       "[] 1",
		"after: 3":                              "[] 1",
		"after: https://a.invalid/o/r/issues/3": "[] 1",
		"After: the button is blue":             "[] 0",
		"After: #fff":                           "[] 0",
	} {
		refs, unclear := afterRefs("Title\n"+line, issueRef())
		if got := fmt.Sprint(refs, len(unclear)); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
	if refs, _ := afterRefs("Title\nafter: #T-1 (the table) and #T-2.", commandRef()); fmt.Sprint(refs) != "[t-1 t-2]" {
		t.Errorf("got %q", refs)
	}
}
