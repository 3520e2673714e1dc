package main

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Unlike the other scripts, this one runs on the real clock, and in the home that the demo prints.
func TestAKeptDemo(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", "demo.txtar")},
		Setup: func(env *testscript.Env) error {
			env.Setenv("LEDGER_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("LEDGER_LANG", "en")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// enter takes the home that the last command printed.
			"enter": func(ts *testscript.TestScript, _ bool, _ []string) {
				printed := regexp.MustCompile(`(?m)^  ledger status --home "?(.+?)"?$`).FindStringSubmatch(ts.ReadFile("stdout"))
				if printed == nil {
					ts.Fatalf("no home was printed")
				}
				ts.Setenv("LEDGER_HOME", printed[1])
			},
		},
	})
}
