package source

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// A command may print this many bytes, and this many items.
const (
	maxPrinted = 16 << 20
	maxEntries = 10_000
)

// Command is the [Source] for a program that prints a JSON list of items.
type Command struct {
	config.WorkSource
	Workspace *workspace.Workspace
	// Dir is where it runs.
	Dir string
}

// ID returns a hash of the source's name, so that a change to the command keeps the history.
func (c Command) ID() string { return hash("command\x00" + c.Name) }

// entry is an element of the list. Its ID is a text or a number. Many trackers call the body Description.
type entry struct {
	ID                       json.RawMessage
	Title, Body, Description string
}

// Items runs the command.
func (c Command) Items(ctx context.Context) (listing Listing, err error) {
	lang, masker := c.Workspace.Config.Lang, c.Workspace.Masker
	printed, err := c.run(ctx)
	if err != nil {
		return listing, err
	}
	const form = `[{"id": "T-1", "title": "…", "body": "…"}]`
	var entries []json.RawMessage
	if err := json.Unmarshal([]byte(printed), &entries); err != nil || entries == nil {
		place := ""
		if broken, ok := errors.AsType[*json.SyntaxError](err); ok && broken.Offset > 1 {
			place = lang.F(" (line %d: %v)", "（%d行目: %v）", 1+strings.Count(printed[:broken.Offset-1], "\n"), err)
		}
		return listing, errors.New(lang.F("it printed %q, and no JSON list of items%s; have it print %s, or [] for none", "出力が %q で、項目の JSON リストではありません%s。%s の形で（なければ [] を）出力してください",
			text.Head(text.Line(masker.Text(printed[:min(len(printed), 64<<10)])), 80), place, form))
	}
	if len(entries) > maxEntries {
		return listing, errors.New(lang.F("it printed more than the limit of 10,000 items; have it print fewer", "出力が上限の 10,000 件を超えています。件数を絞ってください"))
	}
	itemID := func(ref string) string {
		return hash(c.ID() + "\x00" + strings.TrimPrefix(text.Fold(strings.TrimSpace(ref)), "#"))
	}
	for i, element := range entries {
		var e entry
		err := json.Unmarshal(element, &e)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return Listing{}, errors.New(lang.F("the %[2]s of element %[1]d of its list is no text; have it print %[3]s", "リストの%d件目の %s が文字列ではありません。%s の形で出力してください", i+1, strings.ToLower(wrong.Field), form))
		}
		ref := string(e.ID)
		_ = json.Unmarshal(e.ID, &ref) // A number stays as it is written.
		if strings.TrimSpace(ref) == "" || !strings.Contains(`"-0123456789`, string(e.ID[0])) || strings.TrimSpace(e.Title) == "" {
			return Listing{}, errors.New(lang.F("element %d of its list lacks an id or a title; have it print %s", "リストの%d件目に id か title がありません。%s の形で出力してください", i+1, form))
		}
		item := outsideItem(masker, itemID(ref), e.Title, cmp.Or(e.Body, e.Description))
		var refs []string
		refs, item.Unclear = afterRefs(item.Text, commandRef())
		for _, earlier := range refs {
			item.After = append(item.After, events.Item{ID: itemID(earlier), TodoID: c.ID()})
		}
		listing.Items = append(listing.Items, item)
	}
	return listing, nil
}

// run returns what the command printed.
func (c Command) run(ctx context.Context) (string, error) {
	settings := c.Workspace.Config
	if c.Unset != "" {
		return "", errors.New(c.Unset)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stderr := &bounded{full: stop}, &bounded{full: func() {}}
	spec := proc.Spec{Argv: c.Command, Dir: c.Dir, Env: append(git.Unpinned(settings.Environ()), c.Env...), Stdout: stdout, Stderr: stderr}
	result, err := proc.Run(ctx, spec, proc.Watch{Clock: clock.System{}, Timeout: c.Timeout})
	switch {
	case err != nil:
		return "", errors.New(settings.Lang.F("it could not start (%v); check %s.command and its workdir", "起動できません（%v）。%s.command と作業フォルダを確認してください", err, c.Key))
	case stdout.over:
		return "", errors.New(settings.Lang.F("it printed more than the limit of 16 MiB; have it print fewer items", "出力が上限の 16 MiB を超えています。件数を絞ってください"))
	case errors.Is(result.Ended, proc.ErrTimeout):
		return "", errors.New(settings.Lang.F("it was ended after %s; see why it waits, or raise %s.timeout", "%sで打ち切りました。止まる原因を確認するか、%s.timeout を延ばしてください", settings.Lang.Duration(c.Timeout), c.Key))
	case result.Code != 0:
		said := text.LastLines(cmp.Or(text.DecodeFile(stderr.kept.Bytes()), text.DecodeFile(stdout.kept.Bytes())), 3)
		return "", errors.New(settings.Lang.F("it failed (%s): %s", "失敗しました（%s）: %s", result.State, text.Tail(c.Workspace.Masker.Text(said), 300)))
	}
	return text.DecodeFile(stdout.kept.Bytes()), nil
}

// bounded keeps up to [maxPrinted] bytes, and calls full when there are more.
type bounded struct {
	kept bytes.Buffer
	over bool
	full func()
}

func (b *bounded) Write(p []byte) (int, error) {
	b.over = b.over || b.kept.Len()+len(p) > maxPrinted
	if b.over {
		b.full()
		return len(p), nil
	}
	return b.kept.Write(p)
}
