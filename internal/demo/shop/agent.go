package shop

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"nightledger.example/ledger/internal/text"
)

// result is what an agent writes to $LEDGER_RESULT.
type result struct {
	Completed bool   `json:"completed"`
	Summary   string `json:"summary,omitempty"`
	Question  string `json:"question,omitempty"`
}

func done(summary string) result { return result{Completed: true, Summary: summary} }

// agent is one run of the scripted agent. Like a real one, it knows only its prompt and its folder.
type agent struct {
	text.Lang
	prompt, dir string
	out         io.Writer
	err         error
}

// Work does the task of a prompt in a folder, tells out what it edits, and returns the result as
// JSON. For a task that is not one of [Tasks], it changes nothing and claims success.
func Work(prompt, dir string, out io.Writer) ([]byte, error) {
	for _, lang := range []text.Lang{text.English, text.Japanese} {
		a := &agent{Lang: lang, prompt: prompt, dir: dir, out: out}
		for _, task := range Tasks(lang) {
			if a.told("# Task\n\n" + task.Title + "\n") {
				encoded, err := json.Marshal(task.script(a))
				return encoded, errors.Join(a.err, err)
			}
		}
	}
	return json.Marshal(done(""))
}

func (a *agent) told(words string) bool { return strings.Contains(a.prompt, words) }

func (a *agent) write(name, content string) {
	_, _ = fmt.Fprintln(a.out, a.F("Editing %s", "%s を編集します", name))
	a.err = errors.Join(a.err, os.WriteFile(filepath.Join(a.dir, name), []byte(content), 0o600))
}

func (a *agent) replace(name, old, with string) {
	content, err := os.ReadFile(filepath.Join(a.dir, name))
	if err == nil && !strings.Contains(string(content), old) {
		err = errors.New(a.F("%s has changed, and the demo's agent only follows a script; run `ledger demo --keep` for a new shop",
			"%s が変更されていますが、デモのエージェントは台本どおりにしか動けません。`ledger demo --keep` で作り直してください", name))
	}
	if err != nil {
		a.err = errors.Join(a.err, err)
		return
	}
	a.write(name, strings.Replace(string(content), old, with, 1))
}
