package kinds

import (
	"cmp"
	"slices"
	"strings"
)

// verbless reads a clause that opens with no known verb: an unknown verb, a
// title such as "Summary of the call", or a statement.
func (r *request) verbless(clause []string, first, explicit bool) action {
	w := clause[0]
	if a := gerund(w); a != nothing && explicit { // "Would you mind summarizing …"
		return r.resolve(a, w, clause[1:])
	}
	if !first && gerund(w) == change && in(objects, wordAt(clause, 1)) && r.topic != summarize && !anyIn(symptoms, clause[:min(3, len(clause))]) {
		return change // "…, bumping any that are old"
	}
	if r.asked() && w == "a" && in("pr patch fix", wordAt(clause, 1)) && !anyIn("not no isn't was", clause) {
		return change // "Deliverable: a PR"
	}
	thing := phrase(clause)
	if a := noun(wordAt(thing, len(thing)-1)); a != nothing && first && !anyIn(symptoms, clause) && !anyIn(objects, thing[1:]) && len(thing) <= 4 {
		if in("of on", wordAt(clause, len(thing))) || len(thing) == len(clause) || a != summarize && in("into between and for", wordAt(clause, len(thing))) {
			if hasDestination(clause, "into to") {
				return change
			}
			if len(thing) <= 2 || in("a an quick short brief root", w) {
				return a
			}
		}
	}
	plain := !in(grammar, w) && !in(questionWords, w) && !in(auxiliaries, w) && isLatin(rune(w[0])) && w[0] > '9' &&
		(!endsWith(w, "ing ed") || in("bring string feed speed shed", w)) && (!strings.HasSuffix(w, "s") || strings.HasSuffix(w, "ss"))
	takesObject := in(objects, wordAt(clause, 1)) && clause[1] != "that" || in(particles, wordAt(clause, 1))
	hasVerbEnding := len(clause) > 1 && len(w) > 5 && endsWith(w, verbEndings) && !anyIn(symptoms, clause) && !in("enterprise corporate private accurate written hidden", w)
	if plain && (explicit || takesObject || hasVerbEnding) {
		return change
	}
	for i, word := range clause {
		if in(questionWords, word) {
			break
		}
		// "It needs fixing", "this should be removed"; not "the summary should be short".
		if (in("should must needs", word) || word == "need" && i > 0 && !in("no not don't", clause[i-1])) && !anyIn(answers, clause) {
			if anyIn("investigating investigation investigated research", clause[i:]) {
				return research
			}
			return change
		}
		// An outcome that is wished for: "a fix would be great", "a test is added".
		if in("fix pr patch", word) && anyIn("would welcome needed expected required appreciated", clause[i:]) && !anyIn("not no isn't", clause) ||
			r.asked() && in("is are", word) && in("added merged fixed committed implemented", wordAt(clause, i+1)) {
			return change
		}
		// A condition without its comma: "if it is simple fix it".
		if in("if once when after", w) && i > 1 && verb(word) == change && in(objects, wordAt(clause, i+1)) && !in("i we you they to", clause[i-1]) {
			return change
		}
	}
	if first && slices.Contains(clause, "vs") {
		return explain
	}
	return nothing
}

// implied finds an action that is the means or the aim of a request: "by running
// the profiler", "to speed it up".
func implied(clause []string) action {
	for i, w := range clause {
		next := wordAt(clause, i+1)
		switch {
		case in("by after", w) && in("running executing reproducing benchmarking profiling measuring testing bisecting", next) &&
			(w == "by" || !anyIn(questionWords, clause)):
			return run
		case w == "by" && gerund(next) == change && !endsWith(wordAt(clause, i-1), "ed") && !anyIn(questionWords, clause[:i]):
			return change // not "caused by upgrading"
		case in("with using", w) && anyIn("bisect pprof profiler debugger strace valgrind", clause[i:]) && !anyIn(questionWords, clause):
			return run
		case w == "to" && in("it them", wordAt(clause, i+2)) && (gerund(next) == change || verb(next) == change || next == "speed") &&
			!anyIn("how way ways whether take takes cost need needed", clause[:i]):
			return change
		}
	}
	return nothing
}

// gerund returns the action of a verb in its -ing form.
func gerund(word string) action {
	stem, ok := strings.CutSuffix(word, "ing")
	if !ok || stem == "" {
		return nothing
	}
	return cmp.Or(verb(stem), verb(stem+"e"), verb(stem[:len(stem)-1]))
}
