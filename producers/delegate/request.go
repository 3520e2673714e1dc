package delegate

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/internal/kinds"
)

const (
	// maxPrompt bounds a prompt and its files together. Gemini CLI reads no more.
	maxPrompt = 8 << 20
	// Retries is how often a transient error is retried by default.
	Retries    = attempt.DefaultRetries
	maxRetries = 10
)

// Request is a delegation as it was typed. [Request.Read] completes it.
type Request struct {
	Origin events.Origin
	// Kind is derived from the prompt, and Agent from the kind, unless they are set.
	Kind  events.Kind
	Agent string
	Dir   string
	// Timeout is night.timeout if it is 0.
	Timeout time.Duration
	Retries int

	prompt string
	files  []attempt.File
	// room is how many more bytes may be attached.
	room int
}

// Read checks the request, and then reads its prompt and the files to attach.
func (r *Request) Read(settings *config.Config, prompt io.Reader, paths []string) (err error) {
	r.Origin, err = oneOf("--origin", r.Origin, events.OriginInteractive, events.OriginUnattended)
	if err != nil {
		return err
	}
	if r.Kind != "" {
		r.Kind, err = oneOf("--kind", events.Kind(strings.Replace(string(r.Kind), "ise", "ize", 1)), kinds.All...)
		if err != nil {
			return err
		}
	}
	if r.Agent != "" {
		agent, err := settings.Agent(r.Agent)
		r.Agent = agent.Name
		if err != nil {
			return fmt.Errorf("--agent: %w", err)
		}
	}
	if r.Retries < 0 || r.Retries > maxRetries {
		return text.F("--retries: write a number from 0 to %d", "--retries: 0 から %d の数を書いてください", maxRetries)
	}
	r.room, err = r.readPrompt(prompt)
	for _, path := range paths {
		if err == nil {
			r.room, err = r.attach(path, r.room)
		}
	}
	if r.Kind == "" && err == nil {
		r.Kind = kinds.Of(r.prompt)
	}
	return err
}

func oneOf[T ~string](flag string, typed T, choices ...T) (T, error) {
	word := T(strings.TrimSpace(text.Fold(string(typed))))
	if slices.Contains(choices, word) {
		return word, nil
	}
	var names []string
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	return "", text.F("%s: %q is not known%s", "%s: %q は使えません%s", flag, text.Head(string(typed), 40), text.Suggest(string(word), names))
}

// readPrompt returns how many bytes are left for files.
func (r *Request) readPrompt(from io.Reader) (room int, err error) {
	raw, err := io.ReadAll(io.LimitReader(from, maxPrompt+1))
	switch {
	case err != nil:
		return 0, text.F("read the prompt: %v; give it as an argument", "プロンプトを読めません: %v。引数で渡してください", err)
	case len(raw) > maxPrompt:
		return 0, text.F("the prompt is over the limit of 8 MiB; put the material in a file, and name that file in the prompt",
			"プロンプトが上限の 8 MiB を超えています。資料はファイルに書き、プロンプトでそのパスを示してください")
	}
	r.prompt = strings.TrimSpace(text.DecodeFile(raw))
	switch {
	case strings.TrimSpace(text.Plain(r.prompt)) == "":
		return 0, text.F("the prompt is empty; give it as an argument, or on standard input",
			"プロンプトが空です。引数か標準入力で渡してください")
	case strings.Contains(r.prompt, "\x00"):
		return 0, text.F("the prompt is not text; give the task in words", "プロンプトがテキストではありません。作業の内容を文章で渡してください")
	}
	return maxPrompt - len(raw), nil
}

// attach reads a file, which may be a pipe, or "-" for standard input.
func (r *Request) attach(path string, room int) (left int, err error) {
	file := os.Stdin
	if path != "-" {
		path, err = filepath.Abs(home.Tilde(path))
		if err == nil {
			file, err = os.Open(path)
		}
		if err != nil {
			return 0, text.F("--file: %v; name a text file that can be read", "--file: %v。読み取れるテキストファイルを指定してください", err)
		}
		defer file.Close()
	}
	raw, err := io.ReadAll(io.LimitReader(file, int64(room)+1))
	if err != nil {
		return 0, text.F("--file: %v; name a text file that can be read", "--file: %v。読み取れるテキストファイルを指定してください", err)
	} else if len(raw) > room {
		return 0, text.F("--file %s: with the prompt it is over the limit of 8 MiB; attach a part of it",
			"--file %s: プロンプトと合わせて上限の 8 MiB を超えています。一部だけを添付してください", path)
	}
	content := text.DecodeFile(raw)
	if strings.TrimSpace(content) == "" {
		return 0, text.F("--file %s: it is empty; attach a file with text, and give the prompt as an argument",
			"--file %s: 空です。内容のあるファイルを添付し、プロンプトは引数で渡してください", path)
	} else if strings.Contains(content, "\x00") {
		return 0, text.F("--file %s: it is not text; convert it, or name it in the prompt for a coding agent",
			"--file %s: テキストではありません。変換するか、コーディングエージェント向けのプロンプトでそのパスを示してください", path)
	}
	r.files = append(r.files, attempt.File{Path: path, Text: content})
	return room - len(raw), nil
}
