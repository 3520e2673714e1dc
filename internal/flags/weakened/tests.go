package weakened

import (
	"maps"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/text"
)

// test is what is kept of a test. Its text is kept as hashes, so a large change needs little memory.
type test struct {
	path, name string
	// suites are the names of the classes or groups that hold it.
	suites string
	// digest is a hash of its whole text. body is a hash of the text after its name, and words are those in it.
	digest, body uint32
	words        wordSet
	// skips counts what keeps it from running.
	skips int

	// The rest is set only if the test's text differs from the file's other version.
	// assertions holds the words of each. A call of a helper that asserts is one.
	assertions []wordSet
	// expanded is their number with each such call counted as the helper's own assertions.
	expanded int
	loops    int
	// helpers holds the words of those helpers.
	helpers wordSet
}

// helper is a function in a test file that is no test.
type helper struct {
	assertions int
	words      wordSet
}

func (p *outline) digest(b block) uint32 { return hashOf(strings.TrimSpace(p.text[b.start:b.end])) }

// runsNoTests reports whether a Go file has a TestMain that never uses its argument.
func (p *outline) runsNoTests() bool {
	return p.language == &golang && slices.ContainsFunc(p.blocks, func(b block) bool {
		argument, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(p.code[b.start:b.body]), "func TestMain("), " ")
		return b.name == "TestMain" && !wordsOf(p.code[b.body:b.end]).has(hashOf(argument))
	})
}

// helpers returns the file's helpers by name.
func (p *outline) helpers() map[string]helper {
	found := map[string]helper{}
	for _, b := range p.blocks {
		if b.kind == helperBlock {
			_, expanded, words := p.assertionsIn(b, found)
			found[b.name] = helper{expanded, slices.Concat(words, wordsOf(p.text[b.body:b.end])).sorted()}
		}
	}
	return found
}

// tests returns the file's tests. other is the file's other version.
func (p *outline) tests(other *outline, helpers map[string]helper) (tests []*test) {
	// surplus is 0 for a text that both versions have equally often.
	surplus := map[uint32]int{}
	for _, b := range p.blocks {
		surplus[p.digest(b)]++
	}
	for _, b := range other.blocks {
		surplus[other.digest(b)]--
	}
	focused := slices.ContainsFunc(p.blocks, func(b block) bool { return b.only })
	// around holds the blocks that hold the present one.
	var around []block
	for _, b := range p.blocks {
		around = slices.DeleteFunc(around, func(outer block) bool { return !outer.holds(b) })
		if b.kind == testBlock && !slices.ContainsFunc(around, func(outer block) bool { return outer.kind == testBlock }) {
			t := &test{path: p.path, name: b.name, digest: p.digest(b), words: wordsOf(p.text[b.body:b.end]), skips: p.skips}
			t.body = hashOf(strings.Join(strings.Fields(p.text[b.start:max(b.start, lineStart(p.text, b.body))]+p.text[b.body:b.end]), ""))
			p.readSuites(t, b, around, focused)
			if surplus[t.digest] != 0 {
				t.assertions, t.expanded, t.helpers = p.assertionsIn(b, helpers)
				t.skips += len(p.skip().FindAllString(p.code[b.start:b.end], -1))
				t.loops = len(loop().FindAllString(p.code[b.start:b.end], -1))
			}
			tests = append(tests, t)
		}
		around = append(around, b)
	}
	return tests
}

var loop = text.Pattern(`\bfor\b|[eE]ach\b|parametrize|Parameterized`)

// readSuites gives a test the names and the skips of the suites around it. focused is whether
// the file runs only some chosen tests.
func (p *outline) readSuites(t *test, b block, around []block, focused bool) {
	chosen := b.only
	for _, outer := range around {
		if outer.kind == suiteBlock {
			t.suites += outer.name + " "
			t.skips += len(p.skip().FindAllString(p.code[outer.start:lineEnd(p.code, outer.body)], -1))
			chosen = chosen || outer.only
			// Neither unittest nor pytest collects such a class.
			if p.language == &python && !strings.HasPrefix(outer.name, "Test") && !strings.Contains(p.code[lineStart(p.code, outer.body):outer.body], ")") {
				t.skips++
			}
		}
	}
	if focused && !chosen {
		t.skips++
	}
}

var (
	// calls matches a call of a function, a method or a macro.
	calls = text.Pattern(`\b(\w+)!?\(`)
	// checksByName matches the names of helpers that another file defines.
	checksByName = text.Pattern(`^(?:assert|check|expect|verify|require|ensure)(?:[A-Z_]\w*)?$`)
	// tautology matches an assertion that cannot fail.
	tautology = text.Pattern(`^[\w.!]*\s*\(?\s*(?:t, *)?(?:true|True|1|1 *== *1|1, *1|true, *true|True, *True)\s*\)?(?:\.\w[\w.]*(?:\((?:true|1)?\)| +(?:be|eq)[ (](?:true|1)\)?)?)?;?\s*$|\bor True\s*$|\|\| *true\b`)
)

// assertionsIn returns the words of each assertion in a block, their number with those of the
// helpers that it calls, and the words of those helpers.
func (p *outline) assertionsIn(b block, helpers map[string]helper) (found []wordSet, expanded int, helperWords wordSet) {
	end := p.reachedEnd(b)
	// counts holds how many assertions there are at each position.
	counts := map[int]int{}
	for _, match := range p.assertion().FindAllStringIndex(p.code[b.start:end], -1) {
		if b.kind == testBlock || b.start+match[0] >= b.body {
			counts[b.start+match[0]] = 1
		}
	}
	for _, match := range calls().FindAllStringSubmatchIndex(p.code[b.body:end], -1) {
		name, at := p.code[b.body+match[2]:b.body+match[3]], b.body+match[0]
		called, known := helpers[name]
		if called.assertions > 0 {
			counts[at] = called.assertions
			helperWords = append(helperWords, called.words...)
		} else if !known && p.code[at-1] != '.' && checksByName().MatchString(name) {
			counts[at] = 1
		}
	}
	for _, at := range slices.Sorted(maps.Keys(counts)) {
		from, to := lineStart(p.code, at), min(p.statementEnd(at), end)
		if tautology().MatchString(p.code[at:min(to, at+100)]) {
			continue
		}
		// In Go, the condition stands on the line above.
		if above := lineStart(p.code, max(0, from-1)); p.language == &golang && strings.HasPrefix(strings.TrimSpace(p.code[above:from]), "if ") {
			from = above
		}
		found = append(found, wordsOf(p.text[from:min(to, from+1000)]))
		expanded += counts[at]
	}
	return found, expanded, helperWords.sorted()
}

var bareReturn = text.Pattern(`(?m)^[ \t]*(?:return|next)(?: +(?:done\(\)|Ok\(\(\)\)|None|nil)| +if +true)?;?[ \t]*$|^[ \t]*if *\(?(?:true|True)\)?:? *\{?\s*return\b`)

// reachedEnd returns where a block stops running: at its end, or at a return that no condition guards.
func (p *outline) reachedEnd(b block) int {
	first := lineEnd(p.code, b.body)
	if first >= b.end {
		return b.end
	}
	body := p.code[first:b.end]
	indent := indentOf(body[lineStart(body, len(body)-len(strings.TrimLeft(body, " \t\n"))):])
	for _, match := range bareReturn().FindAllStringIndex(body, -1) {
		if indentOf(body[match[0]:]) <= indent {
			return first + match[0]
		}
	}
	return b.end
}
