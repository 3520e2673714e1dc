// Package order sorts slices at a small cost to the binary's size.
package order

import "sort"

// By is slices.SortStableFunc, which the compiler would copy for each element type, at about 15 KB a copy.
// Code that sorts much should call that instead.
func By[T any](all []T, compare func(a, b T) int) {
	sort.SliceStable(all, func(i, j int) bool { return compare(all[i], all[j]) < 0 })
}
