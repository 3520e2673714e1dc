package config

import (
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"nightledger.example/ledger/internal/text"
)

// An input method or a web page can leave invisible spaces that TOML rejects. They are replaced
// with plain spaces, up to where a value begins.
var (
	beforeValue = regexp.MustCompile(`(?m)^[ \t\x{a0}　]*(?:[\w.-]+[ \t\x{a0}　]*=[ \t\x{a0}　]*)?`)
	oddSpaces   = strings.NewReplacer("\u00a0", " ", "　", " ")
)

// decode reads the TOML, and reports bad syntax, unknown keys and wrong types.
func (r *reader) decode() (f file) {
	if strings.ContainsRune(r.source.TOML, 0) {
		line := 1 + strings.Count(r.source.TOML[:strings.IndexByte(r.source.TOML, 0)], "\n")
		// The decoder still reads what comes before, which may hold a channel.
		r.halt(line, text.F("the file holds NUL bytes, as after a power loss while it was saved; restore it from a backup, or write it again",
			"ファイルに NUL バイトがあります。保存中の電源断などで起こります。バックアップから復元するか、書き直してください"))
	}
	source := beforeValue.ReplaceAllStringFunc(r.source.TOML, oddSpaces.Replace)
	scan := scanKeys(source)
	r.lines = scan.lines
	r.config.hasValues = scan.values > 0
	r.config.keys = slices.Sorted(maps.Keys(scan.lines))
	if scan.overLimit != nil {
		r.halt(scan.line, scan.overLimit)
		return f
	}
	if problem := r.referencesOverLimit(); problem != nil {
		r.halt(0, problem)
		return f
	}
	err := toml.Unmarshal([]byte(source), &f)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		r.halt(line, r.malformed(line, strings.TrimPrefix(bad.Error(), "toml: ")))
	} else if err != nil {
		r.failAt(0, writeOnce(tomlProblem(strings.TrimPrefix(err.Error(), "toml: "))))
	}
	for _, unknown := range scan.unknown[:min(len(scan.unknown), maxProblems)] {
		r.failAt(unknown.line, unknownKey(r.maskAll(unknown.key)))
	}
	return f
}

// keyAt returns the key whose value holds a line, without array indexes.
func (r *reader) keyAt(line int) []string {
	best, at := "", 0
	for key, starts := range r.lines {
		if starts <= line && (starts > at || starts == at && len(key) > len(best)) {
			best, at = key, starts
		}
	}
	return strings.Split(index.ReplaceAllString(best, ""), ".")
}

var index = regexp.MustCompile(`\[\d+\]`)

func writeOnce(problem error) error {
	return text.F("%v; write each key and each [table] once", "%v。同じキーや [テーブル] は1回だけ書いてください", problem)
}

// malformed adds the key and the fix to the decoder's words.
func (r *reader) malformed(line int, words string) error {
	typed := ""
	if lines := strings.Split(r.source.TOML, "\n"); line >= 1 && line <= len(lines) {
		typed = r.masker.Text(lines[line-1])
	}
	name, _, assigns := strings.Cut(typed, "=")
	key := r.keyAt(line)
	field, _, known := lookup(key)
	problem := tomlProblem(words)
	// Bad syntax may say "cannot" too. The keys are known only up to it, so key is then an earlier line's.
	wrongType := strings.Contains(words, "cannot") && !strings.Contains(words, "cannot have") && !strings.Contains(words, "cannot be greater")
	switch {
	case strings.Contains(words, "already") || strings.Contains(words, "duplicate"):
		return writeOnce(problem)
	case wrongType && known == len(key) && field.Tag.Get("example") != "":
		return text.F("%s has the wrong type; write it like %s = %s", "%s の値の型が違います。%s = %s のように書いてください", strings.Join(key, "."), key[len(key)-1], field.Tag.Get("example"))
	case wrongType && key[0] == "notify":
		return text.F("notify is a list of tables; write [[notify]], with two brackets, above each channel",
			"notify はテーブルのリストです。通知先ごとに、角かっこを二重にした [[notify]] の行を上に書いてください")
	case wrongType && key[0] == "source":
		return text.F("source is a list of tables; write [[source]], with two brackets, above each source",
			"source はテーブルのリストです。ソースごとに、角かっこを二重にした [[source]] の行を上に書いてください")
	case wrongType && known > 0:
		return text.F("%[1]s is a table; write [%[1]s] on a line of its own, and its keys below",
			"%[1]s はテーブルです。[%[1]s] だけの行を書き、その下にキーを書いてください", strings.Join(key[:known], "."))
	case assigns && strings.Contains(typed, `\`):
		return text.F(`%s: %s; put a Windows path in single quotes, like 'C:\work'`,
			`%s: %s。Windows のパスは 'C:\work' のように一重引用符で囲んでください`, text.Head(strings.TrimSpace(name), 40), problem)
	case assigns:
		return text.F(`%s: %s; put text in plain quotes, like key = "text"`,
			`%s: %s。文字列は key = "text" のように半角の引用符で囲んでください`, text.Head(strings.TrimSpace(name), 40), problem)
	}
	return text.F(`%v; a line is a [table], a # comment, or key = "value"`,
		`%v。各行は [テーブル]、# コメント、key = "value" のどれかにしてください`, problem)
}

// lookup follows a key through file. It returns the last field that it found, the
// keys that could have come next, and how many parts of the key are known.
func lookup(key []string) (field reflect.StructField, next []string, known int) {
	t := reflect.TypeFor[file]()
	for ; known < len(key); known++ {
		if t.Kind() == reflect.Slice {
			t = t.Elem()
		}
		if t.Kind() == reflect.Map {
			t = t.Elem()
			continue
		}
		if t.Kind() != reflect.Struct {
			return field, nil, known
		}
		next = nil
		found := false
		for f := range t.Fields() {
			next = append(next, f.Tag.Get("toml"))
			if strings.EqualFold(f.Tag.Get("toml"), key[known]) {
				field, found = f, true
			}
		}
		if !found {
			return field, next, known
		}
		t = field.Type
	}
	return field, nil, known
}

func unknownKey(key []string) error {
	_, choices, known := lookup(key)
	known = min(known, len(key)-1)
	problem := text.F("unknown key %s", "%s というキーはありません", text.Head(strings.Join(key[:known+1], "."), 80))
	if known == 1 && len(key) > 2 && strings.EqualFold(key[0], key[1]) {
		return text.F("%s; under [%s], write %s alone", "%s。[%s] の下では %s とだけ書いてください", problem, key[0], strings.Join(key[2:], "."))
	}
	for _, table := range []string{"", "night", "budget"} {
		path := strings.Fields(table + " " + key[known])
		if _, _, n := lookup(path); n == len(path) && table == "" {
			return text.F("%v; it belongs at the top of the file, above the first [table]",
				"%v。ファイルの先頭の、最初の [テーブル] より上に書いてください", problem)
		} else if n == len(path) {
			return text.F("%v; it belongs under [%s]", "%v。[%s] の下に書いてください", problem, table)
		}
	}
	if _, _, n := lookup([]string{"notify", key[known]}); n == 2 && key[0] != "log" && key[0] != "agents" && key[0] != "source" && key[0] != "web" && (key[known] == "kind" || text.Near(key[known], choices) == "") {
		return text.F("%v; if it is a channel's, write a line [[notify]] above it",
			"%v。通知先の設定なら、その上に [[notify]] の行を書いてください", problem)
	}
	return text.Join(problem, text.Suggest(key[known], choices))
}
