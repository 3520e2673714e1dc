package main

import (
	"context"
	"os"
	"strings"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/sys/disk"
)

func (e *doctor) entries(ctx context.Context, installed bool) {
	say, d := e.say, e.description
	for _, problem := range privacyProblems(ctx, e.Workspace, d) {
		e.add("privacy", checkProblem, problem)
	}
	if !installed {
		e.add("entries", checkProblem, say.F("No scheduler entry is installed. Run `ledger deploy install`.", "スケジューラに未登録です。`ledger deploy install` を実行してください。"))
		return
	}
	s := readDeployment(ctx, e.Workspace, d)
	for _, problem := range s.Problems {
		e.add("entries", checkProblem, problem)
	}
	if len(s.Problems) == 0 {
		var times []string
		for _, entry := range s.Entries {
			times = append(times, entry.Job+" "+d.When(entry.Job))
		}
		e.add("entries", checkOK, say.F("The entries in %s are as installed: %s.", "%s のタスクは登録時のままです: %s。", d.Scheduler, strings.Join(times, ", ")))
	}
	if self, _ := os.Executable(); !deploy.SameFile(self, d.Binary) && !strings.HasPrefix(self, e.Home.Deploy("")) {
		e.add("entries", checkNote, say.F("The night runs %s, which is not this program.", "夜間に実行されるのは %s で、このプログラムではありません。", d.Binary))
	}
	if d.Outdated() {
		e.add("entries", checkNote, outdatedNote(say))
	}
	e.power(ctx)
	if !d.Lingers() && d.Scheduler == deploy.Systemd {
		e.add("login", checkNote, say.F("The timers stop when you log out. `loginctl enable-linger` keeps them.", "ログアウトするとタイマーが止まります。`loginctl enable-linger` で維持できます。"))
	} else if !d.Lingers() {
		e.add("login", checkNote, say.F("The entries fire only while you are logged on; a locked screen is fine.", "タスクはログオン中にのみ起動します（画面ロックは問題ありません）。"))
	}
}

// leastFree is room for a night's output, at a few megabytes an attempt, and for the store's next blocks.
const leastFree = 500 << 20

func (e *doctor) place() {
	say, home := e.say, string(e.Home)
	info, err := disk.Stat(home)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(home, ".probe"); err == nil {
			_, _ = probe.Close(), os.Remove(probe.Name())
		}
	}
	switch {
	case err != nil:
		e.add("disk", checkProblem, say.F("The home cannot be written (%v). Free some space, or correct its permissions.", "ホームに書き込めません（%v）。空き容量と権限を確認してください。", err))
	case info.Free < leastFree:
		e.add("disk", checkProblem, say.F("Only %d MB are free for %s. Free some space.", "%[2]s の空き容量が %[1]d MB しかありません。空きを増やしてください。", info.Free>>20, home))
	default:
		e.add("disk", checkOK, say.F("%.1f GB are free for %s.", "%[2]s の空き容量は %.1[1]f GB です。", float64(info.Free)/(1<<30), home))
	}
	for _, kind := range []string{info.Network, disk.Synced(home)} {
		if kind != "" {
			e.add("home", checkProblem, say.F("The home is in a synced or network folder (%s), which can damage the log. Uninstall, move it to a local one, and install again.", "ホームが同期フォルダまたはネットワーク上（%s）にあり、ログが壊れるおそれがあります。登録を解除してからローカルへ移し、再登録してください。", kind))
		}
	}
}
