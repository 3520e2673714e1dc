package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"

	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/transcript"
)

// acpToolCall is a tool call, or a change to one.
type acpToolCall struct {
	ID        string `json:"toolCallId"`
	Title     string
	Kind      acp.ToolKind
	Status    acp.ToolCallStatus
	Locations []struct{ Path string }
	// Content has a path for each diff.
	Content  []struct{ Path string }
	RawInput *acpInput
}

// acpInput is a tool's arguments. Their names are each agent's own.
type acpInput struct {
	command string
	paths   []string
}

// pathArgument matches the names of the arguments that hold a path.
var pathArgument = text.Pattern(`(?i)(?:path|file|filename|dir|directory|folder|root)s?$|^(?:cwd|source|destination|dest)$`)

func (in *acpInput) UnmarshalJSON(raw []byte) error {
	var arguments map[string]json.RawMessage
	decode(raw, &arguments)
	decode(arguments["command"], &in.command)
	for name, value := range arguments {
		if pathArgument().MatchString(name) {
			var one string
			var many []string
			decode(value, &one)
			decode(value, &many)
			in.paths = slices.Concat(in.paths, many, []string{one})
		}
	}
	slices.Sort(in.paths)
	return nil
}

func (call *acpToolCall) merge(update acpToolCall) {
	call.Title = cmp.Or(update.Title, call.Title)
	call.Kind = cmp.Or(update.Kind, call.Kind)
	call.RawInput = cmp.Or(update.RawInput, call.RawInput)
	if update.Locations != nil {
		call.Locations = update.Locations
	}
	if update.Content != nil {
		call.Content = update.Content
	}
}

// paths returns the paths that a call declares, and those in its arguments.
func (call acpToolCall) paths() (declared, arguments []string) {
	for _, named := range slices.Concat(call.Locations, call.Content) {
		declared = append(declared, named.Path)
	}
	if call.RawInput != nil {
		arguments = slices.Clone(call.RawInput.paths)
	}
	empty := func(path string) bool { return path == "" }
	return slices.DeleteFunc(declared, empty), slices.DeleteFunc(arguments, empty)
}

// acpRefusal is a permission that ledger refused.
type acpRefusal struct {
	kind acp.ToolKind
	// subject is the path that lies outside the folder, or else the command or the title.
	subject string
	outside bool
}

// fileKinds are the kinds of tool call that do no more than their paths say.
var fileKinds = []acp.ToolKind{acp.ToolKindRead, acp.ToolKindSearch, acp.ToolKindEdit, acp.ToolKindDelete, acp.ToolKindMove}

// judgeCall returns why a tool call is refused, or nil if it is granted.
func (c *acpRun) judgeCall(call acpToolCall) *acpRefusal {
	kind := call.Kind
	if !slices.Contains(fileKinds, kind) && !slices.Contains([]acp.ToolKind{acp.ToolKindExecute, acp.ToolKindFetch, acp.ToolKindThink, acp.ToolKindSwitchMode}, kind) {
		kind = acp.ToolKindOther
	}
	if slices.Contains(c.agent.Allow, string(kind)) {
		return nil
	}
	declared, arguments := call.paths()
	for _, path := range slices.Concat(declared, arguments) {
		if !c.inside(path) {
			return &acpRefusal{kind: kind, subject: path, outside: true}
		}
	}
	subject := call.Title
	var granted bool
	switch kind {
	case acp.ToolKindExecute:
		// A command can reach anything, whatever it names. ledger itself runs the checks in this folder.
		subject = cmp.Or(cmp.Or(call.RawInput, &acpInput{}).command, call.Title)
		granted = slices.Contains(slices.Concat(c.request.Checks, lines(strings.Join(c.request.Checks, "\n"))), strings.TrimSpace(subject))
	case acp.ToolKindFetch, acp.ToolKindSwitchMode:
	// Without a path, a search is of the working folder.
	case acp.ToolKindThink, acp.ToolKindSearch:
		granted = true
	// An unknown tool's "path" may be on any server.
	case acp.ToolKindOther:
		granted = len(declared) > 0
	default:
		granted = len(declared)+len(arguments) > 0
	}
	if granted {
		return nil
	}
	return &acpRefusal{kind: kind, subject: subject}
}

// inside reports whether a path of the agent's lies in its working folder, or beside its result file.
func (c *acpRun) inside(theirs string) bool {
	// An agent may expand "~", and take a URL for a file.
	if theirs == "~" || strings.HasPrefix(theirs, "~/") || strings.HasPrefix(theirs, `~\`) || strings.Contains(theirs, "://") {
		return false
	}
	// In a sandbox, ".." leads out of a mount to another place than it does here.
	spellings := []string{theirs}
	if c.paths.Foreign() {
		spellings = append(spellings, path.Clean(theirs))
	}
	return !slices.ContainsFunc(spellings, func(spelling string) bool {
		ours := c.paths.ToHost(spelling)
		return !disk.Within(c.request.Dir, c.request.Dir, ours) && !disk.Within(c.request.Scratch, c.request.Dir, ours)
	})
}

type acpOption struct {
	ID   string `json:"optionId"`
	Kind acp.PermissionOptionKind
}

type acpPermission struct {
	Outcome struct {
		Outcome  string `json:"outcome"`
		OptionID string `json:"optionId,omitempty"`
	} `json:"outcome"`
}

// choose selects the option of the first of some kinds that is offered. With none, it cancels the request.
func choose(options []acpOption, kinds ...acp.PermissionOptionKind) (answer acpPermission, found bool) {
	answer.Outcome.Outcome = "cancelled"
	for _, kind := range kinds {
		if at := slices.IndexFunc(options, func(o acpOption) bool { return o.Kind == kind }); at >= 0 {
			answer.Outcome.Outcome = "selected"
			answer.Outcome.OptionID = options[at].ID
			return answer, true
		}
	}
	return answer, false
}

// serve answers the agent's requests. ledger offers no capability, so it has one method.
func (c *acpRun) serve(_ context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	if method != acp.ClientMethodSessionRequestPermission {
		return nil, acp.NewMethodNotFound(method)
	}
	var request struct {
		ToolCall acpToolCall
		Options  []acpOption
	}
	decode(params, &request)
	t := c.turn
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stopping || t.broken() {
		answer, _ := choose(nil)
		return answer, nil
	}
	call := t.describeCall(request.ToolCall)
	// An agent need not say how a call ended that only waited for this answer.
	t.out.closeCall(request.ToolCall.ID)
	refusal := c.judgeCall(call)
	if refusal == nil {
		// After "always" the agent would no longer ask, so that is the last resort.
		if answer, found := choose(request.Options, acp.PermissionOptionKindAllowOnce, acp.PermissionOptionKindAllowAlways); found {
			return answer, nil
		}
		refusal = &acpRefusal{kind: cmp.Or(call.Kind, acp.ToolKindOther), subject: call.Title}
	}
	if len(t.refusals) < maxOpenCalls && !slices.Contains(t.refusals, *refusal) {
		t.refusals = append(t.refusals, *refusal)
	}
	t.log.addRefusal(transcript.Refusal{Text: c.settings.Lang.F("ledger refused %s", "ledger が拒否しました: %s", c.describeRefusal(*refusal))})
	answer, _ := choose(request.Options, acp.PermissionOptionKindRejectOnce, acp.PermissionOptionKindRejectAlways)
	return answer, nil
}

// describeRefusal masks the subject before it cuts it, since half of a secret would not be found.
func (c *acpRun) describeRefusal(r acpRefusal) string {
	subject := text.Line(c.request.Child.Masker.Text(r.subject))
	if r.outside {
		return c.settings.Lang.F("%s %s (outside its folder)", "%s %s（作業フォルダの外）", r.kind, text.Tail(subject, 120))
	}
	return strings.TrimSuffix(string(r.kind)+" `"+text.Head(subject, 120)+"`", " ``")
}
