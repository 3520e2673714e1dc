package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"nightledger.example/ledger/internal/jsonedit"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/text"
)

// ErrSettings is the error of a file that Claude Code would not read either.
var ErrSettings = error(text.F("not valid settings", "設定ファイルとして正しくありません"))

func invalid(why error) error { return text.F("%v: %v", "%v: %v", ErrSettings, why) }

// openSettings accepts only plain JSON in UTF-8. Claude Code ignores a file with comments
// or trailing commas, so a hook in it would never run.
func openSettings(raw []byte) (*jsonedit.Document, error) {
	err := json.Unmarshal(raw, new(json.RawMessage))
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, invalid(text.F("line %d: %v", "%d行目が JSON として読めません（%v）", 1+bytes.Count(raw[:max(0, bad.Offset-1)], []byte("\n")), bad))
	}
	// The size limit and encoding/json have already bounded the text.
	d, err := jsonedit.Open(raw, nil, jsonedit.Limits{Depth: maxCall, Values: maxCall})
	if err != nil {
		return nil, invalid(err)
	}
	hooks := d.Root.Member("hooks")
	switch groups := hooks.Member("PreToolUse"); {
	case d.Root.Kind != jsonedit.Object:
		return nil, invalid(text.F("it is not a JSON object", "JSON のオブジェクトではありません"))
	case hooks != nil && hooks.Kind != jsonedit.Object:
		return nil, invalid(text.F(`"hooks" is not an object`, `"hooks" がオブジェクトではありません`))
	case groups != nil && groups.Kind != jsonedit.List:
		return nil, invalid(text.F(`"PreToolUse" is not a list`, `"PreToolUse" がリストではありません`))
	}
	return d, nil
}

// editSettings applies a change to a settings file, and saves the file if its text changed.
func editSettings(path string, change func(*jsonedit.Document)) (Outcome, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Outcome{}, err
	}
	path = resolve(path)
	var raw []byte
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode()
		if !mode.IsRegular() || info.Size() > maxCall {
			return Outcome{}, invalid(text.F("it is not a file, or is too big", "ファイルではないか、大きすぎます"))
		}
		raw, err = os.ReadFile(path)
		if err != nil {
			return Outcome{}, err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return Outcome{}, err
	}
	raw, marked := bytes.CutPrefix(raw, []byte(byteOrderMark))
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = []byte("{}\n")
	}
	d, err := openSettings(raw)
	if err != nil {
		return Outcome{}, err
	}
	change(d)
	edited, err := d.Bytes()
	if err != nil {
		return Outcome{}, err
	}
	off := d.Root.Member("disableAllHooks")
	outcome := Outcome{Changed: !bytes.Equal(raw, edited), Disabled: off != nil && d.Source(off) == "true"}
	if !outcome.Changed {
		return outcome, nil
	}
	if marked {
		edited = append([]byte(byteOrderMark), edited...)
	}
	return outcome, save(path, edited, mode)
}

// save replaces a file atomically. Unlike atomicfile.Write, it sets the mode before the rename.
func save(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Sync(), temp.Close(), os.Chmod(temp.Name(), mode)); err != nil {
		return err
	}
	return atomicfile.Rename(temp.Name(), path)
}
