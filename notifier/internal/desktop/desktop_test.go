package desktop

import (
	"encoding/xml"
	"errors"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/notifier/internal/program"
)

var awkward = Note{Title: "-e 夜間", Body: "🚨 \" & quit --\n'; $(exit) <b>太字</b></text> %OS%", Urgent: true}

func TestATestHasNoDesktop(t *testing.T) {
	// Show is not called unless Find has refused, so that a failure here shows nothing either.
	if !errors.Is(Find(t.Context()), errNoDesktop) || !errors.Is(Show(t.Context(), awkward, program.Runner{}, nil), errNoDesktop) {
		t.Error("a test could reach the desktop")
	}
}

func TestANoteIsNeverPartOfAScript(t *testing.T) {
	blank := osascript(Note{}, nil).Argv
	if got := osascript(awkward, nil).Argv; !slices.Equal(got, append(blank[:slices.Index(blank, "--")+1], awkward.Title, awkward.Body)) {
		t.Errorf("osascript: %q", got)
	}
	spec := toast("powershell.exe", awkward, nil)
	var content toastContent
	err := xml.Unmarshal([]byte(strings.TrimPrefix(spec.Env[0], "LEDGER_TOAST=")), &content)
	if err != nil || !slices.Equal(content.Binding.Texts, []string{awkward.Title, awkward.Body}) ||
		!slices.Equal(spec.Argv, toast("powershell.exe", Note{}, nil).Argv) || strings.ContainsAny(toastScript, "\"\n") {
		t.Errorf("toast: %v, %q", err, spec.Env)
	}
}
