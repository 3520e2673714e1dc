package kinds

import (
	"slices"
	"strings"
)

// english adds the action of the verb that heads each clause of a sentence.
func (r *request) english(words []string, question bool) {
	var (
		head     action // of the last clause that had a verb
		inner    bool   // inside "how to …" or a question, whose verbs are not requests
		excluded bool   // inside a negation or a list of categories
	)
	for start, end := 0, 0; start < len(words); start = end {
		from, explicit := skipLeadIns(words, start)
		end = min(from+1, len(words))
		for end < len(words) && !in(", and then but so or please", words[end]) {
			end++
		}
		clause, connectors := words[from:end], words[start:from]
		if len(clause) == 0 {
			return
		}
		first := start == 0
		comma := slices.Contains(connectors, ",")
		explicit = explicit || !first && anyIn("then also finally but afterwards", connectors)
		if explicit || excluded && head == nothing && comma && !slices.Contains(connectors, "or") && in(objects, wordAt(clause, 1)) {
			inner, excluded = false, false
		}
		a, object := headVerb(clause)
		switch {
		case in("don't dont never no not without", clause[0]) || clause[0] == "do" && wordAt(clause, 1) == "not":
			head = nothing
			excluded = true
			continue
		case !explicit && isQuestion(clause, question, first):
			if first || head == nothing {
				r.add(englishQuestion(words[from:]))
				head = explain
				inner = true
			}
			continue
		case excluded && (head == nothing || !in(objects, wordAt(clause, 1)) && len(clause) < 3):
			continue
		case inner && (!comma || question) && (head == explain || verb(wordAt(words, start-1)) != nothing && wordAt(words, start-2) == "to"):
			continue
		case inner && a == format, !first && !explicit && !comma && joinsSubjects(words[:start], clause):
			continue
		case a != nothing && !explicit && isNoun(words, start, from, end):
			r.add(r.verbless(clause, false, false))
		case a != nothing:
			if len(object) == 0 && a != change { // "sort and label these", "build and test it"
				object = words[end:min(end+12, len(words))]
			}
			if a == classify && wordAt(words, end) == "or" { // the categories go on
				object = words[from+1:]
			}
			head = r.resolve(a, clause[0], object)
			if head == classify || head == summarize {
				excluded = anyIn("as into by either", object)
			}
			r.add(head)
			if a == explain && in("find identify determine pinpoint", clause[0]) {
				head = research
			}
		default:
			r.add(r.verbless(clause, first, explicit))
		}
		excluded = excluded || slices.Contains(clause, "without") && end < len(words) && words[end] == "or"
		inner = inner || opensSubclause(clause)
		if head != nothing && !inner {
			r.add(implied(clause))
		}
	}
}

// skipLeadIns returns where the verb of the clause at words[i] would be, and
// whether the words before it leave no doubt that a request follows.
func skipLeadIns(words []string, i int) (from int, explicit bool) {
	for i < len(words) {
		w, next := words[i], wordAt(words, i+1)
		switch {
		case in("can could would will", w) && in("you someone somebody", next), in("can could", w) && next == "we",
			in("can could", w) && next == "i" && wordAt(words, i+2) == "get",
			in("don't dont", w) && in("forget hesitate", next), in("remember try sure", w) && next == "to",
			w == "be" && next == "sure", w == "make" && next == "sure" && in("to you", wordAt(words, i+2)),
			w == "free" && next == "to", w == "how" && next == "about", w == "why" && next == "not":
			i += 2
			explicit = true
			if wordAt(words, i) == "you" || wordAt(words, i) == "mind" {
				i++
			}
		case w == "why" && next == "don't" && in("you we", wordAt(words, i+2)):
			i += 3
			explicit = true
		case in("i we you i'd we'd", w) && in("need want should must like would have", next):
			j := i + 1
			for in("need want should must like would have you", wordAt(words, j)) {
				j++
			}
			if wordAt(words, j) != "to" && !in("should must", words[j-1]) {
				if words[j-1] == "have" {
					return i, explicit
				}
				return j - 1, explicit // "I need a summary"
			}
			i = j
			explicit = true
		case w == "that" && wordAt(words, i-1) == "so" && next == "you" && wordAt(words, i+2) == "can":
			i += 3
			explicit = true
		case w == "need" && next == "to", w == "feel" && next == "free", w == "go" && in("and ahead", next):
			i++
		case w == "help" && in("me us", next):
			i += 2
		case w == "if" && in("so needed necessary possible not", next):
			i += 2
			explicit = true
		case in(leadIns, w) && (w != "go" || verb(next) != nothing), len(w) > 5 && strings.HasSuffix(w, "ly") && verb(next) != nothing && verb(w) == nothing:
			i++
			explicit = explicit || in("please pls kindly let's", w)
		default:
			return i, explicit
		}
	}
	return len(words), explicit
}

// headVerb returns the action of the verb that opens a clause, and the words after it.
func headVerb(clause []string) (action, []string) {
	if a := verb(clause[0] + "_" + wordAt(clause, 1)); a != nothing {
		return a, clause[2:]
	}
	if a := verb(clause[0] + "_" + wordAt(clause, 2)); a != nothing && in("it them this that", clause[1]) {
		return a, clause[3:]
	}
	if clause[0] == "root" && wordAt(clause, 1) == "cause" {
		return research, clause[2:]
	}
	if in("i'm i", clause[0]) && in("curious wondering wonder", wordAt(clause, 1)) {
		return explain, clause[2:]
	}
	if clause[0] == "like" {
		return produce, clause[1:]
	}
	if in("take have", clause[0]) && slices.Contains(clause[:min(4, len(clause))], "look") {
		return check, clause[1:]
	}
	return verb(clause[0]), clause[1:]
}

// isNoun reports whether words[from], which could be a verb, is a noun here:
// "List view crashes", "the build and test failures".
func isNoun(words []string, start, from, end int) bool {
	next := wordAt(words[:end], from+1)
	if in(objects, next) || in(questionWords+" if", next) || verb(words[from]+"_"+next) != nothing {
		return false
	}
	if a := verb(words[from]); a != change && in("list search test build report review check sort group label tag profile summary release time rate score start", words[from]) {
		for _, w := range words[from+1 : min(from+4, end)] {
			if in(questionWords+" that if", w) {
				break
			}
			if in(symptoms, w) || w == "need" && next == "results" || in("button page view screen generator coverage", next) {
				return true
			}
		}
		if strings.HasSuffix(wordAt(words, from+2), "s") && in("the a an", wordAt(words[:end], from+3)) {
			return true // a subject, its verb and an object
		}
	}
	if start == 0 || verb(words[from]) == research || verb(words[from]) == summarize {
		return false
	}
	paired := start > 1 && verb(words[start-1]) != nothing && !in(leadIns, words[start-2]) && words[start] != ","
	return in(compounds+" "+auxiliaries, next) && verb(words[from]) != explain ||
		paired && next != "" && !in("if when as", next) && in("read write build test", words[start-1])
}

// joinsSubjects reports whether the "and" between two runs of words joins two subjects
// of one request: "between rebase and merge", "tools that lint and format SQL".
func joinsSubjects(before, after []string) bool {
	n := len(before)
	if n == 0 || in(objects, wordAt(after, 1)) {
		return false
	}
	return in("that which", wordAt(before, n-2)) && verb(before[n-1]) != nothing ||
		n == 2 && verb(before[0]) == research && verb(before[1]) != nothing ||
		in("between compare both", wordAt(before, n-2)) || wordAt(before, n-3) == "between"
}

// opensSubclause reports whether a clause opens another one whose verbs describe a subject.
func opensSubclause(clause []string) bool {
	for i, w := range clause {
		if in("how way ways whether when", w) && in("to i we you", wordAt(clause, i+1)) && i > 0 {
			return true
		}
	}
	return false
}
