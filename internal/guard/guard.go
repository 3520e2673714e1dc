// Package guard keeps a coding agent from changing one file by accident. It is both
// sides of a Claude Code PreToolUse hook: [Writes] checks a tool call, and [Hook] puts
// the hook into a settings file.
//
// It reads a command and never runs it, so it does not see what a script, a build or a
// merge will do. It is no defence against a deliberate bypass.
package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/home"
)

// maxCall is far more than a model can put into one call.
const maxCall = 16 << 20

const byteOrderMark = "\uFEFF"

// call is the hook's input. Each tool has arguments of its own.
type call struct {
	Dir       string                     `json:"cwd"`
	Tool      string                     `json:"tool_name"`
	Arguments map[string]json.RawMessage `json:"tool_input"`
}

// Writes reads a tool call, and reports whether it would write, replace, move or delete
// file, which is an absolute path. After an error the call must be refused too.
func Writes(input io.Reader, file string) (writes bool, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the check failed: %v", p)
		}
	}()
	c, err := readCall(input)
	if err != nil {
		return false, err
	}
	t := newTarget(file)
	switch c.Tool {
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		paths := append(c.texts("file_path"), c.texts("notebook_path")...)
		if len(paths) == 0 {
			return false, fmt.Errorf("the %s call names no file", c.Tool)
		}
		return slices.ContainsFunc(paths, func(path string) bool { return t.is(c.locate(path)) }), nil
	case "Bash", "PowerShell":
		if len(c.texts("command")) == 0 {
			return false, fmt.Errorf("the %s call has no command", c.Tool)
		}
	}
	// An MCP tool is mcp__SERVER__TOOL, and the server's name says nothing of the call.
	parts := strings.Split(strings.ToLower(c.Tool), "__")
	name := parts[len(parts)-1]
	return c.commandWrites(t, name) || c.argumentWrites(t, name), nil
}

func readCall(input io.Reader) (c call, err error) {
	raw, err := io.ReadAll(io.LimitReader(input, maxCall+1))
	if err != nil {
		return c, err
	}
	if len(raw) > maxCall {
		return c, fmt.Errorf("the input is over %d MiB", maxCall>>20)
	}
	if err := json.Unmarshal(bytes.TrimPrefix(raw, []byte(byteOrderMark)), &c); err != nil {
		return c, fmt.Errorf("the input is not a tool call in JSON: %w", err)
	}
	if c.Tool == "" {
		return c, errors.New("the input has no tool_name")
	}
	c.Dir = native(c.Dir)
	if !filepath.IsAbs(c.Dir) {
		here, err := os.Getwd()
		c.Dir = locate(here, c.Dir)
		return c, err
	}
	return c, nil
}

// texts returns an argument that is a string or a list of strings.
func (c call) texts(name string) (all []string) {
	var one *string
	if json.Unmarshal(c.Arguments[name], &one) == nil && one != nil {
		return []string{*one}
	}
	_ = json.Unmarshal(c.Arguments[name], &all)
	return all
}

func (c call) locate(path string) string { return locate(c.Dir, home.Tilde(strings.TrimSpace(path))) }

// commandWrites checks a tool whose name says that it runs commands.
func (c call) commandWrites(t *target, name string) bool {
	if !containsAny(name, "bash", "shell", "monitor", "command", "exec", "run", "terminal", "process") {
		return false
	}
	s := newShell(t, c.Dir)
	switch command := c.texts("command"); {
	case len(command) != 1:
		s.run(command, nil)
	case strings.Contains(name, "powershell"):
		s.powerShell(command[0])
	default:
		s.script(command[0])
	}
	return *s.written
}

// argumentWrites checks any other tool by its name, and by the names of its arguments.
func (c call) argumentWrites(t *target, name string) bool {
	removes, copies := containsAny(name, "move", "rename", "delete", "unlink", "trash"), strings.Contains(name, "copy")
	if !removes && !copies && !containsAny(name, "write", "edit", "create", "update", "replace", "patch", "append", "insert", "save", "modify", "truncate") {
		return false
	}
	for key := range c.Arguments {
		lower := strings.ToLower(key)
		source := containsAny(lower, "source", "src") || lower == "from"
		destination := containsAny(lower, "dest", "dst", "target") || lower == "to"
		if source && copies || !source && !destination && !containsAny(lower, "path", "file") {
			continue
		}
		for _, path := range c.texts(key) {
			path = c.locate(path)
			if t.is(path) || removes && !destination && t.removedBy(path) {
				return true
			}
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
