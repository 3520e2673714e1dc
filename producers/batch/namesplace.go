package batch

import (
	"slices"

	"nightledger.example/ledger/producers/internal/todo"
)

// NamesPlace reports whether an item's text has a line workdir: or project:.
func NamesPlace(text string) bool {
	return slices.ContainsFunc(todo.Overrides(text), func(line todo.Override) bool { return line.Key == "workdir" || line.Key == "project" })
}
