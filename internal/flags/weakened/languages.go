package weakened

import (
	"path"
	"regexp"

	"nightledger.example/ledger/internal/text"
)

type pattern = func() *regexp.Regexp

// language is how a language and its usual test frameworks write things. Unless a field says
// otherwise, its pattern is matched against [source.code].
type language struct {
	// indented is for blocks that end by indentation, and comments that begin with "#".
	indented, singleQuotes, tripleQuotes bool
	// testFile matches the paths that may hold tests.
	testFile pattern
	// function matches the start of a function, and suite that of a class or module. The first group that matches is the name.
	function, suite pattern
	// isTest matches a test function's annotations and first line.
	isTest pattern
	// call matches the start of a test or a suite that is written as a call. Its first group is the function's name.
	call pattern
	// assertion matches the start of one.
	assertion pattern
	// skip matches what skips a test, in the test or in the head of its suite.
	skip pattern
	// skipFile matches what skips a whole file. It is matched against the file with its comments.
	skipFile pattern
	// definition matches a line that defines a name in the tested code.
	definition pattern
}

var golang = language{
	testFile:   text.Pattern(`_test\.go$`),
	function:   text.Pattern(`(?m)^func (?:\([^)]*\) *)?(\w+)`),
	isTest:     text.Pattern(`^func (?:\([^)]*\) *)?(?:Test(?:[^a-zM]|M[^a]|Ma[^i]|Main\w)|Fuzz|Example)`),
	call:       text.Pattern(`\b([FPX]?(?:It|Specify|Describe|Context|When))\(\s*["` + "`]"),
	assertion:  text.Pattern(`\b(?:t|b|f|tb|tt|st|t\d|T\(\))\.(?:Errorf?|Fatalf?|Fail|FailNow)\(|\b(?:assert|require|is|qt|must)\.[A-Z]\w*\(|\b(?:s|suite|c)\.(?:Assert|Check|Require\(\)|Equal|NoError|True|False|Nil|NotNil|Contains|Len)|\bExpect\(`),
	skip:       text.Pattern(`\.Skip(?:f|Now)?\(|\b[PX](?:It|Specify|Describe|Context|When)\(|\bSkip\(`),
	skipFile:   text.Pattern(`(?m)^// ?(?:go:build|\+build) .*\b(?:ignore|never|skip|disabled?|false|broken|todo|off)\b`),
	definition: text.Pattern(`(?m)^func (?:\([^)]*\) *)?(\w+)|^(?:type|var|const) (\w+)|^\t([A-Za-z]\w*) +[^ :]`),
}

var python = language{
	indented: true, singleQuotes: true, tripleQuotes: true,
	testFile:   text.Pattern(`(?:^|/)(?:test[^/]*|[^/]*_tests?|[^/]*_spec)\.py$`),
	function:   text.Pattern(`(?m)^[ \t]*(?:async +)?def +([^\s(]+)`),
	suite:      text.Pattern(`(?m)^[ \t]*class +([^\s(:]+)`),
	isTest:     text.Pattern(`\bdef +test`),
	assertion:  text.Pattern(`\bassert(?:\b|\w+\()|\b(?:pytest\.)?(?:raises|warns|deprecated_call)\(|\b(?:self|pytest)\.fail\w*\(`),
	skip:       text.Pattern(`@(?:\w+\.)*(?:skip|skip[iI]f|skipUnless|xfail|expectedFailure)\b|\b(?:pytest\.(?:skip|xfail|importorskip)|skipTest)\(|\braise +(?:\w+\.)?SkipTest|\bmark\.(?:skip|skipif|xfail)\b|__test__ *= *False|\bexcept +AssertionError *: *(?:\n *)?pass\b`),
	skipFile:   text.Pattern(`(?m)^(?:pytestmark\b.*\b(?:skip|xfail)|pytest\.skip\(|raise (?:\w+\.)?SkipTest|__test__ *= *False)`),
	definition: text.Pattern(`(?m)^\s*(?:(?:async +)?def|class) +(\w+)|^\s*(?:self\.)?(\w+)(?:: [^=\n]+)? *=[^=]`),
}

var javaScript = language{
	singleQuotes: true,
	testFile:     text.Pattern(`[._-](?:test|spec|cy)s?\.[cm]?[jt]sx?$|(?:^|/)(?:__tests__|tests?|specs?|e2e)/|(?:^|/)test[^/]*$`),
	function:     text.Pattern(`\bfunction\*? +(\w+) *[(<]|\b(?:const|let|var) +(\w+) *= *(?:async *)?(?:function *\([^)]*\)|\([^)]*\) *=>) *\{`),
	call:         text.Pattern(`(?:^|[^\w.$])((?:Deno\.)?[xf]?(?:it|test|specify|describe|context|suite)(?:\.(?:skip|only|todo|each|for|concurrent|serial|sequential|failing|fails|fixme|describe|skipIf|runIf))*) *[(` + "`]"),
	assertion:    text.Pattern(`\bexpect(?:TypeOf|\.soft|\.poll)?[(<]|\bassert(?:\.\w+|[A-Z]\w*)*[(<]|\.should\b|\bshould\.\w+|\bt\.(?:assert\.\w+|is|not|true|false|truthy|falsy|ok|notOk|equals?|same|deepEqual|strictEqual|like|throws|throwsAsync|notThrows|match|regex|snapshot|fail)\(`),
	skip:         text.Pattern(`\bx(?:it|test|specify|describe|context)\b|\b(?:it|test|specify|describe|context|suite|this|t|ctx)(?:\.\w+)?\.(?:skip|todo|fixme|failing|fails|skipIf)\b|\b(?:skip|todo|ignore) *: *(?:true|["'])|\bpending\(`),
	definition:   text.Pattern(`(?m)\b(?:function\*?|class|const|let|var|interface|type|enum) +(\w+)|^\s*(?:\w+\.)+(\w+) *=[^=]|^\s*(?:(?:async|static|get|public|private|readonly) +)*(\w+)\??(?:\(.*\{$|:)`),
}

var rust = language{
	testFile:   text.Pattern(`\.rs$`),
	function:   text.Pattern(`\bfn +(\w+)`),
	suite:      text.Pattern(`\bmod +(\w+) *\{`),
	isTest:     text.Pattern(`#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck|wasm_bindgen_test)\b`),
	assertion:  text.Pattern(`\b\w*assert\w*!|\bpanic!|\.(?:unwrap_err|expect_err|assert)\(|#\[should_panic`),
	skip:       text.Pattern(`#\[(?:ignore\b|cfg_attr\(.*\bignore\b|cfg\((?:any\(\)|(?i:false|never|ignore|disabled)|not\(test\))\))`),
	skipFile:   text.Pattern(`(?m)^#!\[cfg\((?:any\(\)|(?i:false|never|ignore|disabled))\)`),
	definition: text.Pattern(`(?m)\b(?:fn|struct|enum|trait|type|const|static|mod|macro_rules!) +(\w+)|^\s*(?:pub(?:\(\w+\))? +)?(\w+)(?::|,$|\(.*\),$)`),
}

var java = language{
	tripleQuotes: true,
	testFile:     text.Pattern(`(?:^|/)(?:tests?|\w+Test)/|(?:Tests?|TestCase|IT)\.java$|(?:^|/)Test\w*\.java$`),
	function:     text.Pattern(`\b(?:void|(?:private|static|public|protected) +[\w<>\[\], ?.]*[\w>\]]) +([^\s(=;]+) *\([^;{]*\{`),
	suite:        text.Pattern(`\bclass +(\w+)`),
	isTest:       text.Pattern(`@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|Theory)\b|public +void +test`),
	assertion:    text.Pattern(`\b(?:assert\w*|verify\w*|fail) *\(|\bassert +\S|\bexpected *=|\.(?:andExpect|expect|expectMessage)\(`),
	skip:         text.Pattern(`@(?:\w+\.)*(?:Ignore|Disabled\w*)\b|\benabled *= *false|\bassume(?:True|False|That)\(|\bSkipException\b`),
	definition:   text.Pattern(`(?m)\b(?:class|interface|enum|record) +(\w+)|^\s*(?:public|protected|private|static|final|abstract)\b[^=(\n]* (\w+) *[(=;]`),
}

var ruby = language{
	indented: true, singleQuotes: true,
	testFile:   text.Pattern(`_(?:test|spec)\.rb$|(?:^|/)(?:test|spec)(?:_[^/]*$|s?/)`),
	function:   text.Pattern(`(?m)^[ \t]*def +(?:self\.)?([^\s(]+)`),
	suite:      text.Pattern(`(?m)^[ \t]*class +([\w:]+)`),
	isTest:     text.Pattern(`\bdef +test_`),
	call:       text.Pattern(`(?m)^[ \t]*(?:RSpec\.)?([xf]?(?:it|specify|example|scenario|test|should|describe|context|feature))(?:[ (].*)?(?:\bdo\b|\{)`),
	assertion:  text.Pattern(`\b(?:assert|refute)\w*|\.(?:must|wont)_\w+|\bexpect *[({]|\bexpect do\b|\.should(?:_not|_receive)?\b|\bis_expected\b|\bflunk\b`),
	skip:       text.Pattern(`(?m)^[ \t]*(?:RSpec\.)?(?:x(?:it|specify|example|scenario|describe|context|feature)|skip|pending|omit)(?:$|[ (][^=])|[, ](?:skip|pending): |, *:(?:skip|pending)\b`),
	definition: text.Pattern(`(?m)^\s*(?:def +(?:self\.)?|class +(?:\w+::)*|module +|attr_\w+ +:|alias(?:_method)? +:?|autoload +:)(\w+)|^\s*([A-Z]\w*) *=[^=]`),
}

var languages = map[string]*language{
	".go": &golang, ".py": &python, ".rs": &rust, ".java": &java, ".rb": &ruby,
	".js": &javaScript, ".jsx": &javaScript, ".mjs": &javaScript, ".cjs": &javaScript,
	".ts": &javaScript, ".tsx": &javaScript, ".mts": &javaScript, ".cts": &javaScript,
}

// Reads reports whether a file is in one of the languages that [Find] knows.
func Reads(name string) bool { return languages[path.Ext(name)] != nil }
