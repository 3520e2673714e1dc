package demo

import "time"

// incident is what happens to an item other than plain success.
type incident int

const (
	succeeds incident = iota
	stopsHalfway
	failsCheck
	timesOut
	// sleepsBriefly and oversleeps succeed, though the machine sleeps meanwhile.
	sleepsBriefly
	sleepsForHours
	// waits and handsOver meet a usage limit, and then succeed.
	waits
	handsOver
	isLoggedOut
	losesPower
)

// scenario describes a night and the day before it.
type scenario struct {
	// items is 0 for a night that never fires, as the machine has been off since the morning.
	items int
	// incidents are by an item's place in the plan.
	incidents map[int]incident
	// reset is how long before the deadline a usage limit ends.
	reset time.Duration
	// heavy items take about half an hour each.
	heavy, worktrees bool
	// inShop makes it a real night, if there is a repository for it.
	inShop bool
	// noFallback is for the nights before codex was added as a fallback.
	noFallback bool
	// offline makes the first try to send the verdict fail.
	offline bool
	// failingTask fails that day. With codexSpent, a delegation meets codex's weekly limit.
	failingTask string
	codexSpent  bool
}

// The nights whose days have the latest occurrence of a weekly task.
const (
	machineOff  = 8
	brokenLinks = 11
)

// twoWeeks returns the nights, oldest first.
func twoWeeks() []scenario {
	return []scenario{
		{items: 4, noFallback: true},
		{items: 4, noFallback: true},
		{items: 6, noFallback: true, incidents: map[int]incident{3: failsCheck}},
		{items: 5, noFallback: true, incidents: map[int]incident{0: isLoggedOut}},
		{items: 7, noFallback: true, incidents: map[int]incident{2: sleepsBriefly}},
		{items: 6, incidents: map[int]incident{1: timesOut, 4: stopsHalfway}, offline: true},
		{items: 10, heavy: true, incidents: map[int]incident{2: sleepsForHours}},
		{items: 7, incidents: map[int]incident{2: handsOver}, reset: time.Hour},
		machineOff: {},
		{items: 6, worktrees: true},
		{items: 6, incidents: map[int]incident{3: losesPower}},
		brokenLinks: {items: 5, incidents: map[int]incident{2: waits}, reset: 270 * time.Minute, failingTask: linksTask, codexSpent: true},
		{items: 3, worktrees: true, inShop: true},
		{items: 10, heavy: true, worktrees: true, incidents: map[int]incident{1: failsCheck, 3: waits, 4: stopsHalfway}, reset: 2 * time.Hour},
	}
}
