package excerpt

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestAQuoteNamesTheTestItsFileAndItsLine(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/runners.txtar")
	if err != nil {
		t.Fatal(err)
	}
	noise := strings.Repeat("compiling another package\n", 2000)
	for _, run := range archive.Files {
		cut := strings.LastIndex(string(run.Data), "\n====\n")
		printed, wanted := string(run.Data[:cut]), string(run.Data[cut+len("\n====\n"):])
		for _, output := range []Output{{printed}, {"", noise + printed}} {
			quote, passage := output.Quote(280), output.Passage(4000)
			for want := range strings.Lines(wanted) {
				want = strings.TrimSpace(want)
				if !strings.Contains(quote, want) || !strings.Contains(passage, want) {
					t.Errorf("%s: %q is not in\n%s", run.Name, want, quote)
				}
			}
			if utf8.RuneCountInString(quote) > 280 || len(passage) > 4100 || strings.Contains(quote, "-----") {
				t.Errorf("%s: got\n%s\nand %d bytes", run.Name, quote, len(passage))
			}
		}
	}
}

func TestAPassageHasAnEarlyFailureAndTheEnd(t *testing.T) {
	output := Output{"--- FAIL: TestFirst\n" + strings.Repeat("ok\n", 50_000) + "the end"}
	if got := output.Passage(1000); !strings.Contains(got, "TestFirst") || !strings.HasSuffix(got, "the end") || len(got) > 1100 {
		t.Errorf("got %q", got)
	}
}
