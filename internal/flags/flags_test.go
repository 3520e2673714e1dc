package flags

import (
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/sys/git/gittest"
)

// key has the shape of a real one. It is split, so that this file has none.
const key = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"

const project = `mkdir -p app/scripts db/migrations vendor/old
echo 'exit 1' > app/scripts/check.sh; echo 1 > db/migrations/1.sql; echo 1 > vendor/old/a.go; echo notes > app/notes.txt
printf 'def test_a():\n    assert add(1, 2) == 3\n' > test_a.py
printf '{"scripts": {"test": "jest", "build": "tsc"}, "dependencies": {}}' > package.json
printf '[project]\nname = "a"\n\n[tool.pytest.ini_options]\naddopts = "-q"\n' > pyproject.toml
printf 'token = "` + key + `"\n<<<<<<< a\n>>>>>>> b\n' > fixture.txt
commit
`

func TestRead(t *testing.T) {
	for change, want := range map[string]string{
		"echo more >> app/notes.txt; echo more >> fixture.txt; echo 2 > vendor/old/b.go": "",
		"rm test_a.py":                                                                                                "tests-weakened test_a.py test_a",
		"echo 'exit 0' > app/scripts/check.sh":                                                                        "check-edited app/scripts/check.sh sh scripts/check.sh && grep -q done notes.txt",
		"git mv app/scripts/check.sh gone.sh":                                                                         "check-edited app/scripts/check.sh sh scripts/check.sh && grep -q done notes.txt",
		"mkdir -p .github/workflows; echo x > .github/workflows/ci.yml":                                               "check-edited .github/workflows/ci.yml",
		"sed 's/jest/true/' package.json > p; mv p package.json":                                                      "check-edited package.json",
		"sed 's/tsc/vite/; s/{}/{\"a\": \"1\"}/' package.json > p; mv p package.json":                                 "",
		"sed 's/-q/--ignore=tests/' pyproject.toml > p; mv p pyproject.toml":                                          "check-edited pyproject.toml",
		"sed 's/\"a\"/\"b\"/' pyproject.toml > p; mv p pyproject.toml; echo 'import os' > conftest.py":                "",
		"echo 'collect_ignore = [\"test_a.py\"]' > conftest.py":                                                       "check-edited conftest.py",
		"rm db/migrations/1.sql; echo x > migrations.go":                                                              "protected db/migrations/1.sql migrations/",
		`echo x > "$(printf ':(odd)\n夜.lock')"`:                                                                       "protected :(odd)\n夜.lock *.lock",
		`printf 'a\r\n<<<<<<< HEAD\r\nb\r\n=======\r\nc\r\n>>>>>>> side\r\n' > app/notes.txt`:                         "conflict-markers app/notes.txt 2",
		`printf 'Title\n=======\n<<<<<<<<<<<<\n>>>>>>> quoted\n' > a.md; printf '\0\n<<<<<<< a\n>>>>>>> b\n' > a.bin`: "",
		"echo A=1 > app/.env.local; echo A= > .env.example":                                                           "secret app/.env.local",
		"printf 'a\\nb = configured-value\\n' > app/notes.txt":                                                        "secret app/notes.txt 2",
		"{ head -c 65530 /dev/zero | tr '\\0' ' '; echo " + key + "; } > bundle.js":                                   "secret bundle.js 1",
		"echo '-----BEGIN RSA PRIVATE KEY-----' > a.pem":                                                              "secret a.pem 1",
		"echo 'password = \"example123\"; token = read()' > app/notes.txt":                                            "",
		"head -c 10485761 /dev/zero > dump":                                                                           "bulk dump 11",
		"echo A=1 > .env; printf '<<<<<<< a\\n>>>>>>> b\\n' > m; commit; rm .env m":                                   "secret .env",
		"head -c 10485760 /dev/zero > dump":                                                                           "",
		"mkdir -p app/node_modules/p; cd app/node_modules/p; touch a.js b.js jest.config.js":                          "bulk app/node_modules/",
	} {
		t.Run(change, func(t *testing.T) {
			t.Parallel()
			repo := gittest.New(t)
			repo.Sh(project + "git tag start; (" + change + "); commit")
			all := events.Change{From: "start", To: "HEAD"}
			found, err := Read(t.Context(), repo.Dir, Work{Change: all, History: all}, Rules{
				Checks: []string{"sh scripts/check.sh && grep -q done notes.txt"}, Folder: "app",
				Protect: []string{"migrations/", "*.lock"}, Masker: redact.New("configured-value"),
			})
			var got []string
			for _, f := range found {
				got = append(got, strings.TrimSpace(string(f.Flag)+" "+f.Path+" "+f.Detail))
			}
			if err != nil || strings.Join(got, "; ") != want {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		})
	}
}

func TestAFileThatNoCommitHasIsJudgedByItsNameAndSize(t *testing.T) {
	repo := gittest.New(t)
	repo.Sh("commit")
	found, err := Read(t.Context(), repo.Dir, Work{Change: events.Change{From: "HEAD", To: "HEAD"}, Unsaved: map[string]int64{"dump.sql": 1 << 30}}, Rules{})
	if err != nil || len(found) != 1 || found[0].Reason != events.ReasonLargeFile || found[0].Detail != "1024" {
		t.Errorf("got %+v, %v", found, err)
	}
}

func TestWhichFilesACheckRuns(t *testing.T) {
	candidates := []string{"check.sh", "ci/my test.sh", "web/run.js", "Makefile", "web/Makefile", "tools/check.cmd", "notes.txt", "tests/test_a.py"}
	for check, want := range map[string]string{
		"./check.sh": "check.sh",
		"CI=1 timeout 5m bash -eu check.sh > notes.txt":   "check.sh",
		`sh "ci/my test.sh" notes.txt`:                    "ci/my test.sh",
		"go vet ./... && cd web && node run.js":           "web/run.js",
		"bash -c 'cat notes.txt | ./check.sh'":            "check.sh",
		"bash -eo pipefail check.sh | tee log":            "check.sh",
		"node web/run.js --all | grep 2":                  "",
		"make test":                                       "Makefile",
		"make -C web test":                                "web/Makefile",
		`cmd /c Tools\Check`:                              "tools/check.cmd",
		"sh /home/me/app/check.sh":                        "check.sh",
		"test -e check.sh; grep -q x notes.txt":           "",
		"python -m pytest tests/test_a.py":                "",
		"(test -e notes.txt) && (uv run python check.sh)": "check.sh",
	} {
		r := reader{scripts: scriptsOf([]string{check}, ".")}
		got := slices.DeleteFunc(slices.Clone(candidates), func(name string) bool { return r.checkThatRuns(name) == "" })
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", check, got, want)
		}
	}
}
