package config

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"

	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/text"
)

const (
	lastGoodFile = "last-good.json"
	// maxLastGood leaves room for the largest settings, filled in and escaped as JSON.
	maxLastGood = 16 * maxFile
)

// lastGood holds the settings needed to report that ledger.toml is broken. Secrets are stored
// filled in, since a missing variable may be the error to report.
type lastGood struct {
	Language  text.Lang          `json:"language"`
	Timezone  string             `json:"timezone"`
	Host      string             `json:"host"`
	Heartbeat string             `json:"heartbeat"`
	Disabled  bool               `json:"disabled"`
	Start     calendar.TimeOfDay `json:"start"`
	Deadline  calendar.TimeOfDay `json:"deadline"`
	Verify    calendar.TimeOfDay `json:"verify"`
	Notify    []Channel          `json:"notify"`
	// Private keeps a command channel from inheriting what the broken settings no longer name.
	Private []string `json:"private"`
	Log     *Log     `json:"log,omitempty"`
	// Keys lists the keys and tables of ledger.toml. Earlier releases did not store it.
	Keys []string `json:"keys,omitempty"`
}

func (c *Config) saveLastGood(dir home.Dir) {
	if c.Source.TOML == "" {
		return
	}
	n := c.Night
	data, err := json.Marshal(lastGood{c.Lang, c.Zone.String(), c.Host, c.Heartbeat, !n.Enabled, n.Start, n.Deadline, n.Verify, c.Notify, c.Private, c.Log, c.keys})
	if err == nil {
		_ = atomicfile.Write(dir.State(lastGoodFile), data) // A read-only home still runs.
	}
}

func readLastGood(dir home.Dir) (good lastGood, ok bool) {
	data, err := text.ReadBytes(dir.State(lastGoodFile), maxLastGood)
	if err == nil {
		err = json.Unmarshal(data, &good)
	}
	return good, err == nil
}

func (c *Config) useLastGood(dir home.Dir) {
	good, ok := readLastGood(dir)
	if !ok {
		return
	}
	if zone, err := loadZone(good.Timezone); err == nil {
		c.Zone = zone
	}
	c.Lang = cmp.Or(c.Lang, good.Language)
	c.Host, c.Heartbeat = good.Host, good.Heartbeat
	c.Night.Enabled, c.Night.Start, c.Night.Deadline, c.Night.Verify = !good.Disabled, good.Start, good.Deadline, good.Verify
	c.Log = good.Log
	if c.Log != nil {
		c.Secrets = append(c.Secrets, c.Log.secrets()...)
	}
	if len(good.Notify) > 0 {
		c.Notify = good.Notify
	}
	c.Secrets = append(c.Secrets, good.Heartbeat)
	c.Private = append(c.Private, good.Private...)
	for _, channel := range good.Notify {
		c.Secrets = append(c.Secrets, channel.Secrets()...)
	}
}

// restoreIncompleteChannels gives an incomplete channel its last good settings. A variable may be
// missing only under the scheduler, and the channel must still deliver the warning about it.
func (c *Config) restoreIncompleteChannels(dir home.Dir) {
	if len(c.lacking) == 0 {
		return
	}
	good, _ := readLastGood(dir)
	for _, channel := range good.Notify {
		if slices.ContainsFunc(c.lacking, func(l Channel) bool { return l.Name == channel.Name && l.Kind == channel.Kind }) {
			c.Notify = append(c.Notify, channel)
			c.Secrets = append(c.Secrets, channel.Secrets()...)
		}
	}
}

// checkLost returns an error if ledger.toml is gone or sets nothing, in a home whose last good
// settings had a channel, a heartbeat or a cluster. With the defaults, the night would run in
// the wrong folder and report to nobody.
func (c *Config) checkLost(dir home.Dir) error {
	if c.hasValues {
		return nil
	}
	good, _ := readLastGood(dir)
	if len(good.Notify) == 0 && good.Heartbeat == "" && good.Log == nil {
		return nil
	}
	say := language(good.Language)
	what := say.F("the file is empty, or holds only comments", "ファイルが空か、コメントしかありません")
	if _, err := os.Stat(dir.Settings()); err != nil {
		what = say.F("the file is missing", "ファイルがありません")
	} else if len(c.keys) > 0 {
		what = say.F("the file has table headers and no values", "ファイルにテーブルの見出しだけがあり、値がありません")
	}
	return &Error{problems: []string{say.F(
		"%s: %s, but this home had settings before; restore it, or to go on with the defaults and no channel, write notify = [] on its first line",
		"%s: %s。このホームには以前は設定がありました。ファイルを復元してください。既定の設定のまま通知先なしで続けるには、1行目に notify = [] と書いてください",
		dir.Settings(), what)}}
}

// keepChannels gives the last good channels to settings that have lost theirs, since a
// truncated file is often still valid. A file with a new key was edited and not truncated, so
// it gets none. The documented way to remove all channels is such a key: notify = [].
func (c *Config) keepChannels(dir home.Dir) {
	if len(c.Notify) > 0 || slices.Contains(c.keys, "notify") {
		return
	}
	good, _ := readLastGood(dir)
	edited := good.Keys != nil && slices.ContainsFunc(c.keys, func(key string) bool { return !slices.Contains(good.Keys, key) })
	if len(good.Notify) == 0 || edited {
		return
	}
	c.Notify = good.Notify
	c.ChannelsKept = true
	c.Private = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Private, good.Private))))
	for _, channel := range good.Notify {
		c.Secrets = append(c.Secrets, channel.Secrets()...)
	}
}
