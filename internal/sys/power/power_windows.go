package power

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"nightledger.example/ledger/internal/clock"
)

var (
	powrprof         = windows.NewLazySystemDLL("powrprof.dll")
	powerInformation = powrprof.NewProc("CallNtPowerInformation")
	getActiveScheme  = powrprof.NewProc("PowerGetActiveScheme")
	readACValueIndex = powrprof.NewProc("PowerReadACValueIndex")
	readDCValueIndex = powrprof.NewProc("PowerReadDCValueIndex")

	getSystemPowerStatus = kernel32.NewProc("GetSystemPowerStatus")

	standbyTimeout  = windows.GUID{Data1: 0x29f6c1db, Data2: 0x86da, Data3: 0x48c5, Data4: [8]byte{0x9f, 0xdb, 0xf2, 0xb6, 0x7b, 0x1f, 0x44, 0xda}}
	sleepSettings   = windows.GUID{Data1: 0x238c9fa8, Data2: 0x0aad, Data3: 0x41ed, Data4: [8]byte{0x83, 0xf4, 0x97, 0xbe, 0x24, 0x2c, 0x8f, 0x20}}
	allowWakeTimers = windows.GUID{Data1: 0xbd3b718a, Data2: 0x0680, Data3: 0x4d9d, Data4: [8]byte{0x8a, 0xb2, 0xe1, 0xd2, 0xb4, 0xac, 0x80, 0x6d}}
)

// With Fast Startup, a shutdown is a sleep and not a boot.
func readUptime() (uptime, bool) {
	const lastWakeTime, lastSleepTime = 14, 15
	return uptime{
		awake:   clock.System{}.Awake(), // On Windows it counts from the boot.
		total:   windows.DurationSinceBoot(),
		slept:   interruptTime(lastSleepTime),
		woke:    interruptTime(lastWakeTime),
		standby: modernStandby(),
	}, true
}

func interruptTime(level uintptr) time.Duration {
	if powerInformation.Find() != nil {
		return 0
	}
	var ticks uint64
	if status, _, _ := powerInformation.Call(level, 0, 0, uintptr(unsafe.Pointer(&ticks)), unsafe.Sizeof(ticks)); uint32(status) != 0 {
		return 0
	}
	return time.Duration(ticks) * 100 * time.Nanosecond
}

// modernStandby reads AoAc from SYSTEM_POWER_CAPABILITIES, which has 76 bytes and begins
// with fields of one byte each.
func modernStandby() bool {
	const systemPowerCapabilities, aoAc = 4, 20
	if powerInformation.Find() != nil {
		return false
	}
	var capabilities struct {
		flags [32]byte
		_     [11]uint32
	}
	status, _, _ := powerInformation.Call(systemPowerCapabilities, 0, 0, uintptr(unsafe.Pointer(&capabilities)), unsafe.Sizeof(capabilities))
	return uint32(status) == 0 && capabilities.flags[aoAc] != 0
}

func readStandby() Standby {
	// This is SYSTEM_POWER_STATUS. Its first field is 0 offline, 1 online and 255 unknown.
	var status struct {
		acLine, _, _, _ byte
		_, _            uint32
	}
	ok, _, _ := getSystemPowerStatus.Call(uintptr(unsafe.Pointer(&status)))
	seconds, _ := sleepSetting(readACValueIndex, &standbyTimeout)
	return Standby{OnBattery: ok != 0 && status.acLine == 0, SleepAfter: time.Duration(seconds) * time.Second}
}

func wakeTimers() (onPower, onBattery, known bool) {
	const enabled = 1 // 0 is off, and 2 allows only Windows' own important timers.
	ac, acKnown := sleepSetting(readACValueIndex, &allowWakeTimers)
	dc, dcKnown := sleepSetting(readDCValueIndex, &allowWakeTimers)
	return ac == enabled, dc == enabled, acKnown && dcKnown
}

// sleepSetting reads one sleep setting of the active power plan.
func sleepSetting(read *windows.LazyProc, setting *windows.GUID) (value uint32, known bool) {
	if getActiveScheme.Find() != nil || read.Find() != nil {
		return 0, false
	}
	var scheme *windows.GUID
	status, _, _ := getActiveScheme.Call(0, uintptr(unsafe.Pointer(&scheme)))
	if uint32(status) != 0 {
		return 0, false
	}
	defer func() { _, _ = windows.LocalFree(windows.Handle(unsafe.Pointer(scheme))) }()
	status, _, _ = read.Call(0, uintptr(unsafe.Pointer(scheme)), uintptr(unsafe.Pointer(&sleepSettings)),
		uintptr(unsafe.Pointer(setting)), uintptr(unsafe.Pointer(&value)))
	return value, uint32(status) == 0
}
