package agents

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/coder/acp-go-sdk"

	"nightledger.example/ledger/internal/text"
)

// acpInput is a tool's arguments. Their names are each agent's own.
type acpInput struct {
	// given is true if there is any argument.
	given   bool
	command string
	// arguments holds the strings that may be paths, from any depth.
	arguments []acpArgument
}

// acpArgument is a string under its nearest name. An object's key has no name.
type acpArgument struct{ name, value string }

var (
	// The names of arguments that hold a path, a glob, and file contents, a search text or prose.
	pathName = text.Pattern(`(?i)(?:path|file|file_?name|dir|directory|directories|folder|root)s?$|^(?:cwd|src|dst|dest|destination|target|uri)s?$`)
	globName = text.Pattern(`(?i)glob|include|file_?pattern`)
	textName = text.Pattern(`(?i)content|text|str(?:ing)?$|old|new|before|after|diff|patch|code|line|body|value|data|replace|insert|anchor|original|updated|search|find|pattern|regex|query|exclude|ignore|instruction|description|explanation|reason|prompt|[./]`)
	// documentName is that of an object which is to be written, whatever its own keys are.
	documentName = text.Pattern(`(?i)^(?:content|value|json)$`)

	// pathShape matches a line that has a slash in its first word, or is ".." or "~".
	pathShape = text.Pattern(`^(?:\S*[/\\].*|\.\.|~)$`)
	// codeShape matches the start of a comment or of a web address.
	codeShape = text.Pattern(`^(?:/[/*]+\s|https?://)`)
	// globShape matches a wildcard that a regular expression would seldom have.
	globShape = text.Pattern(`(?:^|/)(?:[\w-]*\*\*?(?:$|/|\.[\w{])|\*[\w.-]+\*)`)
	// shellPrefix matches how an agent hands a command to a shell.
	shellPrefix = text.Pattern(`^(?:(?:/usr)?/bin/)?(?:ba|z)?sh -l?c$`)
)

func (in *acpInput) UnmarshalJSON(raw []byte) error {
	var input any
	decode(raw, &input)
	in.collect("", input)
	slices.SortFunc(in.arguments, func(a, b acpArgument) int { return strings.Compare(a.value, b.value) })
	in.arguments = slices.Compact(in.arguments)

	named, isObject := input.(map[string]any)
	in.given = !isObject || len(named) > 0
	var words []string
	for _, part := range []any{input, named["command"], named["cmd"], named["argv"], named["args"]} {
		switch part := part.(type) {
		case string:
			words = append(words, part)
		case []any:
			for _, word := range part {
				spelled, _ := json.Marshal(word)
				said := string(spelled)
				decode(spelled, &said)
				words = append(words, said)
			}
		}
	}
	in.command = commandLine(words)
	return nil
}

// commandLine returns the command that some words run.
func commandLine(words []string) string {
	if len(words) == 1 || len(words) == 3 && shellPrefix().MatchString(words[0]+" "+words[1]) {
		return words[len(words)-1]
	}
	for i, word := range words {
		if strings.ContainsAny(word, " \t\n") {
			words[i] = strconv.Quote(word)
		}
	}
	return strings.Join(words, " ")
}

func (in *acpInput) collect(name string, value any) {
	switch value := value.(type) {
	case string:
		if pathName().MatchString(name) || len(value) <= maxPathLength && !strings.Contains(value, "\n") {
			in.arguments = append(in.arguments, acpArgument{name, value})
		}
	case []any:
		for _, element := range value {
			in.collect(name, element)
		}
	case map[string]any:
		if documentName().MatchString(name) {
			return
		}
		for key, element := range value {
			in.collect("", key)
			in.collect(key, element)
		}
	}
}

// paths returns the arguments that are named as paths, and the others that a call of some kind may take for one.
func (in *acpInput) paths(kind acp.ToolKind) (named, possible []string) {
	// An edit of a named file may replace the text "from" or "target" with the text "to".
	replaces := kind == acp.ToolKindEdit && slices.ContainsFunc(in.arguments, func(a acpArgument) bool { return a.name != "target" && pathName().MatchString(a.name) })
	for _, a := range in.arguments {
		isEnd := a.name == "from" || a.name == "to"
		switch {
		case a.value == "", kind == acp.ToolKindThink, a.name == "target" && replaces && !pathShape().MatchString(a.value):
		case pathName().MatchString(a.name):
			named = append(named, a.value)
		case kind == acp.ToolKindExecute, isEnd && replaces, codeShape().MatchString(a.value):
		case isEnd, strings.EqualFold(a.name, "source"):
			named = append(named, a.value)
		case globName().MatchString(a.name), kind != acp.ToolKindEdit && strings.HasPrefix(a.name, "pattern") && globShape().MatchString(a.value):
			possible = append(possible, a.value)
		// A move or a deletion has no text, and may call its paths "old" and "new".
		case pathShape().MatchString(a.value) && (kind == acp.ToolKindMove || kind == acp.ToolKindDelete || !textName().MatchString(a.name)):
			possible = append(possible, a.value)
		}
	}
	return named, possible
}

// wildcards turns a glob into the shallowest path that it matches.
var wildcards = strings.NewReplacer("**/", "", "*", "x", "?", "x")

// globbed returns paths that stand for a glob: one for each choice in its first braces. The name
// of the working folder is no pattern.
func globbed(dir, glob string) (paths []string) {
	glob = filepath.ToSlash(glob)
	pattern := strings.TrimPrefix(glob, filepath.ToSlash(dir))
	folder := glob[:len(glob)-len(pattern)]
	before, rest, _ := strings.Cut(pattern, "{")
	choices, after, _ := strings.Cut(rest, "}")
	for choice := range strings.SplitSeq(choices, ",") {
		paths = append(paths, folder+wildcards.Replace(before+choice+after))
	}
	return paths
}
