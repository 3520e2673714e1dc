// Package spool carries progress messages out of a sandbox. The child appends them to
// a file in its working folder, one to a line, and the parent process records them.
package spool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
)

const (
	pathVariable = "LEDGER_SPOOL"
	// onlyVariable is set for a child on another system. It may well be able to write
	// the home, but its locks and appends are not atomic with ours.
	onlyVariable = "LEDGER_SPOOL_ONLY"
	// An attempt's messages are read up to maxBytes and maxMessages, so that a child that
	// writes without end cannot delay the parent's timeout.
	maxBytes    = 4 << 20
	maxMessages = 2000
)

// Environ returns the variables that give a child the path of its spool.
func Environ(path string, foreign bool) []string {
	if foreign {
		return []string{pathVariable + "=" + path, onlyVariable + "=1"}
	}
	return []string{pathVariable + "=" + path}
}

// Needed returns this process's spool if it has one and cannot use the log in dir.
func Needed(dir home.Dir) (path string) {
	path = os.Getenv(pathVariable)
	if path == "" || os.Getenv(onlyVariable) != "" {
		return path
	}
	// The home may be read-only, or hidden behind an empty folder.
	probe, err := os.CreateTemp(filepath.Join(string(dir), "journal"), ".probe")
	if err != nil {
		return path
	}
	_ = probe.Close()
	_ = os.Remove(probe.Name())
	return ""
}

// ProposalsOf returns the spool beside another, which carries proposals as JSON.
func ProposalsOf(path string) string { return path + "-proposals" }

// Proposals returns this process's spool for proposals, or "" if it has none.
func Proposals() string {
	if path := os.Getenv(pathVariable); path != "" {
		return ProposalsOf(path)
	}
	return ""
}

// Append adds a message.
func Append(path, message string) error {
	line, err := json.Marshal(message)
	if err != nil {
		return err
	}
	_ = os.Mkdir(filepath.Dir(path), 0o700) // The agent may have deleted it.
	// A link could lead to a user's file, and a pipe would block.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a link, a folder or a pipe; remove it", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// Reader reads a spool as it grows.
type Reader struct {
	Path string
	// consumed is the part of the file that was read. A file that does not start with it is a new one.
	consumed        []byte
	bytes, messages int
}

// Next returns the messages that have come since the last call. A line is a JSON string
// or plain text. An unfinished line is left for later, unless this is the last call.
func (r *Reader) Next(last bool) (messages []string) {
	// A link could lead to a file that the child may not read, and a pipe would block.
	info, err := os.Lstat(r.Path)
	if err != nil || !info.Mode().IsRegular() || r.bytes >= maxBytes || r.messages >= maxMessages {
		return nil
	}
	file, err := os.Open(r.Path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data := make([]byte, min(info.Size(), maxBytes))
	n, _ := file.ReadAt(data, 0)
	data = data[:n]
	// A line that the size limit cuts is dropped, because half of a secret would not be masked.
	if !last || info.Size() > maxBytes {
		data = data[:bytes.LastIndexByte(data, '\n')+1]
	}
	fresh := bytes.TrimPrefix(data, r.consumed)
	r.consumed = data
	r.bytes = r.bytes + len(fresh)
	for line := range strings.Lines(text.DecodeFile(fresh)) {
		message := strings.TrimSpace(line)
		if strings.HasPrefix(message, `"`) {
			_ = json.Unmarshal([]byte(message), &message)
		}
		if message != "" && r.messages < maxMessages {
			messages = append(messages, message)
			r.messages = r.messages + 1
		}
	}
	return messages
}
