//go:build !windows

package deploy

import "os"

// schedulerEnviron returns cron's environment, the smallest of the three Unix schedulers'. TZ
// stands in for the system's zone.
func schedulerEnviron() []string {
	env := []string{"PATH=/usr/bin:/bin", "SHELL=/bin/sh"}
	for _, name := range []string{"HOME", "LOGNAME", "TZ"} {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}
