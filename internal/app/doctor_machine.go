package app

import (
	"context"
	"os"
	"strings"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/sys/disk"
)

func (d *doctor) entries(ctx context.Context, installed bool) {
	say, desc := d.say, d.description
	for _, problem := range privacyProblems(ctx, d.Workspace, desc) {
		d.add("privacy", CheckProblem, problem)
	}
	if !installed {
		d.add("entries", CheckProblem, say.F("No scheduler entry is installed. Run `ledger deploy install`.", "スケジューラに未登録です。`ledger deploy install` を実行してください。"))
		return
	}
	s := readDeployment(ctx, d.Workspace, desc)
	for _, problem := range s.Problems {
		d.add("entries", CheckProblem, problem)
	}
	if len(s.Problems) == 0 {
		var times []string
		for _, entry := range s.Entries {
			times = append(times, entry.Job+" "+desc.When(entry.Job))
		}
		d.add("entries", CheckOK, say.F("The entries in %s are as installed: %s.", "%s のタスクは登録時のままです: %s。", desc.Scheduler, strings.Join(times, ", ")))
	}
	if self, _ := os.Executable(); !deploy.SameFile(self, desc.Binary) && !strings.HasPrefix(self, d.Home.Deploy("")) {
		d.add("entries", CheckNote, say.F("The night runs %s, which is not this program.", "夜間に実行されるのは %s で、このプログラムではありません。", desc.Binary))
	}
	if note := s.OutdatedNote(say); note != "" {
		d.add("entries", CheckNote, note)
	}
	d.power(ctx)
	if !desc.Lingers() && desc.Scheduler == deploy.Systemd {
		d.add("login", CheckNote, say.F("The timers stop when you log out. `loginctl enable-linger` keeps them.", "ログアウトするとタイマーが止まります。`loginctl enable-linger` で維持できます。"))
	} else if !desc.Lingers() {
		d.add("login", CheckNote, say.F("The entries fire only while you are logged on; a locked screen is fine.", "タスクはログオン中にのみ起動します（画面ロックは問題ありません）。"))
	}
}

// minFree is room for a night's output, at a few megabytes an attempt, and for the store's next blocks.
const minFree = 500 << 20

func (d *doctor) homeDisk() {
	say, home := d.say, string(d.Home)
	info, err := disk.Stat(home)
	if err == nil {
		var probe *os.File
		probe, err = os.CreateTemp(home, ".probe")
		if err == nil {
			_ = probe.Close()
			_ = os.Remove(probe.Name())
		}
	}
	switch {
	case err != nil:
		d.add("disk", CheckProblem, say.F("The home cannot be written (%v). Free some space, or correct its permissions.", "ホームに書き込めません（%v）。空き容量と権限を確認してください。", err))
	case info.Free < minFree:
		d.add("disk", CheckProblem, say.F("Only %d MB are free for %s. Free some space.", "%[2]s の空き容量が %[1]d MB しかありません。空きを増やしてください。", info.Free>>20, home))
	default:
		d.add("disk", CheckOK, say.F("%.1f GB are free for %s.", "%[2]s の空き容量は %.1[1]f GB です。", float64(info.Free)/(1<<30), home))
	}
	for _, kind := range []string{info.Network, disk.Synced(home)} {
		if kind != "" {
			d.add("home", CheckProblem, say.F("The home is in a synced or network folder (%s), which can damage the log. Uninstall, move it to a local one, and install again.", "ホームが同期フォルダまたはネットワーク上（%s）にあり、ログが壊れるおそれがあります。登録を解除してからローカルへ移し、再登録してください。", kind))
		}
	}
}
