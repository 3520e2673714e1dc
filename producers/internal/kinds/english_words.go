package kinds

import (
	"strings"
	"sync"
)

// verb returns the action of an English verb. An underscore joins a verb to its
// particle. Verbs of change need not be complete: an unknown word in the place
// of a verb counts as one.
func verb(word string) action {
	if a := englishVerbs()[word]; a != nothing {
		return a
	}
	return englishVerbs()[strings.TrimPrefix(word, "re-")]
}

var englishVerbs = sync.OnceValue(func() map[string]action {
	return actionsByWord(map[action]string{
		change: `add address adjust amend append apply archive automate backport bump cache change clean close
			commit configure convert copy correct delete deploy deprecate disable document downgrade drop edit
			eliminate enable expose export extend fix handle harden implement improve increase insert install
			integrate introduce lower merge migrate modify move open optimize optimise patch pin port prevent
			publish push raise rebase record reduce refactor release remove rename repair replace resolve
			restart restore revert rewrite save send ship simplify solve store submit switch sync translate tune
			tweak update upgrade upload wire file post email notify mitigate rework adopt
			trim prune strip purge cut swap tidy polish dedupe deduplicate consolidate unify inline wrap guard
			silence suppress quarantine stub mock rotate revoke renew regenerate reset reorder restructure
			redesign reimplement reformat rebalance reindex reinstall uninstall unblock decouple encrypt escape
			throttle compress shrink scale provision schedule register attach embed fill populate seed backfill
			import load set turn kill squash cherry-pick undo annotate instrument log plug hook connect
			retire sunset scaffold prototype develop code design enforce restrict block allow clear
			debug troubleshoot finish complete land tackle remediate revise refresh lock freeze vendor
			set_up clean_up speed_up sort_out roll_back roll_out get_rid take_care deal_with go_with act_on follow_up work_on check_in`,
		run: `run rerun execute test retest verify validate reproduce repro replicate benchmark bench profile
			measure confirm compile rebuild lint fuzz bisect try time launch start exercise replay scan ping hit curl
			smoke-test load-test stress-test sanity-check dry-run smoke_test load_test stress_test
			sanity_check dry_run make_sure see_if see_whether kick_off spin_up check_out`,
		research: `investigate research compare contrast diagnose explore study survey evaluate assess weigh
			brainstorm root-cause look_into look_up dig_into find_out figure_out work_out track_down read_up`,
		classify:  `classify categorize categorise triage bucket prioritize prioritise`,
		summarize: `summarize summarise condense recap distill distil tldr sum_up boil`,
		explain: `explain tell describe clarify list report read review analyze analyse examine inspect audit find
			identify determine pinpoint locate search recommend suggest propose advise answer estimate outline
			consider think decide choose pick understand learn skim define discuss gather collect count
			enumerate look_at look_for look_through look_over go_through go_over walk_me walk_through
			let_me let_us show_me point_out break_down come_up wonder wondering curious know`,
		check: `check double-check double_check recheck ensure`,
		produce: `write write_up give provide produce create make prepare draft generate do perform conduct
			carry_out put_together get show share need want build extract pull_out return output turn_these turn_this`,
		arrange: `sort group label tag rank cluster organize organise split separate divide mark flag rate score assign put`,
		format:  `keep use include format limit skip highlight shorten present`,
		neutral: `focus cite mention note see ignore avoid leave be stop assume remember thank thanks
			reply respond name stick aim take refer quote cover exclude start_with feel pay`,
	})
})

// noun returns the kind of work whose result a noun names.
func noun(word string) action { return englishNouns()[word] }

var englishNouns = sync.OnceValue(func() map[string]action {
	return actionsByWord(map[action]string{
		run:       `verification reproduction`,
		research:  `investigation research comparison analysis evaluation assessment survey study diagnosis dive`,
		classify:  `classification categorization categorisation triage ranking`,
		summarize: `summary summaries tldr recap overview digest synopsis gist abstract rundown takeaways points highlights`,
		explain: `explanation recommendation recommendations advice opinion thoughts ideas suggestions options pros
			cons difference differences answer estimate findings breakdown alternatives practices`,
	})
})

const (
	// objects begin the object of a verb, so the word before one is a verb.
	objects = `the a an it them this these those that its their our my your all any each every some both one
		everything anything whatever whichever me us up ` + quote
	// particles follow a verb and hardly ever a noun.
	particles = "down out off back away ours theirs things where wherever if accordingly unused"
	// leadIns stand before the verb of a request.
	leadIns = `please pls plz kindly just also then and but so or now first next finally lastly afterwards afterward
		quickly briefly carefully simply only maybe optionally ideally again hey hi hello ok okay todo urgent
		asap let's lets go ahead help to either otherwise instead ,`
	// grammar words are never verbs of a request.
	grammar = objects + ` i we you he she they there here it's that's there's i'm i've we're we've they're
		in on at by for from with without within into of as about after before since until during over under
		between across per via than like unlike especially e.g i.e etc not no none nothing never don't dont
		if when while where because although though unless once yet still even often sometimes always
		today yesterday tomorrow tonight last most many much more half such which versus vs among around
		against through throughout plus whereas however`
	questionWords = `what why how which where when who whose whether what's why's how's where's who's`
	auxiliaries   = `is are was were does do did can could should would will has have am may might must isn't aren't
		wasn't doesn't don't didn't can't cannot won't shouldn't hasn't`
	// symptoms are the verbs of a bug report.
	symptoms = auxiliaries + ` fails failed crashes shows returns hangs breaks broke broken throws takes
		looks seems needs gives gets keeps overflows missing`
	// compounds follow a word such as "build" or "update" when it is a noun.
	compounds = `of time times failure failures result results history notes latency performance speed
		cost costs process strategy strategies status output rate rates frequency requests cycle cycles
		throughput policy policies plan plans steps instructions`
	// verbEndings mark an unknown word as a verb.
	verbEndings = "ize ify ise ate ten pen den"
	// artifacts are things that only an agent with tools can make or alter.
	artifacts = `file files folder folders directory directories repo repository script function functions method
		imports package packages module modules page screen button buttons endpoint command feature tool
		dashboard ui view component field fields column columns axes chart dropdown menu sidebar
		code codebase struct class branch release query api cli generator docstring client server handler parser help backend frontend`
	// places are destinations that store text, such as files.
	places = `file files folder repo repository docs doc documentation comment comments docstring disk
		page spreadsheet notion confluence slack github jira`
)
