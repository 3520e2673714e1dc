package app

import (
	"testing"

	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/workspace"
)

func TestATranscriptMasksWhatItJoins(t *testing.T) {
	const stored = `{"type":"message","role":"assistant","content":"It is plum-"}
{"type":"message","role":"assistant","content":"tree."}`
	round := Round{Streams: []workspace.Stream{{Name: "stdout", Text: stored}}, masker: redact.New("plum-tree")}
	if got := round.Transcript(); len(got) != 1 || got[0].Text != "It is [masked]." {
		t.Errorf("got %+v", got)
	}
}
