package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"nightledger.example/ledger/internal/text"
)

// A shape finds one kind of secret. Its pattern's last matched group is masked.
type shape struct {
	// hints are lower-case words, one of which a line must contain. Most lines have none,
	// so the pattern is rarely run, or even compiled.
	hints   []string
	pattern func() *regexp.Regexp
	// harmless, if set, reports that a value is more likely a word, a number or code.
	harmless func(value string) bool
	// prefilter, if set, is a second quick test of the line in lower case.
	prefilter func(lower string) bool
}

func newShape(hints, pattern string, harmless func(string) bool) shape {
	return shape{hints: strings.Fields(hints), pattern: text.Pattern(pattern), harmless: harmless}
}

func (s shape) onlyIf(prefilter func(lower string) bool) shape {
	s.prefilter = prefilter
	return s
}

func (s shape) mayMatch(lower string) bool {
	return containsAny(lower, s.hints) && (s.prefilter == nil || s.prefilter(lower))
}

const (
	// wordStart is the start of a word, also after an escaped line break in JSON.
	wordStart = `(?:^|[^A-Za-z0-9_-]|\\[nrt])`
	// label is how the name of a secret ends.
	label         = `(?:api[_ -]?key|access[_-]?key|secret[_-]?key|private[_-]?key|account[_-]?key|secret|token|passw(?:or)?d|passphrase|credentials?|_pwd|_pass)`
	hints         = "key secret token pass credential _pwd"
	japaneseHints = "キー トークン パスワード シークレット 合言葉 秘密鍵"
	// bare is a value without quotes: printable ASCII, except for delimiters.
	bare   = `[!#-%(*+\--:<-\[^-z|~]+`
	inURL  = `[^\s"'<>\\]+`
	assign = `\s*(?:=>|:=|[:=：＝])[\s　]*`
)

// keyShapes are secrets wherever they stand. The other shapes go by a label beside the value.
var keyShapes = []shape{
	newShape("sk- sk_ rk_ gsk_ xai- aiza ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox xapp- akia asia npm_ hf_ pypi- ya29.",
		wordStart+`((?:sk-|[sr]k_(?:live|test)_|gsk_|xai-|AIza|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|npm_|hf_|pypi-|ya29\.)[A-Za-z0-9_-]{20,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b)`,
		func(v string) bool { return prose().MatchString(v) }).onlyIf(hasLongWord),
	newShape("eyj", `(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`, nil),
	newShape("-----begin", `-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----((?:(?:Proc-Type|DEK-Info): [\w,-]+|[A-Za-z0-9+/= ]|\\+[nr/]){16,})`, nil),
	newShape("hooks.slack.com", `hooks\.slack\.com/(?:services|workflows|triggers)/(`+inURL+`)`, nil),
	newShape("/webhooks/", `discord(?:app)?\.com/api/(?:v\d+/)?webhooks/(`+inURL+`)`, nil),
	newShape("office.com", `office\.com/webhook(?:b2)?/(`+inURL+`)`, nil),
	newShape("hc-ping.com", `hc-ping\.com/(`+inURL+`)`, nil),
	newShape(":aa", `\d{6,}:(AA[\w-]{20,})`, nil),
}

var allShapes = slices.Concat(keyShapes, []shape{
	newShape("authorization", `(?i)authorization\\*["']?`+assign+`\\*["']?(?:(?:bearer|basic|token|bot|digest)\s+(`+bare+`)|([\w.~+/=-]{16,}))`, isPlaceholder).onlyIf(assignsTo("authorization")),
	newShape("bearer", `(?i)\bbearer\s+([\w.~+/=-]{12,})`, isWordlike),
	newShape("cookie", `(?i)\bcookie\\*["']?\s*:\s*\\*["']?([^\s="'\\]+=[^"'\\]+)`, nil).onlyIf(assignsTo("cookie")),
	newShape("://", `://[^\s/:@"']*:([^\s/"']+)@`, func(v string) bool { return isPlaceholder(v) || portAndQuery().MatchString(v) }).onlyIf(hasUserInfo),
	newShape("key= sig= token= signature= secret= password= auth=",
		`(?i)(?:[?&]|\\u0026)(?:[\w-]*[_-])?(?:key|apikey|sig|signature|token|secret|password|auth)=([^\s&"'<>\\#]{4,})`, isPlaceholder),
	// A quoted value may hold spaces. Inside JSON text its quotes are escaped.
	newShape(hints, `(?i)`+label+`\\*["']?`+assign+`(?:"((?:[^"\\]|\\.){4,})"|'([^']{4,})'|\\+"([^"\\]{4,})\\+")`, isPlaceholder).onlyIf(assignsQuoted),
	newShape(hints, `(?i)`+label+`\\*["']?`+assign+`(`+bare+`)`, isWordlike).onlyIf(assignsToLabel),
	newShape("password= passwd= passphrase=", `(?i)pass(?:word|wd|phrase)=(`+bare+`)`, isPlaceholder),
	newShape(hints, `(?i)(?:^|\s)--?[\w-]*`+label+`[ =]["']?(`+bare+`)`, isWordlike).onlyIf(hasSecretFlag),
	newShape("_key _token _secret _password", `[A-Z0-9]_(?:KEY|TOKEN|SECRET|PASSWORD)(?:=|\s{2,}|\t)(`+bare+`)`, func(v string) bool { return len(v) < 8 || isPlaceholder(v) }),
	newShape(japaneseHints,
		`(?:キー|トークン|パスワード|シークレット|合言葉|秘密鍵)(?:`+assign+`|は\s*)[「『"']?(`+bare+`)`, isWordlike).onlyIf(assignsInJapanese),
})

var (
	// colours is how JSON spells a colour, which may stand between a label and its value.
	colours = text.Pattern(`\\+u001[bB]\[[0-9;]*m`)
	// prose is words joined by dashes or underscores, which keys never are.
	prose        = text.Pattern(`^[a-z]+(?:[_-][a-z]{1,14}\d?)+$`)
	portAndQuery = text.Pattern(`^\d{1,5}\?`)
	sourceFile   = text.Pattern(`^[\w./-]*/[\w-]+\.[a-z]{1,4}$`)
	keyOpens     = text.Pattern(`-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----[A-Za-z0-9+/=\s]*$`)
	keyBody      = text.Pattern(`^[\s>+|\d:-]*(?:[A-Za-z0-9+/=]*|(?:Proc-Type|DEK-Info|Version|Comment): .*)\s*$`)
)

// isPlaceholder reports whether a value only stands for a secret: $TOKEN, <key>, ****.
func isPlaceholder(v string) bool {
	return strings.HasPrefix(v, Mask[:len(Mask)-1]) || strings.HasPrefix(v, "${") || v[0] == '<' && v[len(v)-1] == '>' ||
		strings.ContainsAny(v[:1], "$%") && v == strings.ToUpper(v) || strings.Trim(v, "*x.") == ""
}

// isWordlike reports whether a value is a count, a plain word or a piece of code.
func isWordlike(v string) bool {
	digits, letters := strings.ContainsFunc(v, unicode.IsDigit), strings.ContainsFunc(v, unicode.IsLetter)
	switch {
	case isPlaceholder(v) || len(v) < 6 || !letters && len(v) < 12 || sourceFile().MatchString(v):
		return true
	case digits:
		return false
	}
	return len(v) < 20 && !strings.ContainsAny(v, "!#$%@^~") || strings.ContainsAny(v, "(.") || v == strings.ToLower(v) && strings.ContainsAny(v, "_/")
}

func findShapes(line string, shapes []shape) (spans []span) {
	for s := range candidates(line, shapes) {
		for _, match := range s.pattern().FindAllStringSubmatchIndex(line, -1) {
			for match[len(match)-1] < 0 {
				match = match[:len(match)-2]
			}
			found := span{match[len(match)-2], match[len(match)-1]}
			if s.harmless == nil || !s.harmless(line[found.start:found.end]) {
				spans = append(spans, found)
			}
		}
	}
	return spans
}
