package kinds

import (
	"slices"
	"strings"
)

// isQuestion reports whether a clause is a question.
func isQuestion(clause []string, question, first bool) bool {
	if in(questionWords, clause[0]) {
		return question && (clause[0] != "when" || in(auxiliaries, wordAt(clause, 1))) || first && !in("when where", clause[0])
	}
	if clause[0] == "do" || clause[0] == "have" {
		return in("i we you they", wordAt(clause, 1)) || question && clause[0] == "do"
	}
	return in(auxiliaries, clause[0]) && (question || first && in("is are does", clause[0])) ||
		question && in("any anyone", clause[0])
}

// englishQuestion returns the action that answers a question.
func englishQuestion(clause []string) action {
	switch {
	case in("can could", clause[0]) && slices.Contains(clause, "be") && strings.HasSuffix(clause[len(clause)-1], "ed"),
		clause[0] == "would" && slices.Contains(clause, "possible"), clause[0] == "any" && wordAt(clause, 1) == "chance":
		return change // "Could this be fixed?"
	case in(auxiliaries, clause[0]) && (anyIn("pass passing green", clause) || slices.Contains(clause, "still") && anyIn("work build compile reproduce", clause)):
		return run
	case anyIn("category categories bucket", clause) && in("which what", clause[0]),
		wordAt(clause, 1) == "each" && slices.Contains(clause, "or"):
		return classify
	case anyIn("takeaways gist tldr", clause) || anyIn("key main", clause) && slices.Contains(clause, "points"):
		return summarize
	}
	return explain
}
