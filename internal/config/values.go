package config

import (
	"math"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/internal/text"
)

var units = strings.NewReplacer(" ", "", "hours", "h", "hour", "h", "時間", "h", "minutes", "m", "minute", "m",
	"mins", "m", "min", "m", "分", "m", "seconds", "s", "second", "s", "secs", "s", "sec", "s", "秒", "s")

// maxDuration keeps every sum of durations far from overflow.
const maxDuration = 30 * 24 * time.Hour

// ParseDuration reads a length of time above zero: "90s", "35m", "1h30m", "35分".
func ParseDuration(s string) (time.Duration, error) {
	d, err := time.ParseDuration(units.Replace(text.Fold(s)))
	if err != nil || d <= 0 || d > maxDuration {
		return 0, text.F(`%q is not a length of time above 0 and up to 720h; write it with a unit, such as "35m" or "90s"`,
			`%q は時間の長さとして使えません。0 より長く 720h 以下の値を、"35m" や "90s" のように単位を付けて書いてください`, text.Head(s, 40))
	}
	return d, nil
}

// ParseCount reads "all", which it returns as 0, or a number from 1.
func ParseCount(s string) (int, error) {
	folded := strings.TrimSpace(text.Fold(s))
	if n, err := strconv.Atoi(folded); err == nil && n > 0 || folded == "all" {
		return n, nil
	}
	return 0, text.F(`%q is not a count; write "all" or a number from 1`,
		`%q は件数として使えません。"all" か 1 以上の数を書いてください`, text.Head(s, 40))
}

func parseUSD(s string) (float64, error) {
	usd, err := strconv.ParseFloat(strings.TrimSpace(text.Fold(s)), 64)
	if err != nil || !(usd > 0) || math.IsInf(usd, 0) {
		return 0, text.F("%q is not an amount above 0; write dollars as a number, such as 20, or remove the key",
			"%q は 0 より大きい金額ではありません。20 のようにドルの額を数で書くか、キーを削除してください", text.Head(s, 40))
	}
	return usd, nil
}

// loadZone also finds a zone that was typed in another case, as "asia/tokyo".
func loadZone(name string) (*time.Location, error) {
	name = strings.TrimSpace(name)
	titled := []byte(strings.ToLower(name))
	for i, c := range titled {
		if 'a' <= c && c <= 'z' && (i == 0 || strings.ContainsRune("/_-", rune(titled[i-1]))) {
			titled[i] -= 'a' - 'A'
		}
	}
	for _, spelling := range []string{name, string(titled), strings.ToUpper(name)} {
		if zone, err := time.LoadLocation(spelling); err == nil {
			return zone, nil
		}
	}
	return nil, text.F(`%q is not a time zone; write its IANA name, such as "Asia/Tokyo"`,
		`%q というタイムゾーンはありません。"Asia/Tokyo" のような IANA の名前を書いてください`, text.Head(name, 40))
}
