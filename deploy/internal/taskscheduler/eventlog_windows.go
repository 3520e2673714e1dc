//go:build amd64 || arm64

package taskscheduler

import (
	"context"
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

const channel = "Microsoft-Windows-TaskScheduler/Operational"

var (
	wevtapi            = windows.NewLazySystemDLL("wevtapi.dll")
	evtOpenConfig      = wevtapi.NewProc("EvtOpenChannelConfig")
	evtGetConfigOption = wevtapi.NewProc("EvtGetChannelConfigProperty")
	evtQuery           = wevtapi.NewProc("EvtQuery")
	evtNext            = wevtapi.NewProc("EvtNext")
	evtRender          = wevtapi.NewProc("EvtRender")
	evtClose           = wevtapi.NewProc("EvtClose")
)

func (system) events(ctx context.Context, query string, limit int) ([]string, error) {
	return inCOM(ctx, func() ([]string, error) { // This needs no COM, but inCOM also handles a hang.
		if err := wevtapi.Load(); err != nil {
			return nil, err
		}
		path, _ := windows.UTF16PtrFromString(channel)
		if !logIsOn(path) {
			return nil, errors.New("the event log is off")
		}
		return queryLog(path, query, limit)
	})
}

func closeEvt(handle uintptr) { _, _, _ = evtClose.Call(handle) }

func logIsOn(path *uint16) bool {
	const propertyEnabled = 0
	config, _, _ := evtOpenConfig.Call(0, uintptr(unsafe.Pointer(path)), 0)
	if config == 0 {
		return false
	}
	defer closeEvt(config)
	var value [2]uint64 // An EVT_VARIANT, which begins with its BOOL.
	var used uint32
	ok, _, _ := evtGetConfigOption.Call(config, propertyEnabled, 0, unsafe.Sizeof(value), uintptr(unsafe.Pointer(&value)), uintptr(unsafe.Pointer(&used)))
	return uint32(ok) != 0 && uint32(value[0]) != 0
}

func queryLog(path *uint16, query string, limit int) (records []string, err error) {
	const channelOldestFirst, waitMS = 0x101, 10000
	xpath, err := windows.UTF16PtrFromString(query)
	if err != nil {
		return nil, err
	}
	results, _, err := evtQuery.Call(0, uintptr(unsafe.Pointer(path)), uintptr(unsafe.Pointer(xpath)), channelOldestFirst)
	if results == 0 {
		return nil, fmt.Errorf("query the event log: %w", err)
	}
	defer closeEvt(results)
	for len(records) < limit {
		var event uintptr
		var count uint32
		ok, _, err := evtNext.Call(results, 1, uintptr(unsafe.Pointer(&event)), waitMS, 0, uintptr(unsafe.Pointer(&count)))
		if uint32(ok) == 0 {
			if errors.Is(err, windows.ERROR_NO_MORE_ITEMS) {
				break
			}
			return nil, fmt.Errorf("read the event log: %w", err)
		}
		text, err := renderEvent(event)
		closeEvt(event)
		if err != nil {
			return nil, err
		}
		records = append(records, text)
	}
	return records, nil
}

func renderEvent(event uintptr) (string, error) {
	const asXML = 1
	var size, properties uint32
	_, _, _ = evtRender.Call(0, event, asXML, 0, 0, uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&properties))) // This call fails, and returns the size.
	text := make([]uint16, size/2+1)
	ok, _, err := evtRender.Call(0, event, asXML, uintptr(2*len(text)), uintptr(unsafe.Pointer(&text[0])),
		uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&properties)))
	if uint32(ok) == 0 {
		return "", fmt.Errorf("render an event: %w", err)
	}
	return windows.UTF16ToString(text), nil
}
