package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/sys/regularfile"
	"nightledger.example/ledger/internal/text"
)

// Load reads a home's settings. The Config is never nil. With an [*Error] it has the last
// good channels, heartbeat, zone, host and times, or else whatever could be read, so that
// the error can still be reported.
func Load(dir home.Dir) (*Config, error) {
	source, unreadable := readSource(dir)
	c, err := parse(dir, source, unreadable...)
	if err == nil {
		err = c.checkLost(dir)
	}
	if err != nil {
		c.useLastGood(dir)
	} else {
		c.restoreIncompleteChannels(dir)
		c.keepChannels(dir)
		c.saveLastGood(dir)
	}
	c.complete(dir)
	return c, err
}

// readSource reads the two files. One that is missing counts as empty.
func readSource(dir home.Dir) (source Source, unreadable []error) {
	readFile := func(path string) string {
		content, err := text.ReadFile(path, maxFile)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			unreadable = append(unreadable, text.F("%v; make it a readable text file of settings", "%v。読み取れるテキストの設定ファイルにしてください", err))
		}
		return content
	}
	source.TOML = readFile(dir.Settings())
	source.Secrets = readFile(dir.Secrets())
	return source, unreadable
}

// Reload returns the settings that another process loaded.
func Reload(dir home.Dir, source Source) (*Config, error) {
	c, err := parse(dir, source)
	c.restoreIncompleteChannels(dir)
	c.keepChannels(dir)
	c.complete(dir)
	return c, err
}

// complete fills in what comes from the machine.
func (c *Config) complete(dir home.Dir) {
	c.Lang = language(c.Lang)
	if c.Host == "" {
		c.Host = pinnedHost(dir)
	}
}

// pinnedHost returns the machine's name at first use. A laptop's name changes with the network,
// and a new name would start a new history.
func pinnedHost(dir home.Dir) string {
	pinned, _ := regularfile.ReadStart(dir.State("host"), 1<<10)
	firstLine, _, _ := strings.Cut(strings.TrimSpace(string(pinned)), "\n")
	if host := strings.TrimSpace(firstLine); events.ValidName(host) {
		return host
	}
	name, _ := os.Hostname()
	name, _, _ = strings.Cut(name, ".")
	host := ""
	for _, r := range name {
		if events.ValidName(host + string(r)) {
			host += string(r)
		}
	}
	host = cmp.Or(host, "host")
	_ = atomicfile.Write(dir.State("host"), []byte(host+"\n")) // A read-only home still runs.
	return host
}
