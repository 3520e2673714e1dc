// Package order sorts slices at a small cost to the binary's size.
package order

import (
	"iter"
	"slices"
	"sort"
)

// By is slices.SortStableFunc, which the compiler would copy for each element type, at about 15 KB a copy.
// Code that sorts much should call that instead.
func By[T any](all []T, compare func(a, b T) int) {
	sort.SliceStable(all, func(i, j int) bool { return compare(all[i], all[j]) < 0 })
}

// Sorted is [By] for a sequence.
func Sorted[T any](seq iter.Seq[T], compare func(a, b T) int) []T {
	all := slices.Collect(seq)
	By(all, compare)
	return all
}
