package todo

import (
	"nightledger.example/ledger/internal/text"
)

var (
	japanesePlace  = text.Pattern(`(?:下|旧|前|前回|以前|過去)のブロック|旧ブロック|分は下|(?:続き|残り)は下`)
	japaneseEnd    = text.Pattern(`(?:残してある|残してあります|残している|残っている|を?参照(?:のこと|してください)?|残項目|残タスク|残todo|にある|にあります)(?:\([^()]*\))?[).。 ]*$`)
	japaneseWhole  = text.Pattern(`^\(?(?:その他|他|残り|続き|詳細)は、?(?:下の)?(?:前回|以前|過去)(?:の引き?継ぎ|の?分)を?参照(?:のこと|してください)?[).。 ]*$`)
	englishPointer = text.Pattern(`^[( ]*(?:(?:also )?see (?:also )?(?:the )?(?:(?:previous|older|old|earlier|prior|remaining) (?:blocks?|items|tasks|todos|entries|sections?|handoffs?|list)(?: below)?|(?:blocks? )?below)` +
		`|(?:the )?(?:previous|older|old|earlier|remaining|other) (?:items|tasks|todos|entries|blocks?) (?:remains?|are|is|continue|follow)(?: kept| listed| still)? below)[). ]*$`)
)

// pointer reports whether the line only says where the rest is. In doubt it runs.
func (t title) pointer() bool {
	const longest = 1000
	if len(t.folded) > longest {
		return false
	}
	return containsAny(t.folded, []string{"ブロック", "は下"}) && japanesePlace().MatchString(t.folded) && japaneseEnd().MatchString(t.folded) ||
		japaneseWhole().MatchString(t.folded) || englishPointer().MatchString(t.folded)
}
