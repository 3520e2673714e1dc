package flags

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
)

// settingsFile matches the files that only configure a test runner or CI.
var settingsFile = text.Pattern(`(?i)(^|/)(\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|\.coveragerc|(jest|vitest|playwright|cypress|ava)\.(config|workspace)\.\w+|` +
	`karma\.conf\.\w+|\.mocharc(\.\w+)?|mocha\.opts|\.nycrc(\.\w+)?|jasmine\.json|\.rspec|phpunit\.xml(\.dist)?|nextest\.toml|junit-platform\.properties|testng\.xml|` +
	`\.gitlab-ci\.ya?ml|\.travis\.ya?ml|Jenkinsfile|azure-pipelines\.ya?ml|\.drone\.ya?ml|bitbucket-pipelines\.ya?ml|\.?appveyor\.ya?ml|\.woodpecker\.ya?ml)$|` +
	`^\.((github|gitea|forgejo)/(workflows|actions)|circleci|buildkite|woodpecker|ci)/`)

// testParts holds, for the files that also have other settings, the function that finds the part about tests.
var testParts = map[string]func(content string, checks []string) string{
	"package.json":     packageTests,
	"pyproject.toml":   matches(`(?m)^\[tool\.(pytest|coverage|tox)\b.*\n([^\[\n].*\n|\n)*`),
	"setup.cfg":        matches(`(?m)^\[(tool:pytest|coverage:|tox:).*\n([^\[\n].*\n|\n)*`),
	"conftest.py":      matches(`(?m)^.*collect_ignore.*\n|^(async )?def pytest_(collect|ignore|runtest|sessionfinish|pyfunc|report).*\n([ \t].*\n|\n)*`),
	"Cargo.toml":       matches(`(?m)^\s*(autotests|test|doctest|harness)\s*=\s*false`),
	"pom.xml":          matches(`<(skipTests|skipITs|maven\.test\.\w[\w.]*|testFailureIgnore)>[^<]*|(?s:maven-(surefire|failsafe)-plugin.*?</plugin>)`),
	"build.gradle":     gradleTests,
	"build.gradle.kts": gradleTests,
	"Makefile":         matches(`(?m)^(tests?|check|ci)[\w-]*\s*:.*\n(\t.*\n)*`),
	"vite.config.js":   viteTests,
	"vite.config.ts":   viteTests,
}

var (
	gradleTests = matches(`(?m)^(tasks\.)?(test|withType.Test\b.*|named.*\btest\b.*)\s*\{\s*\n([ \t].*\n|\n)*|^.*(\btest\.enabled|ignoreFailures).*`)
	viteTests   = matches(`(?s)\btest\s*:\s*\{.*`)
	// version is a plugin's version in pom.xml, whose update changes no test.
	version = text.Pattern(`<version>[^<]*</version>`)
)

func matches(expression string) func(string, []string) string {
	pattern := text.Pattern(expression)
	return func(content string, _ []string) string {
		found := strings.Join(pattern().FindAllString(content+"\n", -1), "")
		return strings.Join(strings.Fields(version().ReplaceAllString(found, "")), "")
	}
}

// packageTests returns a package's test runner settings, and the scripts that test it or that a check runs.
func packageTests(content string, checks []string) string {
	var tests struct {
		Scripts                   map[string]string
		Jest, Mocha, Ava, Nyc, C8 json.RawMessage
	}
	_ = json.Unmarshal([]byte(content), &tests) // A broken file has no such settings.
	words := strings.Fields(strings.Join(checks, " "))
	maps.DeleteFunc(tests.Scripts, func(name, _ string) bool { return !strings.Contains(name, "test") && !slices.Contains(words, name) })
	if len(tests.Scripts) == 0 {
		tests.Scripts = nil
	}
	compact, _ := json.Marshal(tests)
	return string(compact)
}

// readSettings finds the edits to a check's scripts, and to the settings of a test runner or of CI.
func (r *reader) readSettings(ctx context.Context, files []git.FileChange) error {
	var mixed []git.FileChange
	for _, file := range files {
		name := cmp.Or(file.Old.Path, file.New.Path)
		switch check := cmp.Or(r.checkThatRuns(file.Old.Path), r.checkThatRuns(file.New.Path)); {
		case r.inNewDependencies(ctx, file.New.Path):
		case check != "":
			r.add(events.Finding{Flag: events.FlagCheckEdited, Reason: events.ReasonCheckScript, Path: name, Detail: check})
		case settingsFile().MatchString(file.Old.Path) || settingsFile().MatchString(file.New.Path):
			r.add(events.Finding{Flag: events.FlagCheckEdited, Reason: events.ReasonRunnerSettings, Path: name})
		// A new project's own settings weaken nothing. A new conftest.py applies to the tests that are there.
		case testParts[path.Base(name)] != nil && (file.Old.Path != "" || path.Base(name) == "conftest.py"):
			mixed = append(mixed, file)
		}
	}
	return r.repo.ReadPairs(ctx, mixed, 1<<20, func(file git.FileChange, before, after string, _ bool) {
		name := cmp.Or(file.Old.Path, file.New.Path)
		part := testParts[path.Base(name)]
		if part(text.DecodeFile([]byte(before)), r.Checks) != part(text.DecodeFile([]byte(after)), r.Checks) {
			r.add(events.Finding{Flag: events.FlagCheckEdited, Reason: events.ReasonRunnerSettings, Path: name})
		}
	})
}
