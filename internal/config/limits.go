package config

import (
	"strings"

	"nightledger.example/ledger/internal/text"
)

// The limits of the settings files. docs/settings.md states them.
const (
	// maxFile is the most bytes in either file, and in all values that ${NAME} fills in.
	maxFile = 1 << 20
	// maxEntries is the most keys, tables and list elements in ledger.toml. It also limits
	// the uses of ${NAME}, and the lines of secrets.env.
	maxEntries = 5000
	// maxKeyBytes is the longest key, with the names of its tables.
	maxKeyBytes = 500
	// maxProblems is the most problems that one error lists.
	maxProblems = 20
)

var (
	errTooManyEntries = text.F("the file is over the limit of %d keys, tables and list elements; remove what is not a setting",
		"キー、テーブル、リストの要素が上限の %d 個を超えています。設定でないものを削除してください", maxEntries)
	errKeyTooLong = text.F("this key, with the names of its tables, is over the limit of %d bytes; shorten or remove it",
		"このキーは、テーブル名と合わせて上限の %d バイトを超えています。短くするか、削除してください", maxKeyBytes)
)

// limitSecrets drops a secrets.env that has too many lines, and reports it.
func (r *reader) limitSecrets() {
	if strings.Count(strings.TrimRight(r.source.Secrets, "\n"), "\n") >= maxEntries {
		r.report(text.F("%s: the file is over the limit of %d lines; remove the variables that ledger does not need",
			"%s: 上限の %d 行を超えています。ledger に必要のない変数を削除してください", r.home.Secrets(), maxEntries))
		r.source.Secrets = ""
		r.halted = true
	}
}

// referencesOverLimit names the limit that the uses of ${NAME} exceed, or returns nil.
func (r *reader) referencesOverLimit() error {
	uses := reference.FindAllStringSubmatch(r.source.TOML, maxEntries+1)
	size := 0
	for _, use := range uses {
		size += len(r.config.Lookup(use[1]))
	}
	switch {
	case len(uses) > maxEntries:
		return text.F("the file is over the limit of %d uses of ${NAME}; remove some",
			"${NAME} の使用が上限の %d 回を超えています。減らしてください", maxEntries)
	case size > maxFile:
		return text.F("the values that ${NAME} fills in are over the limit of 1 MiB in all; use fewer or shorter ones",
			"${NAME} に入る値の合計が上限の 1 MiB を超えています。数を減らすか、短くしてください")
	}
	return nil
}
