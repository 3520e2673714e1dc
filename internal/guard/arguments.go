package guard

import (
	"slices"
	"strings"
)

// arguments are what follows a program's name.
type arguments []string

// operands returns all but the options, and the values of the options named.
func (a arguments) operands(valued ...string) (all []string) {
	for i := 0; i < len(a); i++ {
		switch {
		case a[i] == "--":
			return append(all, a[i+1:]...)
		case slices.Contains(valued, a[i]):
			i++
		case !strings.HasPrefix(a[i], "-"):
			all = append(all, a[i])
		}
	}
	return all
}

// has reports whether any of the letters is among the short options, or a long one is given.
func (a arguments) has(letters string, long ...string) bool {
	return slices.ContainsFunc(a, func(arg string) bool {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(arg, "--") {
			return slices.Contains(long, name)
		}
		return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, letters)
	})
}

// value returns the value of an option with any of these names, or "".
func (a arguments) value(names ...string) string {
	for i, arg := range a {
		if name, value, joined := strings.Cut(arg, "="); !slices.Contains(names, name) {
			continue
		} else if joined {
			return value
		} else if i+1 < len(a) {
			return a[i+1]
		}
	}
	return ""
}
