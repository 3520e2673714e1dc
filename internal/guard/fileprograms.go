package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// transfer checks a program that copies, moves or links its sources to its last operand.
func (s *shell) transfer(program string, args arguments) {
	sources := args.operands("--exclude", "--include")
	into := ""
	if program != "rsync" {
		sources = args.operands("-t", "--target-directory", "-m", "-S")
		into = args.value("-t", "--target-directory")
	}
	if last := len(sources) - 1; into == "" && last > 0 {
		sources, into = sources[:last], sources[last]
	}
	if program == "mv" || args.has("", "--remove-source-files") {
		s.remove(sources...)
	}
	s.write(into)
	for _, source := range sources {
		place := s.locate(into)
		contents := program == "rsync" && strings.HasSuffix(source, "/") || args.has("T", "--no-target-directory")
		if !contents && (isFolder(place) || strings.HasSuffix(into, "/")) {
			place = filepath.Join(place, filepath.Base(source))
		}
		s.write(place)
		// A folder that is copied over one of the file's parents may contain a file of that name.
		if rel, ok := s.target.relativeTo(place); ok {
			_, err := os.Lstat(filepath.Join(s.locate(source), rel))
			s.refuseIf(err == nil || args.has("", "--delete"))
		}
	}
}

// archive allows packing the file. Unpacking writes the members that are named.
func (s *shell) archive(program string, args arguments) {
	if len(args) == 0 {
		return
	}
	packs := !args.has("m")
	if program == "tar" {
		old := !strings.HasPrefix(args[0], "-") && strings.ContainsAny(args[0], "ct")
		packs = (old || args.has("ct", "--create", "--list")) && !args.has("", "--remove-files")
	}
	if !packs {
		there := s.clone()
		there.dir = s.locate(args.value("-C", "--directory"))
		there.writeArguments(args)
	}
}

// git checks the subcommands that write the paths that they are given.
func (s *shell) git(args arguments, input []string) {
	s = s.clone()
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if args[0] == "-C" {
			s.dir = s.locate(args[1])
		}
		if args[0] == "-C" || args[0] == "-c" {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	command, args := args[0], args[1:]
	s.write(args.value("--output"))
	onlyIndex := args.has("S", "--staged", "--cached") && !args.has("W", "--worktree")
	switch {
	case command == "apply" && !onlyIndex && !args.has("", "--check"):
		s.patch(strings.Join(input, "\n"))
	case command == "mv":
		s.transfer(command, args)
	case slices.Contains([]string{"checkout", "restore", "rm", "clean", "stash"}, command) && !onlyIndex && !args.has("n", "--dry-run"):
		for _, pathspec := range args.operands("-m", "-b", "-B", "-s", "-e", "--source") {
			s.remove(s.glob(pathspec)...)
		}
	}
}

// searchResults returns the file if a search of these paths would reach it.
func (s *shell) searchResults(places []string) []string {
	if len(places) < 2 { // only the pattern
		places = []string{"."}
	}
	for _, place := range places {
		if _, ok := s.target.relativeTo(s.locate(place)); ok || s.target.is(s.locate(place)) {
			return []string{s.target.path}
		}
	}
	return nil
}

// find checks the actions of a search, and prints the file if the search may find it.
func (s *shell) find(args arguments) (found []string) {
	for len(args) > 0 && slices.Contains([]string{"-H", "-L", "-P"}, args[0]) {
		args = args[1:]
	}
	end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "!" || arg == "(" })
	if end < 0 {
		end = len(args)
	}
	roots, tests := args[:end], args[end:]
	if end == 0 {
		roots = arguments{"."}
	}
	each := "found"
	for _, root := range roots {
		rel, ok := s.target.relativeTo(s.locate(root))
		if (ok || s.target.is(s.locate(root))) && s.matchesFind(tests, rel) {
			each = s.target.path
			found = []string{s.target.path}
		}
	}
	s.refuseIf(found != nil && slices.Contains(tests, "-delete"))
	for i, test := range tests {
		if test == "-exec" || test == "-execdir" {
			command := tests[i+1:]
			if end := slices.IndexFunc(command, func(word string) bool { return word == ";" || word == "+" }); end >= 0 {
				command = command[:end]
			}
			s.clone().run(replaced(command, "{}", each), nil)
		}
	}
	return found
}

// matchesFind applies find's tests of type, depth and name to the file. It assumes that other tests match.
func (s *shell) matchesFind(tests arguments, rel string) bool {
	depth, err := strconv.Atoi(tests.value("-maxdepth"))
	if tests.value("-type") == "d" || err == nil && strings.Count(rel, string(filepath.Separator)) >= depth {
		return false
	}
	named, matched := false, false
	for i := 0; i+1 < len(tests); i++ {
		if tests[i] != "-name" && tests[i] != "-iname" {
			continue
		}
		fits, _ := filepath.Match(strings.ToLower(tests[i+1]), s.target.name())
		if negated := i > 0 && (tests[i-1] == "!" || tests[i-1] == "-not"); negated && fits {
			return false
		} else if !negated && !slices.Contains(tests[i+2:min(i+3, len(tests))], "-prune") {
			named = true
			matched = matched || fits
		}
	}
	return matched || !named
}
