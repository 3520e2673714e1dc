package deploy

import (
	"os"

	"golang.org/x/sys/windows"
)

// schedulerEnviron is the user's stored environment, without what a shell has added.
func schedulerEnviron() []string {
	var token windows.Token
	if err := windows.OpenProcessToken(windows.CurrentProcess(), windows.TOKEN_QUERY|windows.TOKEN_DUPLICATE|windows.TOKEN_IMPERSONATE, &token); err == nil {
		defer token.Close()
		if env, err := token.Environ(false); err == nil {
			return env
		}
	}
	return os.Environ()
}
