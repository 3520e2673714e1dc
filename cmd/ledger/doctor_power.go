package main

import (
	"context"
	"time"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/sys/power"
)

// plugInTime is how long before the night a machine on battery becomes a problem.
const plugInTime = 6 * time.Hour

// power checks that the machine will be awake for the night.
func (e *doctor) power(ctx context.Context) {
	e.wakeTimers()
	if !e.Config.Night.Enabled {
		return
	}
	untilNight := e.night.Start.Sub(e.Now())
	if standby := power.ModernStandby(); standby != nil {
		e.modernStandby(*standby, untilNight)
	}
	if onMac(e.description) && power.MacOnBattery(ctx) {
		e.onBattery(untilNight)
	}
}

func (e *doctor) wakeTimers() {
	say, d := e.say, e.description
	switch onPower, onBattery, known := power.WakeTimers(); {
	case known && !onPower:
		e.add("wake", checkProblem, say.F("The power plan forbids wake timers. Enable Power Options > Sleep > Allow wake timers.", "電源プランでスリープ解除タイマーが無効です。「電源オプション > スリープ > スリープ解除タイマーの許可」を有効にしてください。"))
	case known && !onBattery:
		e.add("wake", checkNote, say.F("Wake timers are off on battery, so leave the machine plugged in.", "バッテリ駆動時はスリープ解除タイマーが無効です。電源につないでおいてください。"))
	case known:
		e.add("wake", checkOK, say.F("Wake timers are allowed.", "スリープ解除タイマーは有効です。"))
	case d.Scheduler == deploy.Windows:
		e.add("wake", checkNote, say.F("The power plan could not be read. Check that it allows wake timers.", "電源プランを読めませんでした。スリープ解除タイマーが有効か確認してください。"))
	case e.Config.Night.Enabled:
		e.add("wake", checkNote, say.F("%s cannot wake the machine, so it must be awake at %s.", "%s はスリープを解除できません。%s にはマシンを起動しておいてください。", d.Scheduler, e.Config.Night.Start))
	}
}

func (e *doctor) modernStandby(standby power.Standby, untilNight time.Duration) {
	if standby.SleepAfter > 0 {
		e.add("standby", checkProblem, e.say.F(
			"This machine sleeps after %s, and its Modern Standby pauses the night. Run `powercfg /change standby-timeout-ac 0`, and leave it plugged in with the lid open.",
			"このマシンは%sでスリープし、モダン スタンバイ中は夜間の実行が止まります。`powercfg /change standby-timeout-ac 0` を実行し、電源につないでカバーを開けておいてください。", e.say.Duration(standby.SleepAfter)))
	} else {
		e.add("standby", checkNote, e.say.F(
			"This machine has Modern Standby, which pauses the night. Leave it plugged in with the lid open, and do not put it to sleep.",
			"このマシンはモダン スタンバイ対応で、スリープ中は夜間の実行が止まります。電源につないでカバーを開けたまま、スリープさせないでください。"))
	}
	if standby.OnBattery {
		e.onBattery(untilNight)
	}
}

func (e *doctor) onBattery(untilNight time.Duration) {
	level := checkNote
	if untilNight <= plugInTime {
		level = checkProblem
	}
	e.add("battery", level, e.say.F("The machine is on battery, where ledger cannot keep it awake. Plug it in before the night.",
		"バッテリ駆動中は ledger がスリープを防げません。夜間の実行までに電源につないでください。"))
}
