package config

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"

	"nightledger.example/ledger/internal/text"
)

// tomlWords gives the decoder's errors in Japanese. The first pattern that matches wins, and $1
// is its group.
var tomlWords = [...]struct{ pattern, japanese string }{
	{`^(?:key|table) (.+?) (?:is already|already exists)`, "${1} はすでに定義されています"},
	{`^key (.+?) should be a table`, "${1} はすでにテーブル以外のものとして定義されています"},
	{`strings cannot have new lines|unterminated|not terminated`, "文字列の引用符が閉じられていません"},
	{`too many quotes`, "文字列の終わりの引用符が多すぎます"},
	{`escape|need a character after`, `文字列に、使えない \ のエスケープがあります`},
	{`control characters|carriage returns|invalid UTF-8`, "使えない制御文字か、壊れた文字があります"},
	{`expected '=' after key`, "キーの後に半角の = がありません"},
	{`expected '(\]+)' to close`, "テーブル名が半角の ${1} で閉じられていません"},
	{`nested more than`, "かっこの入れ子が深すぎます"},
	{`array is incomplete|after array value`, "リストに半角の , か ] が足りません"},
	{`inline table`, "{ } の中の , が多いか少ない、または } が足りません"},
	{`expected key but`, "キーの途中でファイルが終わっています"},
	{`U\+000A at start of value|expected value, not`, "値がありません"},
	// Of a character beyond ASCII, the decoder names only the first byte.
	{`U\+00[89A-F]`, "引用符の外に、全角などの使えない文字があります"},
	{`at start of key: U\+0060`, "Markdown のコードフェンスの行が残っています"},
	{`at start of key: U\+\w+ ('.')`, "${1} で始まるキーは書けません"},
	{`at start of key`, "キーがありません"},
	{`expected newline but got U\+\w+ ('.')`, "行が終わるはずの位置に ${1} があります"},
	{`U\+00[4-7]\w '[A-Za-z]' at start of value`, "引用符のない語は値にできません"},
	{`at start of value|expected value but`, "値として読めません"},
	{`expected (?:keyword )?"|strings must be quoted`, "引用符のない語は値にできません"},
	{`date|time|hour|minutes|seconds|: separator`, "日付や時刻として読めません"},
	{`digit|number|integer|float|radix`, "数として読めません"},
}

// tomlProblem returns an error of the decoder in both languages. Words that are not known stay English.
func tomlProblem(words string) error {
	for _, known := range tomlWords {
		pattern := regexp.MustCompile(known.pattern)
		if match := pattern.FindStringSubmatchIndex(words); match != nil {
			return text.Either(words, string(pattern.ExpandString(nil, known.japanese, words, match)))
		}
	}
	return text.F("%s", "TOML として読めません（%s）", words)
}

// regexpProblem returns an error of [regexp.Compile] in both languages.
func regexpProblem(err error) error {
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return text.Either(err.Error(), "`"+strings.TrimPrefix(bad.Expr, "(?im)")+"` は正規表現として読めません")
	}
	return err
}
