package power

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32                = windows.NewLazySystemDLL("kernel32.dll")
	powerCreateRequest      = kernel32.NewProc("PowerCreateRequest")
	powerSetRequest         = kernel32.NewProc("PowerSetRequest")
	powerClearRequest       = kernel32.NewProc("PowerClearRequest")
	setThreadExecutionState = kernel32.NewProc("SetThreadExecutionState")
)

func keepAwake(why string) (func(), error) {
	release, requestErr := request(why)
	if requestErr == nil {
		return release, nil
	}
	release, err := holdThread()
	if err != nil {
		return nil, fmt.Errorf("keep the machine awake: %w", errors.Join(requestErr, err))
	}
	return release, nil
}

// reasonContext is REASON_CONTEXT, with room for the larger arm of its union.
type reasonContext struct {
	version, flags uint32
	reason         *uint16
	_              [2]uint32
	_              uintptr
}

// request makes a power request, which `powercfg /requests` lists with its reason.
func request(why string) (func(), error) {
	const simpleString, systemRequired, executionRequired = 1, 1, 3
	reason, err := windows.UTF16PtrFromString(why)
	if err != nil {
		return nil, err
	}
	context := reasonContext{flags: simpleString, reason: reason}
	handle, _, err := powerCreateRequest.Call(uintptr(unsafe.Pointer(&context)))
	if handle == 0 || windows.Handle(handle) == windows.InvalidHandle {
		return nil, fmt.Errorf("create a power request: %w", err)
	}
	if ok, _, err := powerSetRequest.Call(handle, systemRequired); ok == 0 {
		_ = windows.CloseHandle(windows.Handle(handle))
		return nil, fmt.Errorf("set a power request: %w", err)
	}
	// This keeps Modern Standby from pausing the process, except on battery or at a closed lid. The
	// first request is useful even if this one fails.
	_, _, _ = powerSetRequest.Call(handle, executionRequired)
	return func() {
		_, _, _ = powerClearRequest.Call(handle, executionRequired)
		_, _, _ = powerClearRequest.Call(handle, systemRequired)
		_ = windows.CloseHandle(windows.Handle(handle))
	}, nil
}

// holdThread sets the execution state, which belongs to a thread, on a dedicated one.
func holdThread() (func(), error) {
	const continuous, systemRequired = 0x80000000, 1
	held, released := make(chan bool), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		previous, _, _ := setThreadExecutionState.Call(continuous | systemRequired)
		held <- previous != 0
		if previous != 0 {
			<-released
			_, _, _ = setThreadExecutionState.Call(continuous)
		}
	}()
	granted := <-held
	if !granted {
		return nil, errors.New("the thread's execution state was refused")
	}
	return func() { close(released) }, nil
}
