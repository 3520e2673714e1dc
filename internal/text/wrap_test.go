package text

import (
	"strings"
	"testing"
)

func TestProseWrapsAtWordsAndPhrases(t *testing.T) {
	for prose, want := range map[string]string{
		"one two three four five":           "one two three four|five",
		"夜間バッチを無効にし、ファイルを作らない":              "夜間バッチを|無効にし、ファイルを|作らない",
		"その後で git push はしません":               "その後で git|push はしません",
		"あああああああああ。次です":                     "あああああああああ。|次です",
		"ログの写しを比べる（night.todo）":             "ログの写しを比べる|（night.todo）",
		"まず最初に delegate.cheap に回します":        "まず最初に|delegate.cheap に|回します",
		"see abcdefghijklmnopqrstuvwxyz it": "see|abcdefghijklmnopqrst|uvwxyz it",
		"項目があります。`ledger diff`":             "項目があります。|`ledger diff`",
		"どちらにしますのですか？":                      "どちらにしますのです|か？",
		"  indented   words stay apart":     "  indented   words|stay apart",
	} {
		if got := strings.Join(Wrap(prose, 20), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
