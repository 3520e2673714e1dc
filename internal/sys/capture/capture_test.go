package capture

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"nightledger.example/ledger/internal/redact"
)

const secret = "plain-looking-value-0042"

func captured(t *testing.T, in string, chunk int) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "night", "out")
	f := New(path, redact.New(secret))
	for piece := range slices.Chunk([]byte(in), chunk) {
		_, _ = f.Write(piece)
	}
	if err := f.Close(); err != nil {
		t.Fatal(err)
	}
	out, _ := os.ReadFile(path)
	if !strings.HasSuffix(string(out), f.End()) {
		t.Errorf("End is %.40q", f.End())
	}
	return string(out)
}

func TestTheSizeOfTheWritesDoesNotChangeTheFile(t *testing.T) {
	sjis, _ := japanese.ShiftJIS.NewEncoder().String("表示できません\r\n")
	in := "\x1b[31m夜\x1b[0m " + secret + " done\n" + sjis + "10%\r99%\n" + secret
	for chunk := 1; chunk <= len(in); chunk++ {
		if got := captured(t, in, chunk); got != "夜 [masked] done\n表示できません\n10%\n99%\n[masked]\n" {
			t.Fatalf("in reads of %d: %q", chunk, got)
		}
	}
}

func TestAHugeOutputKeepsItsHeadAndTail(t *testing.T) {
	got := captured(t, "first\n"+strings.Repeat(strings.Repeat("x", 999)+"\n", 9000)+"last", 32<<10)
	if !strings.HasPrefix(got, "first\n") || !strings.HasSuffix(got, "x\nlast\n") || !strings.Contains(got, "bytes left out]") || len(got) > headSize+tailSize+100 {
		t.Errorf("kept %d bytes", len(got))
	}
	if in := strings.Repeat("y", headSize+100) + "\n"; captured(t, in, 1000) != in {
		t.Error("output that fits was changed")
	}
}

func TestNoHalfOfASecretSurvivesACut(t *testing.T) {
	half := len(secret) / 2
	in := strings.Repeat("x", headSize-half) + secret + strings.Repeat("x", tailSize) + secret + strings.Repeat("x", tailSize-half)
	if got := captured(t, in, 32<<10); strings.Contains(got, secret[:half]) || strings.Contains(got, secret[half:]) {
		t.Error("half of the secret was kept")
	}
}
