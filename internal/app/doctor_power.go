package app

import (
	"context"
	"time"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/sys/power"
)

// plugInTime is how long before the night a machine on battery becomes a problem.
const plugInTime = 6 * time.Hour

// power checks that the machine will be awake for the night.
func (d *doctor) power(ctx context.Context) {
	d.wakeTimers()
	if !d.Config.Night.Enabled {
		return
	}
	untilNight := d.night.Start.Sub(d.Now())
	if standby := power.ModernStandby(); standby != nil {
		d.modernStandby(*standby, untilNight)
	}
	if onMac(d.description) && power.MacOnBattery(ctx) {
		d.onBattery(untilNight)
	}
}

func (d *doctor) wakeTimers() {
	say, desc := d.say, d.description
	switch onPower, onBattery, known := power.WakeTimers(); {
	case known && !onPower:
		d.add("wake", CheckProblem, say.F("The power plan forbids wake timers. Enable Power Options > Sleep > Allow wake timers.", "電源プランでスリープ解除タイマーが無効です。「電源オプション > スリープ > スリープ解除タイマーの許可」を有効にしてください。"))
	case known && !onBattery:
		d.add("wake", CheckNote, say.F("Wake timers are off on battery, so leave the machine plugged in.", "バッテリ駆動時はスリープ解除タイマーが無効です。電源につないでおいてください。"))
	case known:
		d.add("wake", CheckOK, say.F("Wake timers are allowed.", "スリープ解除タイマーは有効です。"))
	case desc.Scheduler == deploy.Windows:
		d.add("wake", CheckNote, say.F("The power plan could not be read. Check that it allows wake timers.", "電源プランを読めませんでした。スリープ解除タイマーが有効か確認してください。"))
	case d.Config.Night.Enabled:
		d.add("wake", CheckNote, say.F("%s cannot wake the machine, so it must be awake at %s.", "%s はスリープを解除できません。%s にはマシンを起動しておいてください。", desc.Scheduler, d.Config.Night.Start))
	}
}

func (d *doctor) modernStandby(standby power.Standby, untilNight time.Duration) {
	if standby.SleepAfter > 0 {
		d.add("standby", CheckProblem, d.say.F(
			"This machine sleeps after %s, and its Modern Standby pauses the night. Run `powercfg /change standby-timeout-ac 0`, and leave it plugged in with the lid open.",
			"このマシンは%sでスリープし、モダン スタンバイ中は夜間の実行が止まります。`powercfg /change standby-timeout-ac 0` を実行し、電源につないでカバーを開けておいてください。", d.say.Duration(standby.SleepAfter)))
	} else {
		d.add("standby", CheckNote, d.say.F(
			"This machine has Modern Standby, which pauses the night. Leave it plugged in with the lid open, and do not put it to sleep.",
			"このマシンはモダン スタンバイ対応で、スリープ中は夜間の実行が止まります。電源につないでカバーを開けたまま、スリープさせないでください。"))
	}
	if standby.OnBattery {
		d.onBattery(untilNight)
	}
}

func (d *doctor) onBattery(untilNight time.Duration) {
	level := CheckNote
	if untilNight <= plugInTime {
		level = CheckProblem
	}
	d.add("battery", level, d.say.F("The machine is on battery, where ledger cannot keep it awake. Plug it in before the night.",
		"バッテリ駆動中は ledger がスリープを防げません。夜間の実行までに電源につないでください。"))
}
