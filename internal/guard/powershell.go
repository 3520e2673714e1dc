package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/home"
)

// powerShell follows plain PowerShell: words, quotes, variables, brackets, pipes and
// redirections. Its cmdlets are checked as the programs that do the same.
func (s *shell) powerShell(source string) []string {
	if containsAny(strings.ToLower(source), "]::write", "]::append", "]::delete", "]::move", "]::replace", "]::create") {
		s.inlineCode(source)
	}
	return (&powerScript{shell: s, rest: strings.ReplaceAll(source, "`\n", " ")}).block()
}

type powerScript struct {
	*shell
	rest string
}

// block follows statements up to a closing bracket, or the end.
func (p *powerScript) block() (output []string) {
	var words, input []string
	for {
		p.step()
		p.rest = strings.TrimLeft(p.rest, " \t\r,")
		if p.rest == "" {
			return append(output, p.cmdlet(words, input)...)
		}
		mark := p.rest[0]
		if !strings.ContainsRune("#>({)}|;\n&=", rune(mark)) {
			words = append(words, p.word(len(words) == 0)...)
			continue
		}
		p.rest = p.rest[1:]
		switch mark {
		case '#':
			p.rest = p.rest[strings.IndexByte(p.rest+"\n", '\n'):]
		case '>':
			p.rest = strings.TrimLeft(p.rest, "> \t")
			p.write(p.word(false)...)
		case '=':
			words = append(words, "=")
		case '(':
			words = append(words, p.riskiest(p.block()))
		case '{':
			p.vars["_"] = p.riskiest(input)
			p.block()
		case ')', '}':
			return append(output, p.cmdlet(words, input)...)
		case '|':
			input = p.cmdlet(words, input)
			words = nil
		default:
			output = append(output, p.cmdlet(words, input)...)
			words = nil
			input = nil
		}
	}
}

// word reads one word. A variable that is being assigned to is left as its name.
func (p *powerScript) word(first bool) []string {
	if name, after, ok := strings.Cut(p.rest, "="); ok && first && strings.HasPrefix(name, "$") && !strings.ContainsAny(strings.TrimSpace(name), " \n;|") {
		p.rest = "=" + after
		return []string{strings.TrimSpace(name)}
	}
	word := ""
	for p.rest != "" && !strings.ContainsRune(" \t\r\n,;|&>(){}", rune(p.rest[0])) {
		var part string
		if quote := p.rest[:1]; quote == "'" || quote == `"` {
			part, p.rest, _ = strings.Cut(p.rest[1:], quote)
			if quote == "'" {
				word += part
				continue
			}
		} else {
			end := strings.IndexAny(p.rest+" ", " \t\r\n,;|&>(){}'\"")
			part, p.rest = p.rest[:end], p.rest[end:]
		}
		word += os.Expand(strings.NewReplacer("$env:", "$", "$Env:", "$", "${env:", "${").Replace(part), p.variable)
	}
	if word == "$" || word == "@" { // before a bracket
		return nil
	}
	return p.glob(home.Tilde(strings.ReplaceAll(word, `\`, "/")))
}

func (p *powerScript) cmdlet(words, input []string) []string {
	if len(words) == 0 {
		return nil
	}
	if len(words) > 2 && words[1] == "=" {
		value := words[2:]
		if len(value) > 1 {
			value = p.cmdlet(value, input)
		}
		p.vars[strings.TrimPrefix(words[0][min(1, len(words[0])):], "env:")] = p.riskiest(value)
		return nil
	}
	// Drop the parameters, and put the destination last.
	var paths, destination []string
	for i := 1; i < len(words); i++ {
		switch parameter := strings.ToLower(words[i]); {
		case parameter == "-destination" && i+1 < len(words):
			destination = words[i+1 : i+2]
			i++
		case slices.Contains([]string{"-value", "-encoding", "-erroraction"}, parameter):
			i++
		case !strings.HasPrefix(parameter, "-"):
			paths = append(paths, words[i])
		}
	}
	as := func(program string) []string {
		return p.run(slices.Concat([]string{program}, input, paths, destination), nil)
	}
	name := programName(words[0])
	verb, _, _ := strings.Cut(name, "-")
	switch name {
	case "set-location", "sl", "chdir":
		return as("cd")
	case "push-location":
		return as("pushd")
	case "pop-location":
		return as("popd")
	case "copy-item", "copy", "cpi", "cp":
		return as("cp")
	case "move-item", "move", "mi", "mv", "rename-item", "ren":
		return as("mv")
	case "remove-item", "del", "erase", "ri", "rd", "rm":
		return as("rm")
	case "get-item", "get-childitem", "gi", "gci", "dir", "resolve-path", "write-output", "write-host":
		return as("echo")
	case "set-content", "add-content", "clear-content", "out-file", "new-item":
		return as("tee")
	case "join-path":
		return []string{filepath.Join(paths...)}
	}
	if slices.Contains([]string{"get", "gc", "select", "sls", "findstr", "test", "compare", "measure", "if", "elseif", "while", "foreach"}, verb) ||
		strings.Contains(name, "]::read") {
		return nil
	}
	if len(words) == 1 { // a value, or a program with nothing to write
		return words
	}
	return p.run(words, input)
}
