package wrapper

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
)

// maxCmdLineBytes is in bytes, a little under what cmd.exe reads as one line.
const maxCmdLineBytes = 8100

var (
	cmdJob      = regexp.MustCompile(`^[\w.-]+$`)
	cmdVariable = regexp.MustCompile(`^[\w().-]+$`)
)

// cmdHead finds the home from the script's own path, which no code page can garble.
// Delayed expansion is off while values are set, so that ! is an ordinary character.
const cmdHead = `@echo off
rem Written by "ledger deploy install", and put back by "ledger verify" if it is changed.
setlocal EnableExtensions DisableDelayedExpansion
set "ERRORLEVEL="
set "WRAPPER_TIME=%DATE% %TIME%"
set "WRAPPER_FILES=%~dp0{job}"
for %%g in ("%~dp0..") do set "WRAPPER_HOME=%%~fg"
`

// cmdEncodings sets values that are not ASCII. cmd.exe decodes each line when it reaches it, by
// the console's code page, so the script switches that to UTF-8. If the switch fails, as it does
// without a console, é reads as two characters, and the script uses the values in code page 932.
const cmdEncodings = `"%SystemRoot%\System32\chcp.com" 65001 <nul >nul 2>&1
set "WRAPPER_PROBE=é."
if not "%WRAPPER_PROBE:~1,1%"=="." goto cp932
{utf8}:ready
`

// cmdFallback comes last, so a cmd.exe that reads UTF-8 never reaches it.
const cmdFallback = `:cp932
{cp932}goto ready
`

// cmdBody reads values only as !NAME!, which cmd.exe does not parse again.
//
// Everything from the program's start is one block, which cmd.exe reads whole. Otherwise cmd.exe
// would continue at its old offset in a script that an install has replaced.
//
// A command whose redirection fails is not run, and cmd.exe shares a log with no second
// writer. So the program is tried with the log, with a spare one, and with none.
const cmdBody = `setlocal EnableDelayedExpansion
set "LEDGER_HOME=!WRAPPER_HOME!"
cd /d "!LEDGER_HOME!"
if not "!LEDGER_NOW!"=="" (>"!WRAPPER_FILES!.fired" echo !LEDGER_NOW!) else (>"!WRAPPER_FILES!.fired" echo.)
if exist "!WRAPPER_FILES!.code" del /q "!WRAPPER_FILES!.code"
set "WRAPPER_CODE="
(
{attempts}  >"!WRAPPER_FILES!.code" echo !WRAPPER_CODE!
{trace}  exit /b !WRAPPER_CODE!
)
`

const cmdRotate = `for %%g in ("%WRAPPER_FILES%{log}.log") do if exist "%%~g" if %%~zg gtr 1048576 move /y "%%~g" "%WRAPPER_FILES%{log}.old.log" >nul 2>&1
`

// cmdAttempt treats an empty program, which a broken upgrade can leave, as missing.
const cmdAttempt = `  if not defined WRAPPER_CODE (
    (
      set "WRAPPER_CODE={missing}"
      echo == !WRAPPER_TIME! %*
      set "WRAPPER_PROGRAM=!WRAPPER_BINARY!"
      set "WRAPPER_FOUND="
      if exist "!WRAPPER_BINARY!" for %%g in ("!WRAPPER_BINARY!") do if %%~zg gtr 0 set "WRAPPER_FOUND=1"
{renew}      if defined WRAPPER_FOUND (
        set "WRAPPER_FAULT=ended without a word"
        "!WRAPPER_PROGRAM!" %* <nul
        set "WRAPPER_CODE=!ERRORLEVEL!"
      ) else (
        set "WRAPPER_FAULT=is missing"
        echo the program !WRAPPER_PROGRAM! is missing
      )
    ) >>{output} 2>&1
  )
`

const cmdRenew = `      if defined WRAPPER_FOUND "!WRAPPER_BINARY!" ` + Renew + ` <nul
      if exist "!WRAPPER_COPY!" for %%g in ("!WRAPPER_COPY!") do if %%~zg gtr 0 (
        set "WRAPPER_PROGRAM=!WRAPPER_COPY!"
        set "WRAPPER_FOUND=1"
      )
`

// cmdTrace gets the time from PowerShell, since cmd.exe has only the local format. cmd.exe reads
// a crash's exit code as negative.
const cmdTrace = `  if !WRAPPER_CODE! neq 0 if !WRAPPER_CODE! neq 1 if !WRAPPER_CODE! neq 2 (
    set "WRAPPER_TAGS=(reason=wrapper)"
    if not "!LEDGER_NOW!"=="" (
      set "WRAPPER_TIME=!LEDGER_NOW!"
      set "WRAPPER_TAGS=(reason=wrapper clock=shifted)"
    ) else (
      for /f %%s in ('%SystemRoot%\System32\WindowsPowerShell\v1.0\powershell.exe -NoProfile -NonInteractive -Command Get-Date -Format o ^<nul') do (
        set "WRAPPER_LINE=%%s"
        if "!WRAPPER_LINE:~4,1!!WRAPPER_LINE:~10,1!"=="-T" set "WRAPPER_TIME=%%s"
      )
    )
    >>"!LEDGER_HOME!\boot.log" echo [!WRAPPER_TIME!] exit !WRAPPER_CODE! the program !WRAPPER_PROGRAM! !WRAPPER_FAULT! !WRAPPER_TAGS!
  )
`

// Cmd returns a job's wrapper for cmd.exe. While JOB.log is locked, output goes to
// JOB.spare.log. A wrapper with values outside ASCII is in two encodings at once, so it is
// to be stored as it is, and shown with [strings.ToValidUTF8].
func Cmd(s Spec) ([]byte, error) {
	if !cmdJob.MatchString(s.Job) {
		return nil, fmt.Errorf("%q cannot name a job; use only ASCII letters, digits, - and _", s.Job)
	}
	values, fallback, err := cmdValues(s)
	if err != nil {
		return nil, err
	}
	renew, trace, attempts, rotate := "", "", "", ""
	if s.Copy != "" {
		renew = cmdRenew
	}
	if s.Traced {
		trace = cmdTrace
	}
	for _, log := range []string{"", ".spare"} {
		rotate += fill(cmdRotate, "{log}", log)
	}
	for _, output := range []string{`"!WRAPPER_FILES!.log"`, `"!WRAPPER_FILES!.spare.log"`, "nul"} {
		attempts += fill(cmdAttempt, "{missing}", strconv.Itoa(codeMissing), "{renew}", renew, "{output}", output)
	}
	script := fill(cmdHead, "{job}", s.Job) + rotate + values + fill(cmdBody, "{attempts}", attempts, "{trace}", trace) + fallback
	return []byte(strings.ReplaceAll(script, "\n", "\r\n")), nil
}

func fill(template string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(template)
}

// cmdValues returns the lines that set the paths and the environment, and any that they
// need at the end of the script.
func cmdValues(s Spec) (values, fallback string, err error) {
	var ascii, wide string
	for _, pair := range append([]string{"WRAPPER_BINARY=" + s.Binary, "WRAPPER_COPY=" + s.Copy}, s.Env...) {
		line, err := cmdSet(pair, s.Home)
		switch {
		case err != nil:
			return "", "", err
		case utf8.RuneCountInString(line) == len(line):
			ascii += line
		default:
			wide += line
		}
	}
	if wide == "" {
		return ascii, "", nil
	}
	cp932, err := encoding.ReplaceUnsupported(japanese.ShiftJIS.NewEncoder()).String(wide)
	// The encoder's substitute is Ctrl-Z, at which cmd.exe ends a line.
	return ascii + fill(cmdEncodings, "{utf8}", wide), fill(cmdFallback, "{cp932}", strings.ReplaceAll(cp932, "\x1a", "?")), err
}

// cmdSet returns the line that sets a variable. Between quotes only % is special, but a quote in
// the value suspends them until the next. A path in the home is written relative to it.
func cmdSet(pair, home string) (string, error) {
	name, value, _ := strings.Cut(pair, "=")
	if !cmdVariable.MatchString(name) {
		return "", fmt.Errorf("a .cmd file cannot set a variable named %q", name)
	}
	var line strings.Builder
	line.WriteString(`set "` + name + "=")
	if rest, within := strings.CutPrefix(value, home+`\`); within && home != "" {
		line.WriteString(`%WRAPPER_HOME%\`)
		value = rest
	}
	quoted := true
	for _, r := range value {
		switch {
		case r < ' ' && r != '\t':
			return "", fmt.Errorf("%s holds a line break or a control character, which a .cmd file cannot; take it out, and install again", name)
		case r == '"':
			quoted = !quoted
		case r == '%':
			line.WriteByte('%')
		case !quoted && strings.ContainsRune("^&|<>()", r):
			line.WriteByte('^')
		}
		line.WriteRune(r)
	}
	if line.Len() > maxCmdLineBytes {
		return "", fmt.Errorf("%s is %d bytes long, and cmd.exe reads about 8,000; shorten it, and install again", name, len(value))
	}
	return line.String() + "\"\n", nil
}
