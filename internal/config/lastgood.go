package config

import (
	"encoding/json"
	"os"

	"nightledger.example/ledger/internal/atomicfile"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
)

const lastGoodFile = "last-good.json"

// lastGood is what it takes to tell the user that the settings are broken. URLs
// are kept filled in, since a missing variable may be the very fault.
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
}

func (c *Config) remember(dir home.Dir) {
	if c.Source.TOML == "" {
		return
	}
	n := c.Night
	data, err := json.Marshal(lastGood{c.Lang, c.Zone.String(), c.Host, c.Heartbeat, !n.Enabled, n.Start, n.Deadline, n.Verify, c.Notify})
	if err == nil {
		_ = atomicfile.Write(dir.State(lastGoodFile), data) // A read-only home still runs.
	}
}

func (c *Config) recall(dir home.Dir) {
	var good lastGood
	if data, err := os.ReadFile(dir.State(lastGoodFile)); err != nil || json.Unmarshal(data, &good) != nil {
		return
	}
	if zone, err := loadZone(good.Timezone); err == nil {
		c.Zone = zone
	}
	c.Lang, c.Host, c.Heartbeat = good.Language, good.Host, good.Heartbeat
	c.Night.Enabled, c.Night.Start, c.Night.Deadline, c.Night.Verify = !good.Disabled, good.Start, good.Deadline, good.Verify
	if len(good.Notify) > 0 {
		c.Notify = good.Notify
	}
	c.Secrets = append(c.Secrets, good.Heartbeat)
	for _, channel := range good.Notify {
		c.Secrets = append(c.Secrets, channel.URL)
	}
}
