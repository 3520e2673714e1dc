#!/bin/sh
# Written by `ledger deploy install`, and put back by `ledger verify` if it is changed.
export LEDGER_HOME='/home/user/.nightledger'
export PATH='/home/user/bin:/usr/bin:/bin'
export HOME='/home/user'
program='/home/user/bin/ledger'
job="$LEDGER_HOME"/deploy/night
cd "$LEDGER_HOME" || cd /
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
if runnable "$program"; then
	"$program" "$@" </dev/null
	code=$? why="the program $program ended without a word"
else
	code=9 why="the program $program is missing"
	printf '%s\n' "$why"
fi
echo "$code" >"$job.code"
[ "$code" -gt 2 ] && printf '%s\n' "[$now] exit $code $why (reason=wrapper${LEDGER_NOW:+ clock=shifted})" >>"$LEDGER_HOME/boot.log"
exit "$code"
