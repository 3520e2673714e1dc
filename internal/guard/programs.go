package guard

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// programName is "python" for /usr/bin/python3.12 and for Python.exe.
func programName(word string) string {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(word)), ".exe")
	if bare := strings.TrimRight(name, "0123456789."); bare == "python" || bare == "perl" {
		return bare
	}
	return name
}

// run checks one command. A program that is not known to only read is assumed to write
// each of its arguments.
func (s *shell) run(words, input []string) (output []string) {
	s.step()
	if len(words) == 0 {
		return nil
	}
	name, args := programName(words[0]), arguments(words[1:])
	output, isBuiltin := s.builtin(name, args, input)
	if isBuiltin {
		return output
	}
	switch name {
	case "echo", "printf", "ls":
		if name == "ls" && len(args.operands()) == 0 {
			return s.glob("*")
		}
		return args.operands()
	case "realpath", "readlink", "dirname", "basename":
		return s.pathsFrom(name, args.operands())
	case "mktemp":
		return []string{filepath.Join(os.TempDir(), "tmp.XXXXXXXXXX")}
	case "grep", "egrep", "fgrep", "rg", "ag":
		if args.has("l", "--files-with-matches") {
			return s.searchResults(args.operands())
		}
		return input
	case "cat", "head", "tail", "tac", "tr":
		return input
	case "jq", "less", "more", "bat", "nl", "wc", "cut", "paste", "column", "fold", "diff", "cmp", "comm", "file", "stat", "du", "df", "tree",
		"od", "hexdump", "strings", "base64", "cksum", "md5sum", "md5", "shasum", "sha1sum", "sha256sum", "sha512sum",
		"test", "[", "true", "false", ":", "which", "type", "lsof", "mkdir":
	case "sort", "iconv":
		s.write(args.value("-o", "--output"))
		return input
	case "uniq", "xxd":
		if files := args.operands("-l", "-s", "-c", "-f"); len(files) > 1 {
			s.write(files[1:]...)
		}
		return input
	case "sed", "gsed", "yq":
		if args.has("iI", "--in-place", "--inplace") {
			s.write(args...)
		}
	case "awk", "gawk", "mawk":
		s.awk(args)
	case "dd":
		s.write(args.value("of"))
	case "rm", "unlink", "trash":
		s.remove(args.operands()...)
	case "cp", "mv", "ln", "install", "rsync", "scp":
		s.transfer(name, args)
	case "tar", "zip":
		s.archive(name, args)
	case "find":
		return s.find(args)
	case "git":
		s.git(args, input)
	case "ledger", "nightledger":
		if command := args.operands("--home"); len(command) == 0 || command[0] != "schedule" && command[0] != "emit" {
			s.writeArguments(args)
		}
	case "sh", "bash", "zsh", "dash", "ksh":
		return s.clone().subshell(args, input)
	case "pwsh", "powershell", "cmd":
		if i := slices.IndexFunc(args, func(arg string) bool {
			return slices.Contains([]string{"-c", "-command", "/c", "//c"}, strings.ToLower(arg))
		}); i >= 0 {
			return s.clone().powerShell(strings.Join(args[i+1:], " "))
		}
		s.writeArguments(args)
	case "python", "py", "node", "deno", "bun", "perl", "ruby", "php":
		if files := args.operands("-m", "--indent"); args.value("-m") != "json.tool" || len(files) > 1 && s.target.is(s.locate(files[1])) {
			s.writeArguments(args)
			s.inlineCode(strings.Join(slices.Concat(args, input), "\n"))
		}
	case "patch":
		s.writeArguments(args)
		s.patch(strings.Join(input, "\n"))
	case "sudo", "doas", "env", "command", "builtin", "exec", "nohup", "nice", "time", "timeout", "stdbuf", "busybox", "uv", "poetry":
		return s.wrapped(args, input)
	case "xargs":
		return s.xargs(args, input)
	default:
		s.writeArguments(args)
	}
	return nil
}

// writeArguments treats each argument as a file that is written, including FILE in --output=FILE.
func (s *shell) writeArguments(args arguments) {
	for _, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		s.write(arg, value)
	}
}

// builtin follows the commands that change the shell itself.
func (s *shell) builtin(name string, args arguments, input []string) (output []string, ok bool) {
	switch name {
	case "pushd":
		s.pushed = append(s.pushed, s.dir)
		s.cd(args)
	case "cd":
		s.cd(args)
	case "popd":
		if last := len(s.pushed) - 1; last >= 0 {
			s.dir = s.pushed[last]
			s.pushed = s.pushed[:last]
		}
	case "pwd":
		output = []string{s.dir}
	case "read":
		for _, variable := range args.operands() {
			s.vars[variable] = s.riskiest(input)
		}
	case "eval":
		output = s.script(strings.Join(args, " "))
	default:
		return nil, false
	}
	return output, true
}

func (s *shell) cd(args arguments) {
	to := append(args.operands(), s.variable("HOME"))[0]
	if slices.Contains(args, "-") {
		to = s.variable("OLDPWD")
	}
	s.vars["OLDPWD"] = s.dir
	s.dir = filepath.Clean(s.locate(to))
}

func (s *shell) pathsFrom(program string, paths []string) (output []string) {
	for _, path := range paths {
		switch program {
		case "dirname":
			output = append(output, filepath.Dir(path))
		case "basename":
			output = append(output, filepath.Base(path))
		default:
			output = append(output, s.locate(path))
		}
	}
	return output
}

// subshell follows `sh -c SCRIPT NAME ARGUMENTS…`, or a script on standard input.
func (s *shell) subshell(args arguments, input []string) []string {
	i := slices.IndexFunc(args, func(arg string) bool { return arguments{arg}.has("c") })
	if i < 0 || i+1 == len(args) {
		s.writeArguments(args)
		return s.script(strings.Join(input, " "))
	}
	for n, value := range args[i+2:] {
		s.vars[strconv.Itoa(n)] = value
	}
	s.vars["@"] = s.riskiest(args[min(i+3, len(args)):])
	return s.script(args[i+1])
}

// wrapped follows the command that a program such as env or timeout starts.
func (s *shell) wrapped(args arguments, input []string) []string {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch name, value, assigns := strings.Cut(arg, "="); {
		case slices.Contains([]string{"-u", "-g", "-s", "-k", "--with"}, arg):
			i++
		case arg == "" || arg == "run" || strings.ContainsAny(arg[:1], "-0123456789"):
		case assigns:
			s = s.clone()
			s.vars[name] = value
		default:
			return s.run(args[i:], input)
		}
	}
	return nil
}

func (s *shell) xargs(args arguments, input []string) []string {
	mark := ""
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		option := args[0]
		args = args[1:]
		if len(option) == 2 && strings.ContainsAny(option, "InPdLs") && len(args) > 0 {
			option += args[0]
			args = args[1:]
		}
		if value, ok := strings.CutPrefix(option, "-I"); ok {
			mark = value
		}
	}
	if len(args) == 0 {
		return input
	}
	if mark == "" {
		return s.run(slices.Concat(args, input), nil)
	}
	return s.run(replaced(args, mark, s.riskiest(input)), nil)
}

func replaced(words []string, mark, value string) (all []string) {
	for _, word := range words {
		all = append(all, strings.ReplaceAll(word, mark, value))
	}
	return all
}

func (s *shell) awk(args arguments) {
	if slices.Contains(args, "inplace") {
		s.write(args...)
	}
	if _, redirected, ok := strings.Cut(cmp.Or(args.operands("-v", "-F")...), ">"); ok {
		s.inlineCode(redirected)
	}
}
