package pathmap

import (
	"slices"
	"testing"

	"nightledger.example/ledger/internal/config"
)

func TestPathsGoThereAndBack(t *testing.T) {
	wsl := For(config.Agent{WSL: true}, `C:\work`)
	share := For(config.Agent{WSL: true}, `\\wsl.localhost\Ubuntu\home\me\app`)
	box := For(config.Agent{Mounts: map[string]string{"{workdir}": "/work", "/srv/a b": "/data", "/srv/a b/deep": "/deep"}}, "/src/app")
	winBox := For(config.Agent{Mounts: map[string]string{`D:\My Code`: "/work"}}, `D:\My Code\app`)
	for _, c := range []struct {
		Mapper
		ours, theirs string
	}{
		{wsl, `C:\work`, "/mnt/c/work"},
		{wsl, `Write to C:\Users\山田 太郎\a.result.json (or D:\x\y).`, "Write to /mnt/c/Users/山田 太郎/a.result.json (or /mnt/d/x/y)."},
		{wsl, `「C:\資料\a.md」を読む`, "「/mnt/c/資料/a.md」を読む"},
		{wsl, `Read C:\a\b.txt, then split on \n`, `Read /mnt/c/a/b.txt, then split on \n`},
		{wsl, `Plan A: see http://x/y and a://b, /mnt/cdrom/x, abc:\d`, `Plan A: see http://x/y and a://b, /mnt/cdrom/x, abc:\d`},
		{share, `\\wsl.localhost\Ubuntu\home\me\app\x.go`, "/home/me/app/x.go"},
		{box, "/src/app/a.go and /src/app. Not /src/apple, /x/src/app or /src/app.old", "/work/a.go and /work. Not /src/apple, /x/src/app or /src/app.old"},
		{box, "/srv/a b/deep/x /srv/a b/y", "/deep/x /data/y"},
		{box, "/src/app/a.goと/src/app/b.go,/src/app/c.go", "/work/a.goと/work/b.go,/work/c.go"},
		{wsl, `C:\a\b.goとD:\c\d.go`, "/mnt/c/a/b.goと/mnt/d/c/d.go"},
		{winBox, `D:\My Code\app\sub dir\x.go`, "/work/app/sub dir/x.go"},
		{Mapper{}, `C:\work`, `C:\work`},
	} {
		if got := c.ToAgent(c.ours); got != c.theirs {
			t.Errorf("%s became %s, want %s", c.ours, got, c.theirs)
		}
		if got := c.ToHost(c.theirs); got != c.ours {
			t.Errorf("%s came back as %s, want %s", c.theirs, got, c.ours)
		}
	}
	for ours, theirs := range map[string]string{
		`c:/Work/x`: "/mnt/c/Work/x", `"C:\\a\\b.txt"`: `"/mnt/c/a/b.txt"`, `\\wsl$\Debian\etc\hosts`: "/etc/hosts", `C:\a and src/b`: "/mnt/c/a and src/b",
	} {
		if got := wsl.ToAgent(ours); got != theirs {
			t.Errorf("%s became %s, want %s", ours, got, theirs)
		}
	}
	if got := wsl.ToHost("in /mnt/c."); got != `in C:\.` {
		t.Errorf("got %s", got)
	}
}

func TestVariablesCrossIntoWSL(t *testing.T) {
	got := For(config.Agent{WSL: true}, `C:\w`).Environ([]string{`LEDGER_HOME=C:\h`, "LEDGER_RUN=1"}, "GOPATH/l:LEDGER_HOME/p")
	if want := []string{"LEDGER_HOME=/mnt/c/h", "LEDGER_RUN=1", "WSLENV=GOPATH/l:LEDGER_HOME:LEDGER_RUN", "WSL_UTF8=1"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzSpeller(f *testing.F) {
	f.Add(`C:\a b\c`, `\\wsl$\U\home`)
	f.Fuzz(func(t *testing.T, text, dir string) {
		s := For(config.Agent{WSL: true, Mounts: map[string]string{"{workdir}": "/"}}, dir)
		if text != "" && (s.ToAgent(text) == "" || s.ToHost(text) == "") {
			t.Errorf("%q was lost", text)
		}
	})
}
