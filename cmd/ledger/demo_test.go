package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"nightledger.example/ledger/internal/text"
)

// demoSite is a user whose PATH has only git, and whose git settings would spoil any commit.
func demoSite(t *testing.T) (s *site, scratch string) {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Skip("it needs git")
	}
	s = newSite(t, t.TempDir())
	scratch, bin := filepath.Join(s.home, "it's 一時 & $x"), filepath.Dir(git)
	s.must(os.Mkdir(scratch, 0o700))
	if runtime.GOOS != "windows" {
		bin = t.TempDir()
		s.must(os.Symlink(git, filepath.Join(bin, "git")))
	}
	s.write("ignore", "*.py\n")
	s.write(".gitconfig", "[user]\nname = Owner\n[commit]\ngpgSign = true\n[core]\nautocrlf = true\nexcludesFile = ~/ignore\n[alias]\ndemo-test = !false\n")
	s.env = append(s.env, "PATH="+bin, "HOME="+s.home, "USERPROFILE="+s.home, "TMPDIR="+scratch, "TMP="+scratch, "LEDGER_ITEM=outer",
		"GIT_DIR="+filepath.Join(s.home, "other.git"), "GIT_CONFIG_GLOBAL="+filepath.Join(s.home, ".gitconfig"), "TZ=UTC")
	return s, scratch
}

func TestTheDemoShowsANightAndItsReviewAndTouchesNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		env  []string
		want string
	}{
		"English, just before the deadline": {[]string{"LEDGER_NOW=2026-01-01T07:29:00Z"}, `scripted stand-in.*` +
			`failure \(check\).* assert 2480 == 2700.* fix round 1 success.*` +
			`❓ "Charge for gift wrap" asks.*🚩 tests-weakened: "Simplify the tax".*success \(proven\): "Fix free shipping".*success \(checked, 1 fix round\).*` +
			`\$ ledger review \[1/4\].*\$ ledger accept --all.*Left out "Simplify the tax".*` +
			`\$ git log --oneline \w+ Add a bulk discount \w+ Fix free shipping \w+ Open the shop .*✅ Night \S+ 2/2 ran.*⚠️ Night \S+ cut at.*🚨 Night \S+ nothing ran`},
		"Japanese, on the real clock": {[]string{"LEDGER_NOW=", "LEDGER_LANG=ja"},
			`代役.*❓ 「ギフト包装.*🚩 tests-weakened.*成功（実証済み）.*成功（チェック合格、修正1回）.*コミットを2件追加.*✅.*打ち切り.*🚨`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, scratch := demoSite(t)
			s.env = append(s.env, c.env...)
			before, _ := filepath.Glob(filepath.Join(s.home, "*"))
			shown := s.ledger("demo")
			if !regexp.MustCompile(c.want).MatchString(strings.Join(strings.Fields(shown), " ")) || strings.Contains(shown, "nightledger-demo") {
				t.Errorf("got:\n%s", shown)
			}
			for line := range strings.SplitSeq(shown, "\n") {
				if text.Width(line) > 80 {
					t.Errorf("too wide: %s", line)
				}
			}
			after, _ := filepath.Glob(filepath.Join(s.home, "*"))
			if left, _ := os.ReadDir(scratch); len(left) > 0 || len(after) != len(before) {
				t.Errorf("it left %v, and the home has %q", left, after)
			}
		})
	}
}

func TestWithoutGitTheDemoSaysSoAndPlaysThreeNights(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.env = append(s.env, "PATH="+t.TempDir())
	if shown := s.ledger("demo"); !regexp.MustCompile(`(?s)needs git.*✅ Night \S+ 2/2 ran.*⚠️ Night \S+ cut at.*🚨 Night \S+ nothing ran`).MatchString(shown) {
		t.Errorf("got:\n%s", shown)
	}
}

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
