package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAPrefilterHidesNoMatch(t *testing.T) {
	names := strings.Split("api key|API_KEY|secret|Token|passwd|password|passphrase|credentials|db_pwd|db_pass|Authorization|Cookie|パスワード|キー|sk-|AKIA|ya29.|https://u", "|")
	joints := []string{"", "", " ", "\t", "　", `"`, `\"`, "'", ":", ":", "=", "=", "：", "＝", "=>", "は", "-", " --", "@"}
	values := []string{"ABCDEFGH12345678", "abcdefghij0123456789", "a=b1c2d3", `"ab cd"`, "p4ss@host"}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	matched := map[int]bool{}
	for range 20_000 {
		line := pick(joints) + pick(names) + pick(joints) + pick(joints) + pick(values) + pick(joints)
		for i, s := range allShapes {
			if s.prefilter == nil || !s.pattern().MatchString(line) {
				continue
			}
			matched[i] = true
			if !s.mayMatch(strings.ToLower(line)) {
				t.Fatalf("shape %d skips %q", i, line)
			}
		}
	}
	for i, s := range allShapes {
		if s.prefilter != nil && !matched[i] {
			t.Errorf("no line matched shape %d", i)
		}
	}
}

func TestEveryHintIsFoundAtBothEndsOfALine(t *testing.T) {
	for i, s := range allShapes {
		for _, hint := range s.hints {
			if hintTable[hashStart(hint)]&(1<<i) == 0 {
				t.Errorf("shape %d has no bit for %q", i, hint)
			}
			if s.prefilter == nil && (Cost(hint+" x") == 0 || Cost("x "+strings.ToUpper(hint)) == 0) {
				t.Errorf("%q is not found", hint)
			}
		}
	}
}
