package config

import (
	"os"
	"regexp"
)

// systemLocale is for cron and systemd, which may set no LANG.
func systemLocale() string {
	for _, path := range []string{"/etc/locale.conf", "/etc/default/locale"} {
		data, _ := os.ReadFile(path)
		if match := regexp.MustCompile(`(?m)^LANG="?([\w.-]+)`).FindSubmatch(data); match != nil {
			return string(match[1])
		}
	}
	return ""
}
