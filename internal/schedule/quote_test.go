package schedule

import (
	"fmt"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
)

func TestNoPartOfASecretIsLeftInAMaskedError(t *testing.T) {
	checks := Checks{Agent: func(typed string) (string, error) {
		return "", fmt.Errorf("%q is not known; define it", text.Head(typed, 40))
	}}
	places := []string{
		`"command": ["backup", %s]`, `"command": ["backup" "%s"]`, `"command": "backup %s"`, `"command": ["C:\t%s"]`, `"command": ["a", "%s\u0000"]`,
		`%s: 1`, `"%s": 1`, `"%s" 1`, `"id": "/%s"`, `"freq": "%s"`, `"time": "%s"`, `"time": ["09:00, %s"]`, `"weekday": "%s"`, `"months": "%s"`,
		`"day": "%s"`, `"anchor": "%s"`, `"enabled": "%s"`, `"retries": "%s"`, `"retries": %s`, `"agent": "%s"`, `"workdir": "\t%s"`,
	}
	for _, secret := range []string{
		"papaya-Kd8", "papaya" + strings.Repeat("0a1B2c3D4e", 5), "papaya" + strings.Repeat("0a1B2c3D4e", 9), strings.Repeat("8675309", 12),
		"papaya/Kd8+papaya==", "papaya,Kd8、papaya", "papaya Kd8 papaya", "papaya]Kd8{papaya", `papaya"papaya`, "papaya\u3000合言葉",
	} {
		for _, place := range places {
			raw := []byte(`{"tasks": [{` + fmt.Sprintf(place, secret) + `}]}`)
			_, parseErr := Parse("f", raw, checks)
			_, editErr := Remove(raw, "absent")
			if parseErr == nil || editErr == nil {
				t.Fatalf("%s: got %v and %v", raw, parseErr, editErr)
			}
			if masked := redact.New(secret).Text(parseErr.Error() + "\n" + editErr.Error()); strings.Contains(masked, secret[:6]) {
				t.Errorf("%s: %s", raw, masked)
			}
		}
	}
}
