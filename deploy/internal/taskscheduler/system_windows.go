//go:build amd64 || arm64

package taskscheduler

import (
	"context"
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

// The methods' slots, in the order of taskschd.h.
const (
	serviceGetFolder = 7
	serviceConnect   = 10

	folderGetTask      = 13
	folderDeleteTask   = 15
	folderRegisterTask = 16

	taskEnabled        = 10
	taskRun            = 12
	taskLastRunTime    = 15
	taskLastTaskResult = 16
	taskXML            = 20
)

var (
	classScheduler = windows.GUID{Data1: 0x0F87369F, Data2: 0xA4E5, Data3: 0x4CFC, Data4: [8]byte{0xBD, 0x3E, 0x73, 0xE6, 0x15, 0x45, 0x72, 0xDD}}
	iidService     = windows.GUID{Data1: 0x2FABA4C7, Data2: 0x4DA9, Data3: 0x4013, Data4: [8]byte{0x96, 0x97, 0x20, 0xCC, 0x3F, 0xD4, 0x0F, 0x85}}
)

// system is Windows' own service.
type system struct{}

// conhost.exe has had --headless since Windows 10 1809.
func hasHeadless() bool { return windows.RtlGetVersion().BuildNumber >= 17763 }

// inFolder calls work with the root folder, and with a task's name as a BSTR.
func inFolder[T any](ctx context.Context, name string, work func(folder *object, name uintptr) (T, error)) (T, error) {
	return inCOM(ctx, func() (none T, err error) {
		var service, folder *object
		result, _, _ := coCreateInstance.Call(uintptr(unsafe.Pointer(&classScheduler)), 0, windows.CLSCTX_INPROC_SERVER,
			uintptr(unsafe.Pointer(&iidService)), uintptr(unsafe.Pointer(&service)))
		defer service.release()
		var server, user, domain, password variant
		if err = check(result); err == nil {
			err = service.call(serviceConnect, uintptr(unsafe.Pointer(&server)), uintptr(unsafe.Pointer(&user)),
				uintptr(unsafe.Pointer(&domain)), uintptr(unsafe.Pointer(&password)))
		}
		root, task := newBSTR(`\`), newBSTR(name)
		defer freeBSTR(root)
		defer freeBSTR(task)
		if err == nil {
			err = service.call(serviceGetFolder, root, uintptr(unsafe.Pointer(&folder)))
		}
		if err != nil {
			return none, fmt.Errorf("connect to Task Scheduler: %w", err)
		}
		defer folder.release()
		return work(folder, task)
	})
}

func withTask[T any](ctx context.Context, name string, work func(task *object) (T, error)) (T, error) {
	return inFolder(ctx, name, func(folder *object, name uintptr) (none T, err error) {
		var task *object
		if err := folder.call(folderGetTask, name, uintptr(unsafe.Pointer(&task))); err != nil {
			return none, orNoTask(err)
		}
		defer task.release()
		return work(task)
	})
}

func orNoTask(err error) error {
	const fileNotFound, pathNotFound hresult = 0x80070002, 0x80070003
	if errors.Is(err, fileNotFound) || errors.Is(err, pathNotFound) {
		return errNoTask
	}
	return err
}

func (system) register(ctx context.Context, name, xml string) error {
	const createOrUpdate, interactiveToken = 6, 3
	_, err := inFolder(ctx, name, func(folder *object, name uintptr) (struct{}, error) {
		text := newBSTR(xml)
		defer freeBSTR(text)
		var user, password, access variant // An empty user is the caller.
		var task *object
		err := folder.call(folderRegisterTask, name, text, createOrUpdate, uintptr(unsafe.Pointer(&user)), uintptr(unsafe.Pointer(&password)),
			interactiveToken, uintptr(unsafe.Pointer(&access)), uintptr(unsafe.Pointer(&task)))
		task.release()
		return struct{}{}, err
	})
	return err
}

func (system) read(ctx context.Context, name string) (state, error) {
	return withTask(ctx, name, func(task *object) (s state, err error) {
		var text bstr
		if err := task.call(taskXML, uintptr(unsafe.Pointer(&text))); err != nil {
			return s, err
		}
		s.xml = text.take()
		// The other properties are optional, so their errors are ignored.
		var enabled int16
		s.enabled = task.call(taskEnabled, uintptr(unsafe.Pointer(&enabled))) != nil || enabled != 0
		if err := task.call(taskLastRunTime, uintptr(unsafe.Pointer(&s.lastRun))); err != nil {
			s.lastRun = 0
		}
		var result uint32
		if err := task.call(taskLastTaskResult, uintptr(unsafe.Pointer(&result))); err == nil {
			s.lastResult = &result
		}
		return s, nil
	})
}

func (system) run(ctx context.Context, name string) error {
	_, err := withTask(ctx, name, func(task *object) (struct{}, error) {
		var parameters variant
		var running *object
		err := task.call(taskRun, uintptr(unsafe.Pointer(&parameters)), uintptr(unsafe.Pointer(&running)))
		running.release()
		return struct{}{}, err
	})
	return err
}

func (system) remove(ctx context.Context, name string) error {
	_, err := inFolder(ctx, name, func(folder *object, name uintptr) (struct{}, error) {
		return struct{}{}, orNoTask(folder.call(folderDeleteTask, name, 0))
	})
	return err
}
