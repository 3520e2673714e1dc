package batch

import (
	"fmt"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/text"
)

func TestASentenceIsNoSettingAndAWrongSettingIsAFault(t *testing.T) {
	r := tokyo(t, "")
	for line, want := range map[string]string{
		"agent: Other": "other 0 false", "agent: other, test": " 0 true", "agent: othr": " 0 true", "agent: should try again": " 0 false",
		"timeout: 90 s": " 90000 false", "timeout: 2 days": " 0 true", "timeout: soon": " 0 true", "timeout: 処理が固まる": " 0 false",
		"workdir: no such": " 0 true", "workdir: is wrong on Windows, see the bug": " 0 false",
	} {
		_, plan := r.plan("item\n  " + line)
		if item := plan.Items[0]; fmt.Sprintf("%s %d %v", item.Agent, item.TimeoutMS, item.Fault != "") != want {
			t.Errorf("%s: got %+v", line, item)
		}
	}
}

func TestAnItemsFaultIsInTheUsersLanguage(t *testing.T) {
	r := tokyo(t, "")
	r.w.Config.Lang = text.Japanese
	for _, line := range []string{"agent: othr", "timeout: soon", "workdir: no such"} {
		_, plan := r.plan("item\n  " + line)
		if fault := plan.Items[0].Fault; !strings.Contains(fault, "ません") && !strings.Contains(fault, "ください") {
			t.Errorf("%s: got %q", line, fault)
		}
	}
}
