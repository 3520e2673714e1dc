package config

import (
	"context"
	"os/exec"
	"time"
)

// systemLocale is for launchd, which sets no LANG.
func systemLocale() string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, "/usr/bin/defaults", "read", "-g", "AppleLocale").Output()
	return string(out)
}
