package guard

import (
	"encoding/json"
	"reflect"
	"slices"

	"nightledger.example/ledger/internal/jsonedit"
)

// Outcome is what became of a settings file.
type Outcome struct {
	Changed bool
	// Disabled is set if the file turns all hooks off.
	Disabled bool
}

// Install adds the hook to a settings file, or updates it. It creates the file if needed.
// An error that wraps [ErrSettings] means that the file is invalid.
func (h Hook) Install(path string) (Outcome, error) { return editSettings(path, h.add) }

// Uninstall removes this home's hook, and the lists and objects that this leaves empty.
func (h Hook) Uninstall(path string) (Outcome, error) {
	return editSettings(path, func(d *jsonedit.Document) { h.removeHandlers(d, 0) })
}

// handlerPaths returns the nodes that lead to each of this home's handlers: the root,
// "hooks", "PreToolUse", the group, its "hooks", and the handler.
func (h Hook) handlerPaths(d *jsonedit.Document) (all [][]*jsonedit.Node) {
	hooks := d.Root.Member("hooks")
	groups := hooks.Member("PreToolUse")
	for _, group := range groups.Elements() {
		handlers := group.Member("hooks")
		for _, handler := range handlers.Elements() {
			if h.owns([]byte(d.Source(handler))) {
				all = append(all, []*jsonedit.Node{d.Root, hooks, groups, group, handlers, handler})
			}
		}
	}
	return all
}

// removeHandlers removes this home's handlers, except for the first keep of them.
func (h Hook) removeHandlers(d *jsonedit.Document, keep int) {
	for paths := h.handlerPaths(d); len(paths) > keep && d.Err() == nil; paths = h.handlerPaths(d) {
		path := paths[keep]
		last := len(path) - 1
		if len(path[last-1].Items) == 1 {
			last -= 2 // the whole group
			for last > 1 && len(path[last-1].Items) == 1 {
				last--
			}
		}
		if parent := path[last-1]; parent == d.Root && len(parent.Items) == 1 {
			d.Replace(parent, jsonedit.Verbatim("{}"))
		} else {
			d.Remove(parent, slices.Index(parent.Items, path[last]))
		}
	}
}

func (h Hook) add(d *jsonedit.Document) {
	want := h.group()
	h.removeHandlers(d, 1)
	if paths := h.handlerPaths(d); len(paths) == 1 {
		groupNode, handlers, handlerNode := paths[0][3], paths[0][4], paths[0][5]
		// A value of the wrong type stays zero, and so differs from what is wanted.
		var have group
		var entry handler
		_ = json.Unmarshal([]byte(d.Source(groupNode)), &have)
		_ = json.Unmarshal([]byte(d.Source(handlerNode)), &entry)
		switch {
		case have.Matcher == want.Matcher && reflect.DeepEqual(entry, want.Handlers[0]):
			return
		case have.Matcher == want.Matcher:
			d.Replace(handlerNode, d.Marshal(want.Handlers[0]))
			return
		case len(handlers.Items) == 1:
			d.Replace(groupNode, d.Marshal(want))
			return
		}
		// Other handlers share the old matcher, so the hook moves to a group of its own.
		h.removeHandlers(d, 0)
	}
	hooks := d.Root.Member("hooks")
	ownLine := !d.Minified()
	switch groups := hooks.Member("PreToolUse"); {
	case hooks == nil:
		d.Append(d.Root, d.StyleOf(d.Root).Member("hooks", d.Marshal(map[string][]group{"PreToolUse": {want}})), ownLine)
	case groups == nil:
		d.Append(hooks, d.StyleOf(hooks).Member("PreToolUse", d.Marshal([]group{want})), ownLine)
	default:
		d.Append(groups, d.Marshal(want), ownLine)
	}
}
