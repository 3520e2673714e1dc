package agents

import (
	"fmt"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/redact"
)

func TestASecretInTwoOfGeminisPiecesIsNotStored(t *testing.T) {
	const piece = `{"content":%q,"role":"assistant","type":"message"}` + "\n"
	var stored strings.Builder
	log := &geminiLog{masker: redact.New("plumtree-4711-orchard"), file: &stored}
	_, _ = fmt.Fprintf(log, piece+piece+"plain", "It is plumtree-47", "11-orchard.")
	_ = log.Close()
	if stored.String() != fmt.Sprintf(piece+piece+"plain", "It is [masked]", ".") {
		t.Errorf("got %s", &stored)
	}
}
