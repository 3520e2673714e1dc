package proc

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

func TestABatchFilesArgumentsStayText(t *testing.T) {
	shim := filepath.Join(t.TempDir(), "my shim.cmd")
	if err := os.WriteFile(shim, []byte("@echo %*\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if _, err := Run(t.Context(), Spec{Argv: []string{shim, "-p", "a&ver"}, Stdout: &out}, patient); err != nil || strings.TrimSpace(out.String()) != `-p "a&ver"` {
		t.Errorf("got %q, %v", out.String(), err)
	}
	if _, err := Run(t.Context(), Spec{Argv: []string{shim, "%OS%"}}, patient); err == nil {
		t.Error("a variable was passed to cmd.exe")
	}
}
