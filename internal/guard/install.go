package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"github.com/tailscale/hujson"

	"nightledger.example/ledger/internal/sys/atomicfile"
)

// Outcome is what became of a settings file.
type Outcome struct {
	Changed bool
	// Disabled is set if the file turns all hooks off.
	Disabled bool
}

// Install adds the hook to a settings file, or brings it up to date. It makes the file
// if needed. An error that wraps [ErrSettings] is the file's fault.
func (h Hook) Install(path string) (Outcome, error) { return edit(path, h.add) }

// Uninstall removes this home's hook, and what is left empty by that.
func (h Hook) Uninstall(path string) (Outcome, error) {
	return edit(path, func(s *settings) error { return h.drop(s, 0) })
}

// places returns the way down to each of this home's handlers: the file's object,
// "hooks", "PreToolUse", the group, its "hooks", and the handler.
func (h Hook) places(s *settings) (all [][]*hujson.Value) {
	hooks := member(&s.root, "hooks")
	groups := member(hooks, "PreToolUse")
	for _, group := range elements(groups) {
		handlers := member(group, "hooks")
		for _, handler := range elements(handlers) {
			if h.owns(s.source(handler)) {
				all = append(all, []*hujson.Value{&s.root, hooks, groups, group, handlers, handler})
			}
		}
	}
	return all
}

// drop removes all but the first few of this home's handlers.
func (h Hook) drop(s *settings, keep int) error {
	for places := h.places(s); len(places) > keep; places = h.places(s) {
		way := places[keep]
		last := len(way) - 1
		if len(elements(way[last-1])) == 1 {
			last -= 2 // the whole group
			for last > 1 && len(spans(way[last-1])) == 1 {
				last--
			}
		}
		if err := s.remove(way[last-1], way[last]); err != nil {
			return err
		}
	}
	return nil
}

func (h Hook) add(s *settings) error {
	want := h.group()
	if err := h.drop(s, 1); err != nil {
		return err
	}
	if places := h.places(s); len(places) == 1 {
		var have group
		whole, handlers, own := places[0][3], places[0][4], places[0][5]
		var entry handler
		_, _ = json.Unmarshal(s.source(whole), &have), json.Unmarshal(s.source(own), &entry)
		switch {
		case have.Matcher == want.Matcher && reflect.DeepEqual(entry, want.Handlers[0]):
			return nil
		case have.Matcher == want.Matcher:
			return s.replace(own, want.Handlers[0])
		case len(elements(handlers)) == 1:
			return s.replace(whole, want)
		}
		// The matcher is other handlers' too, so the hook moves out.
		if err := h.drop(s, 0); err != nil {
			return err
		}
	}
	hooks := member(&s.root, "hooks")
	if hooks == nil {
		return s.append(&s.root, "hooks", map[string][]group{"PreToolUse": {want}})
	}
	if groups := member(hooks, "PreToolUse"); groups != nil {
		return s.append(groups, "", want)
	}
	return s.append(hooks, "PreToolUse", []group{want})
}

func edit(path string, change func(*settings) error) (Outcome, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Outcome{}, err
	}
	path = resolve(path)
	raw, mode := []byte(nil), fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode(); !mode.IsRegular() || info.Size() > maxCall {
			return Outcome{}, invalid("it is not a file, or is too big")
		}
		if raw, err = os.ReadFile(path); err != nil {
			return Outcome{}, err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return Outcome{}, err
	}
	raw, marked := bytes.CutPrefix(raw, []byte(byteOrderMark))
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = []byte("{}\n")
	}
	var s settings
	if err := s.read(raw); err != nil {
		return Outcome{}, err
	}
	if err := change(&s); err != nil {
		return Outcome{}, err
	}
	off := member(&s.root, "disableAllHooks")
	outcome := Outcome{Changed: !bytes.Equal(raw, s.text), Disabled: off != nil && string(s.source(off)) == "true"}
	if !outcome.Changed {
		return outcome, nil
	}
	if marked {
		s.text = append([]byte(byteOrderMark), s.text...)
	}
	return outcome, save(path, s.text, mode)
}

// save differs from atomicfile.Write in that the file has its mode before it has its name.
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
