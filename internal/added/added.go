// Package added checks an item of `ledger add`, and gives it its ID.
package added

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
)

const (
	// MostOpen is how many added items may be open, and MostProposals how many one item may propose.
	MostOpen      = 1000
	MostProposals = 10
	// longestTitle is in characters. longestText is in bytes, and keeps the event from being cut.
	longestTitle = 300
	longestText  = 64 << 10
)

// New returns an item as it is to be recorded: masked, without control codes, and with its ID.
func New(lang text.Lang, masker *redact.Masker, typed events.Added) (events.Added, error) {
	if len(typed.Title)+len(typed.Body)+len(typed.Check) > longestText {
		return typed, errors.New(lang.F("the item is over the limit of 64 KiB; put the long text in a file, and name that in the body", "項目が上限の 64 KiB を超えています。長い文章はファイルに書き、そのパスを本文にしてください"))
	}
	clean := func(s string) string { return strings.TrimSpace(text.Plain(strings.ReplaceAll(s, "\r\n", "\n"))) }
	item := typed
	item.Title, item.Body, item.Check = text.Line(masker.Text(typed.Title)), masker.Text(clean(typed.Body)), clean(typed.Check)
	switch {
	case item.Title == "":
		return item, errors.New(lang.F("the title is empty; say in one line what is to be done", "題が空です。やることを1行で書いてください"))
	case utf8.RuneCountInString(item.Title) > longestTitle:
		return item, errors.New(lang.F("the title is over the limit of 300 characters; put the rest in the body", "題が上限の 300 文字を超えています。残りは本文に書いてください"))
	case masker.Text(item.Check) != item.Check:
		return item, errors.New(lang.F("the check seems to hold a secret, which is not stored; put it in secrets.env, and write ${NAME}", "チェックに秘密情報が含まれているようです。secrets.env に書いて、${NAME} で参照してください"))
	}
	// An agent that proposes the same in a fix round makes no second item. A person may add the same again once it is done.
	seed := events.NewID()
	if item.ProposedBy != "" {
		seed = strings.Join([]string{item.ProposedBy, item.Title, item.Body}, "\x00")
	}
	item.Item = fmt.Sprintf("%.8x", sha256.Sum256([]byte(seed)))
	return item, nil
}
