//go:build amd64 || arm64

package taskscheduler

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	coCreateInstance = windows.NewLazySystemDLL("ole32.dll").NewProc("CoCreateInstance")
	oleaut32         = windows.NewLazySystemDLL("oleaut32.dll")
	sysAllocString   = oleaut32.NewProc("SysAllocString")
	sysFreeString    = oleaut32.NewProc("SysFreeString")
)

// object is a COM interface, whose methods are called by their slot in its table.
type object struct{ methods *[32]uintptr }

//go:uintptrescapes
func (o *object) call(slot int, args ...uintptr) error {
	result, _, _ := syscall.SyscallN(o.methods[slot], append([]uintptr{uintptr(unsafe.Pointer(o))}, args...)...)
	return check(result)
}

func (o *object) release() {
	const slotRelease = 2
	if o != nil {
		_, _, _ = syscall.SyscallN(o.methods[slotRelease], uintptr(unsafe.Pointer(o)))
	}
}

// variant is a VARIANT, empty when zero. Both amd64 and arm64 pass one by the address of
// a copy, which 32-bit Windows does not.
type variant [3]uint64

// bstr is a string that COM has allocated.
type bstr struct{ chars *uint16 }

// newBSTR returns the address of a BSTR, to be given to sysFreeString. Text that cannot
// be one gives 0, which COM reads as empty and refuses.
func newBSTR(s string) uintptr {
	chars, err := windows.UTF16PtrFromString(s)
	if err != nil {
		return 0
	}
	address, _, _ := sysAllocString.Call(uintptr(unsafe.Pointer(chars)))
	return address
}

func freeBSTR(address uintptr) { _, _, _ = sysFreeString.Call(address) }

// take returns the text, and frees it.
func (b bstr) take() string {
	defer freeBSTR(uintptr(unsafe.Pointer(b.chars)))
	return windows.UTF16PtrToString(b.chars)
}

// hresult is a failure of COM.
type hresult uint32

func check(result uintptr) error {
	if int32(result) < 0 {
		return hresult(result)
	}
	return nil
}

func (h hresult) Error() string {
	switch h {
	case 0x80041315:
		return "the Task Scheduler service is not running (0x80041315); restart Windows"
	case 0x80041318, 0x8004131A:
		return fmt.Sprintf("Windows refused the task's XML (0x%X); `ledger deploy render` shows it", uint32(h))
	case 0x80070005:
		return "access is denied (0x80070005); if an administrator made or changed the task, delete it as one, and install again without those rights"
	}
	return fmt.Sprintf("%v (0x%X)", windows.Errno(h), uint32(h))
}

// inCOM runs work on a thread that is set up for COM. A hung service must not delay the verdict,
// so when ctx ends the work is abandoned and its result dropped.
func inCOM[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	done := make(chan outcome, 1)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		const already = syscall.Errno(windows.S_FALSE)
		if err := windows.CoInitializeEx(0, windows.COINIT_MULTITHREADED); err != nil && !errors.Is(err, already) {
			done <- outcome{err: fmt.Errorf("start COM: %w", err)}
			return
		}
		value, err := work()
		windows.CoUninitialize()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
