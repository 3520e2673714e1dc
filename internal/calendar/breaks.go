package calendar

import (
	"strings"
	"time"

	"nightledger.example/ledger/internal/text"
)

// Weekdays has a bit for each day, from Sunday as 1. The zero value stands for every day.
type Weekdays int

// ParseWeekday reads "mon", "Monday", "月" or "月曜日".
func ParseWeekday(typed string) (Weekdays, error) {
	word := strings.TrimSuffix(strings.TrimSpace(text.Fold(typed)), ".")
	for day, kanji := range []string{"日", "月", "火", "水", "木", "金", "土"} {
		english := strings.ToLower(time.Weekday(day).String())
		if len(word) >= 3 && (strings.HasPrefix(english, word) || strings.HasPrefix(kanji+"曜日", word)) {
			return 1 << day, nil
		}
	}
	return 0, text.F(`%q is not a weekday; write days such as ["mon", "tue"]`,
		`%q は曜日ではありません。["mon", "tue"] や ["月", "火"] のように書いてください`, text.Head(typed, 40))
}

// Breaks says which nights do not start. Nights are given by their names.
type Breaks struct {
	Days Weekdays
	Pause
}

// Pause holds the nights from From up to, but not, Until.
type Pause struct {
	From  string `json:"from"`
	Until string `json:"until"`
	// Excused is a night whose start had passed when the pause was ended early.
	Excused string `json:"excused,omitempty"`
}

// Paused reports whether the pause holds a night.
func (p Pause) Paused(night string) bool { return p.From <= night && night < p.Until }

// DayOff reports whether a night starts on none of the days.
func (b Breaks) DayOff(night string) bool {
	date, _ := time.Parse(time.DateOnly, night)
	return b.Days != 0 && b.Days&(1<<date.Weekday()) == 0
}
