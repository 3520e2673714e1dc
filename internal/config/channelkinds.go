package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/text"
)

// The kinds of channel that code outside their senders refers to. [KindCommand] is one too.
const (
	KindWebhook = "webhook"
	KindEmail   = "email"
	KindDesktop = "desktop"
)

// channelKind describes the [[notify]] table of one kind of channel.
type channelKind struct {
	// keys are those that the kind takes, besides kind and name.
	keys []string
	// aliases are other names for the kind, in lower case and without spaces, "-" and "_".
	aliases []string
	// read is nil if [channelReader.commonKeys] is enough.
	read func(*channelReader, *Channel)
}

// channelKinds has a row for each kind of channel. Its sender is a file in package notifier.
var channelKinds = map[string]channelKind{
	"discord":     {keys: []string{"url"}},
	"google-chat": {keys: []string{"url"}, aliases: []string{"gchat"}},
	"ntfy":        {keys: []string{"url", "token", "user", "password"}, aliases: []string{"ntfy.sh"}},
	"slack":       {keys: []string{"url"}},
	"teams":       {keys: []string{"url"}, aliases: []string{"msteams", "microsoftteams"}},
	"telegram":    {keys: []string{"url", "token", "chat_id"}, read: (*channelReader).telegram},
	KindCommand:   {keys: []string{"command", "env", "timeout"}, read: (*channelReader).command},
	KindDesktop:   {},
	KindEmail:     {keys: []string{"url", "user", "password", "from", "to"}, aliases: []string{"mail", "smtp"}, read: (*channelReader).email},
	KindWebhook:   {keys: []string{"url"}, read: (*channelReader).webhook},
}

// ChannelKinds returns the kinds of channel, sorted.
func ChannelKinds() []string { return slices.Sorted(maps.Keys(channelKinds)) }

var separators = strings.NewReplacer(" ", "", "-", "", "_", "")

// canonicalKind returns the kind that the user means, or what they typed if there is none.
func canonicalKind(typed string) string {
	folded := separators.Replace(text.Fold(typed))
	for name, kind := range channelKinds {
		if folded == separators.Replace(name) || slices.Contains(kind.aliases, folded) {
			return name
		}
	}
	return cmp.Or(typed, KindWebhook)
}
