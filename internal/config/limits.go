package config

import (
	"fmt"
	"strings"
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
	tooManyEntries = fmt.Sprintf("the file is over the limit of %d keys, tables and list elements; remove what is not a setting", maxEntries)
	keyTooLong     = fmt.Sprintf("this key, with the names of its tables, is over the limit of %d bytes; shorten or remove it", maxKeyBytes)
)

// limitSecrets drops a secrets.env that has too many lines, and reports it.
func (r *reader) limitSecrets() {
	if strings.Count(strings.TrimRight(r.source.Secrets, "\n"), "\n") >= maxEntries {
		r.problems = append(r.problems, fmt.Sprintf("%s: the file is over the limit of %d lines; remove the variables that ledger does not need", r.home.Secrets(), maxEntries))
		r.source.Secrets = ""
		r.halted = true
	}
}

// referencesOverLimit names the limit that the uses of ${NAME} exceed, or returns "".
func (r *reader) referencesOverLimit() string {
	uses := reference.FindAllStringSubmatch(r.source.TOML, maxEntries+1)
	size := 0
	for _, use := range uses {
		size += len(r.config.Lookup(use[1]))
	}
	switch {
	case len(uses) > maxEntries:
		return fmt.Sprintf("the file is over the limit of %d uses of ${NAME}; remove some", maxEntries)
	case size > maxFile:
		return "the values that ${NAME} fills in are over the limit of 1 MiB in all; use fewer or shorter ones"
	}
	return ""
}
