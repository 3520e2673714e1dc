package text

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression on first use, so that a command compiles only
// those that it needs.
// Inlined, each of its hundreds of calls would add its own closures to the binary.
//
//go:noinline
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
