package kinds

import (
	"slices"
	"strings"
)

// resolve returns what a verb asks for, given the words that follow it.
func (r *request) resolve(a action, word string, object []string) action {
	thing := phrase(object)
	switch a {
	case change:
		if word == "install" && anyIn("fresh clean", object) {
			return run
		}
	case check:
		return resolveCheck(word, object)
	case produce:
		return r.resolveProduce(word, object)
	case arrange:
		if in(artifacts, wordAt(thing, len(thing)-1)) || slices.Contains(thing, "search") || inArtifact(object) || slices.ContainsFunc(object, isFile) || hasDestination(object, "into to in on") {
			return change
		}
		if anyIn("by into as each these following below according from", object) || r.asked() && word != "put" {
			return classify
		}
		if word == "put" && r.asked() && anyIn("table list bullets", object) {
			return neutral
		}
		return change
	case format:
		if hasDestination(object, "into to in") || anyIn(artifacts, thing) && word != "include" {
			return change
		}
		if word == "skip" && r.asked() && !anyIn("test tests flaky failing", object) {
			return neutral
		}
		if word == "shorten" && anyIn("text paragraph article sentences words", object) {
			return summarize
		}
		if anyIn(answers, object) && (r.asked() || word != "format") || r.asked() && in("include highlight present", word) {
			return neutral
		}
		return change
	case research, classify, summarize, explain:
		own := anyIn("it them findings results result", thing) || len(thing) == 0 ||
			in("explain describe outline", word) && !anyIn(questionWords, object) || namesNewPlace(object)
		if !anyIn(questionWords, object) && hasDestination(object, "into to") && a != research || own && hasDestination(object, "in") {
			return change
		}
		if (a == classify || in("describe list", word) && slices.Contains(thing, "each")) && inArtifact(object) {
			return change
		}
		if in("me us", wordAt(object, 0)) {
			object = object[1:]
		}
		if a == explain && !anyIn(questionWords, thing) && noun(wordAt(thing, len(thing)-1)) == summarize {
			return summarize
		}
		if in("whether if which", wordAt(object, 0)) && (anyIn("pass passes compile compiles reproduces", object) ||
			slices.Contains(object, "still") && anyIn(outcomes+" happens fails", object)) {
			return run
		}
		if in("decide determine tell identify", word) && slices.Contains(object, "each") {
			return classify
		}
	case run:
		if word == "start" || word == "try" {
			if strings.HasSuffix(wordAt(object, 0), "ing") && !in("running installing reproducing building logging", object[0]) {
				return change
			}
		}
		if word == "validate" && anyIn("input inputs before", object) {
			return change
		}
		if word == "make" && !anyIn(outcomes, object) {
			return change
		}
	}
	return a
}

const (
	// answers describe the form of a reply.
	answers = `words sentences lines bullet bullets table short brief concise simple plain english japanese
		markdown summary answer sources links citations examples paragraph categories labels tone`
	// outcomes are what running something shows.
	outcomes = "pass passes passing work works working build builds compiles green still succeeds runs starts regressed broke"
)

func resolveCheck(word string, object []string) action {
	switch {
	case anyIn(outcomes, object):
		return run
	case word == "ensure":
		return change
	case in("take have", word):
		return explain
	case in("what why how who", wordAt(object, 0)), anyIn("docs documentation pricing prices licence license spec rfc supports", phrase(object)):
		return explain
	}
	return run
}

// resolveProduce returns the action for a verb such as "make" or "give", from the thing that it asks for.
func (r *request) resolveProduce(word string, object []string) action {
	if in("me us", wordAt(object, 0)) {
		object = object[1:]
	}
	thing := phrase(object)
	last := wordAt(thing, len(thing)-1)
	if in("table report matrix list", last) && noun(wordAt(thing, len(thing)-2)) != nothing && word != "build" {
		last = thing[len(thing)-2]
	}
	switch {
	case word == "do" && in("following this these", last):
		return neutral
	case hasDestination(object, "into to in at under"):
		return change
	case word == "turn":
		if noun(wordAt(object, len(object)-1)) == summarize {
			return summarize
		}
	case in("extract pull", word) && anyIn("items decisions themes quotes", thing) && !anyIn(artifacts, object):
		return summarize
	case noun(last) != nothing && (word != "make" || !in("the it", wordAt(thing, 0))):
		return noun(last)
	case in("do perform conduct carry", word) && in("test tests run check build benchmark pass", last):
		return run
	case in("do perform conduct carry", word) && in("review audit", last):
		return explain
	case word == "build" && (len(thing) == 0 || !in("a an", thing[0]) && in("project it everything binary binaries image app repo main branch", last)):
		return run
	case in("give provide show share return output", word) && (r.asked() || anyIn("list example examples", thing)) && !anyIn(artifacts, thing):
		return explain
	case r.asked() && in("make write", word) && in("it answer", wordAt(thing, 0)) && anyIn(answers, object):
		return neutral
	}
	return change
}

// phrase returns the noun phrase that words begin with.
func phrase(words []string) []string {
	for i, w := range words {
		if in("of on for about in into to from by as with at that which between under below and , comparing explaining", w) && (i > 0 || w != "that") {
			return words[:i]
		}
	}
	return words
}

// hasDestination reports whether one of the prepositions leads to a file or a similar destination.
func hasDestination(words []string, prepositions string) bool {
	for i, w := range words {
		if !in(prepositions, w) || in("changes according related compared made", wordAt(words, i-1)) {
			continue
		}
		place := phrase(words[i+1 : min(i+5, len(words))])
		if slices.ContainsFunc(place, isFile) || anyIn(places, place) && !anyIn("one this these", place) {
			return true
		}
	}
	return false
}

// inArtifact reports whether words place the work in a program: "in the HTTP client".
func inArtifact(words []string) bool {
	i := slices.Index(words, "in")
	return i >= 0 && anyIn(artifacts, phrase(words[i+1:]))
}

// namesNewPlace reports whether words name a destination that does not exist yet: "in a new file".
func namesNewPlace(words []string) bool {
	i := slices.Index(words, "in")
	return i >= 0 && in("a an", wordAt(words, i+1))
}
