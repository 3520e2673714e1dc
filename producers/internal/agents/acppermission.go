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

// paths returns the paths that a call declares.
func (call acpToolCall) paths() (declared []string) {
	for _, named := range slices.Concat(call.Locations, call.Content) {
		if named.Path != "" {
			declared = append(declared, named.Path)
		}
	}
	return declared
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
	input, declared := cmp.Or(call.RawInput, &acpInput{}), call.paths()
	arguments, possible := input.paths(kind)
	for _, path := range slices.Concat(declared, arguments, possible) {
		spellings := []string{path}
		if kind != acp.ToolKindEdit && strings.ContainsAny(path, "*{") {
			spellings = append(spellings, globbed(c.request.Dir, path)...)
		}
		if slices.ContainsFunc(spellings, func(spelling string) bool { return !c.inside(spelling) }) {
			return &acpRefusal{kind: kind, subject: path, outside: true}
		}
	}
	subject := call.Title
	var granted bool
	switch kind {
	case acp.ToolKindExecute:
		// A command can reach anything, whatever it names. ledger itself runs the checks in this folder.
		// The title stands for the command only if the call has no arguments, as with Gemini CLI.
		subject = cmp.Or(input.command, call.Title)
		granted = (input.command != "" || !input.given) && slices.Contains(slices.Concat(c.request.Checks, lines(strings.Join(c.request.Checks, "\n"))), strings.TrimSpace(subject))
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

// expandable matches a path that an agent may take for another: a home folder, a variable, a URL, or one that it trims.
var expandable = text.Pattern(`^(?:~[\w.+-]*|\$\{?[A-Z_]+\}?|%\w+%)(?:$|[/\\])|^(?i:file:)|://|^\s`)

// inside reports whether a path of the agent's lies in its working folder, or beside its result file.
func (c *acpRun) inside(theirs string) bool {
	if expandable().MatchString(theirs) {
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
	refusal := c.judgeCall(call)
	if refusal == nil {
		// After "always" the agent would no longer ask, so that is the last resort.
		if answer, found := choose(request.Options, acp.PermissionOptionKindAllowOnce, acp.PermissionOptionKindAllowAlways); found {
			return answer, nil
		}
		refusal = &acpRefusal{kind: cmp.Or(call.Kind, acp.ToolKindOther), subject: call.Title}
	}
	// An agent need not say how a refused call ended.
	t.out.closeCall(request.ToolCall.ID)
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
