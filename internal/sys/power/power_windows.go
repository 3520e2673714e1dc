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

	sleepSettings   = windows.GUID{Data1: 0x238c9fa8, Data2: 0x0aad, Data3: 0x41ed, Data4: [8]byte{0x83, 0xf4, 0x97, 0xbe, 0x24, 0x2c, 0x8f, 0x20}}
	allowWakeTimers = windows.GUID{Data1: 0xbd3b718a, Data2: 0x0680, Data3: 0x4d9d, Data4: [8]byte{0x8a, 0xb2, 0xe1, 0xd2, 0xb4, 0xac, 0x80, 0x6d}}
)

// With Fast Startup, a shutdown is a sleep and not a boot.
func readUptime() (uptime, bool) {
	const lastWakeTime, lastSleepTime = 14, 15
	return uptime{
		awake: clock.System{}.Awake(), // On Windows it counts from the boot.
		total: windows.DurationSinceBoot(),
		slept: interruptTime(lastSleepTime),
		woke:  interruptTime(lastWakeTime),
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

func wakeTimers() (onPower, onBattery, known bool) {
	if getActiveScheme.Find() != nil || readACValueIndex.Find() != nil || readDCValueIndex.Find() != nil {
		return false, false, false
	}
	var scheme *windows.GUID
	if status, _, _ := getActiveScheme.Call(0, uintptr(unsafe.Pointer(&scheme))); uint32(status) != 0 {
		return false, false, false
	}
	defer func() { _, _ = windows.LocalFree(windows.Handle(unsafe.Pointer(scheme))) }()
	read := func(proc *windows.LazyProc) (enabled, ok bool) {
		var index uint32 // 0 is off, 1 on, and 2 only for Windows' own important timers.
		status, _, _ := proc.Call(0, uintptr(unsafe.Pointer(scheme)), uintptr(unsafe.Pointer(&sleepSettings)),
			uintptr(unsafe.Pointer(&allowWakeTimers)), uintptr(unsafe.Pointer(&index)))
		return index == 1, uint32(status) == 0
	}
	onPower, knownOnPower := read(readACValueIndex)
	onBattery, knownOnBattery := read(readDCValueIndex)
	return onPower, onBattery, knownOnPower && knownOnBattery
}
