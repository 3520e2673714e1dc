package weakened

import (
	"path"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/text"
)

// followsCode reports whether enough of what a test lost names code that was removed.
func (w weakening) followsCode(removed wordSet) bool {
	following := 0
	for _, lost := range w.lost {
		if slices.ContainsFunc(lost, removed.has) {
			following++
		}
	}
	return following > 0 && following >= w.needed
}

// removedCode returns those of the lost words that the tested code had, and no longer has. A word
// that the tests still use counts only if the code defined it.
func removedCode(read reader, found []weakening, tests []*test) (wordSet, error) {
	var lost wordSet
	for _, w := range found {
		lost = append(lost, slices.Concat(w.lost...)...)
	}
	if len(lost) == 0 {
		return nil, nil
	}
	lost = lost.sorted()
	defined, used, remaining := map[uint32]bool{}, map[uint32]bool{}, map[uint32]bool{}
	note := func(in map[uint32]bool, word string) {
		if hash := hashOf(word); lost.has(hash) {
			in[hash] = true
		}
	}
	err := read(isTestedCode, func(f file) {
		if isTestedCode(f.oldPath) {
			s := testedCode(f.oldPath, f.before)
			for _, match := range languages[path.Ext(f.oldPath)].definition().FindAllStringSubmatchIndex(s.code, -1) {
				note(defined, firstGroup(s.code, match))
			}
			for word := range words(s.text) {
				if len(word) >= 4 && !slices.Contains(keywords, word) {
					note(used, word)
				}
			}
			if f.newPath == "" {
				note(defined, strings.TrimSuffix(path.Base(f.oldPath), path.Ext(f.oldPath)))
			}
		}
		if isTestedCode(f.newPath) {
			for word := range words(testedCode(f.newPath, f.after).text) {
				note(remaining, word)
			}
		}
	})
	for _, t := range tests {
		for _, word := range t.words {
			delete(used, word)
		}
	}
	return slices.DeleteFunc(lost, func(word uint32) bool { return !defined[word] && !used[word] || remaining[word] }), err
}

// keywords say nothing about which code a test is for.
var keywords = strings.Fields("return true false True False None null undefined self this const func function import from else with async await void string String range")

var (
	testFolder = text.Pattern(`(?:^|/)(?:tests?|specs?|__tests__)/`)
	rustTests  = text.Pattern(`#\[cfg\(test\)\]\s*mod \w+ *\{|#\[test\]`)
)

func isTestedCode(name string) bool {
	return Reads(name) && !testFolder().MatchString(name) && (path.Ext(name) == ".rs" || !languages[path.Ext(name)].testFile().MatchString(name))
}

// testedCode returns a file's source, in Rust without its tests.
func testedCode(name, content string) source {
	l := languages[path.Ext(name)]
	if l == &rust {
		if at := rustTests().FindStringIndex(content); at != nil {
			content = content[:at[0]]
		}
	}
	return l.blank(content)
}
