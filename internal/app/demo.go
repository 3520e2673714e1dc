package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/demo"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
)

// StandInCommand is the hidden command that acts as the agent of a demo and a rehearsal.
const StandInCommand = "internal-stand-in"

// Demo is a scratch home in which to show the program.
type Demo struct {
	Home  home.Dir
	Lang  text.Lang
	clock clock.Clock
}

// NewDemo makes an empty scratch home.
func NewDemo(c clock.Clock) (Demo, error) {
	scratch, err := scratchHome("demo")
	if err != nil {
		return Demo{}, err
	}
	defaults, _ := config.Load(home.Dir(scratch))
	return Demo{home.Dir(scratch), defaults.Lang, c}, nil
}

// Remove deletes the home.
func (d Demo) Remove() { _ = os.RemoveAll(string(d.Home)) }

// Fill writes two weeks of made-up nights into the home. It removes a home that it cannot fill.
func (d Demo) Fill(ctx context.Context) error {
	if err := demo.Fill(ctx, d.Home, d.clock.Now(), d.Lang, []string{deploy.Self(), StandInCommand, "--quick"}); err != nil {
		d.Remove()
		return fmt.Errorf("fill the demo's home: %w; try again, or set TMPDIR to a folder with some space", err)
	}
	return nil
}

// Play runs three nights, each as a child process that writes to out. It passes each night's title
// to begin first.
func (d Demo) Play(ctx context.Context, out io.Writer, begin func(title string)) error {
	self := deploy.Self()
	settings := fmt.Sprintf("[night]\nagents = [\"stand-in\"]\n[agents.stand-in]\ncommand = [%s, %q]\n", strconv.Quote(self), StandInCommand)
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "AGENT_CLI=") })
	nights := demoNights(d.Lang)
	for i, night := range nights {
		day := d.clock.Now().AddDate(0, 0, i+1-len(nights)).Format(time.DateOnly)
		now, err := time.ParseInLocation(time.DateTime, day+" "+night.at, time.Local)
		settingsErr := os.WriteFile(d.Home.Settings(), []byte(settings), 0o600)
		todoErr := os.WriteFile(filepath.Join(string(d.Home), "todo.md"), []byte(night.todo), 0o600)
		if err = cmp.Or(err, settingsErr, todoErr); err != nil {
			return fmt.Errorf("prepare the demo's night: %w; set TMPDIR to a folder with some space", err)
		}
		begin(night.title)
		// The child runs in the foreground like any command, so that Ctrl-C reaches it too.
		child := exec.CommandContext(context.WithoutCancel(ctx), self, night.command, "--home", string(d.Home))
		child.Env = slices.Concat(env, []string{"LEDGER_NOW=" + now.Format(time.RFC3339)})
		var stderr strings.Builder
		child.Stdout, child.Stderr = out, &stderr
		if err := child.Run(); err != nil {
			return fmt.Errorf("the demo's night did not finish: %s; run `ledger demo` again", cmp.Or(text.Line(stderr.String()), "it was stopped"))
		}
	}
	return nil
}

// demoNight is a command of this program, run under a shifted clock.
type demoNight struct {
	title, todo, at, command string
}

func demoNights(l text.Lang) []demoNight {
	return []demoNight{
		{
			l.F("1. A good night", "1. 順調な夜"),
			l.F("## TODO\n1. Add a search box\n2. Page the results\n3. [x] Pick the colours\n4. Fix the export's date format\n",
				"## 残TODO\n1. 検索欄を付ける\n2. 結果をページに分ける\n3. [x] 配色を決める\n4. 書き出しの日付形式を直す\n"),
			"00:30:00", "run",
		},
		{
			l.F("2. A night that the deadline cuts short", "2. 締切で打ち切られる夜"),
			l.F("## TODO\n1. Move to the new database driver\n2. Translate the menus\n3. Speed up thumbnails\n",
				"## 残TODO\n1. 新しいDBドライバに移行する\n2. メニューを翻訳する\n3. サムネイルを速くする\n"),
			"07:19:58", "run",
		},
		{l.F("3. A night that never started: the morning's verifier tells", "3. 始まらなかった夜（朝の検証が知らせます）"), "", "07:45:00", "verify"},
	}
}

func scratchHome(purpose string) (string, error) {
	dir, err := os.MkdirTemp("", "nightledger-"+purpose+"-")
	if err != nil {
		return "", fmt.Errorf("make a scratch home: %w; set TMPDIR to a folder that you can write", err)
	}
	return dir, nil
}
