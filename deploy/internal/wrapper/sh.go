package wrapper

import (
	"fmt"
	"path"
	"strings"
)

// Quote quotes s as one word for sh.
func Quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// Sh returns the wrapper for Linux and macOS. It must work with a full disk and an empty PATH,
// so it ignores the failure of every step but the program.
func Sh(spec Spec) []byte {
	var s strings.Builder
	s.WriteString("#!/bin/sh\n# Written by `ledger deploy install`, and put back by `ledger verify` if it is changed.\n")
	for _, pair := range append([]string{"LEDGER_HOME=" + spec.Home}, spec.Env...) {
		name, value, _ := strings.Cut(pair, "=")
		fmt.Fprintf(&s, "export %s=%s\n", name, Quote(value))
	}
	fmt.Fprintf(&s, "program=%s\njob=\"$LEDGER_HOME\"/%s\n", Quote(spec.Binary), path.Join("deploy", spec.Job))
	s.WriteString(`cd "$LEDGER_HOME" || cd /
umask_was=$(umask)
umask 077
printf '%s\n' "$LEDGER_NOW" >"$job.fired"
rm -f "$job.code"
[ -f "$job.log" ] && [ $(wc -c <"$job.log") -gt 1048576 ] && mv -f "$job.log" "$job.old.log"
true >>"$job.log" && exec >>"$job.log" 2>&1
umask "$umask_was"
now=${LEDGER_NOW:-$(date -u +%Y-%m-%dT%H:%M:%SZ)}
echo "== $now $*"
runnable() { [ -f "$1" ] && [ -s "$1" ] && [ -x "$1" ]; }
`)
	if spec.Copy != "" {
		fmt.Fprintf(&s, "copy=%s\nrunnable \"$program\" && \"$program\" %s </dev/null\nrunnable \"$copy\" && program=$copy\n", Quote(spec.Copy), Renew)
	}
	fmt.Fprintf(&s, `if runnable "$program"; then
	"$program" "$@" </dev/null
	code=$? why="the program $program ended without a word"
else
	code=%d why="the program $program is missing"
	printf '%%s\n' "$why"
fi
echo "$code" >"$job.code"
`, codeMissing)
	if spec.Traced {
		s.WriteString(`[ "$code" -gt 2 ] && printf '%s\n' "[$now] exit $code $why (reason=wrapper${LEDGER_NOW:+ clock=shifted})" >>"$LEDGER_HOME/boot.log"` + "\n")
	}
	s.WriteString("exit \"$code\"\n")
	return []byte(s.String())
}
