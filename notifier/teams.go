package notifier

import (
	"context"
	"regexp"
	"strconv"
	"strings"
)

// teamsBytes is half the limit. A workflow measures a card after rewriting it, which makes
// it larger, and drops one that is too large when it has already answered 202.
const teamsBytes = 14_000

func init() {
	register("teams", func(c channelSettings) sender { return teams{c.endpoint()} })
}

// teams posts an Adaptive Card to a Workflows webhook.
type teams struct{ endpoint }

type teamsBody struct {
	Type        string            `json:"type"`
	Attachments []teamsAttachment `json:"attachments"`
}

type teamsAttachment struct {
	ContentType string    `json:"contentType"`
	Content     teamsCard `json:"content"`
}

type teamsCard struct {
	Type    string      `json:"type"`
	Version string      `json:"version"`
	Body    []teamsLine `json:"body"`
}

// teamsLine is a RichTextBlock, which unlike a TextBlock is not read as Markdown.
type teamsLine struct {
	Type    string     `json:"type"`
	Spacing string     `json:"spacing"`
	Inlines []teamsRun `json:"inlines"`
}

type teamsRun struct {
	Type   string `json:"type"`
	Text   string `json:"text"`
	Weight string `json:"weight,omitempty"`
}

// teamsFunctions disables the date and time functions, which a card evaluates even in a text run.
var teamsFunctions = strings.NewReplacer("{{DATE(", "{{ DATE(", "{{TIME(", "{{ TIME(")

func teamsMessage(lines []string) teamsBody {
	card := teamsCard{Type: "AdaptiveCard", Version: "1.2"}
	for i, line := range lines {
		run := teamsRun{Type: "TextRun", Text: teamsFunctions.Replace(line)}
		if i == 0 {
			run.Weight = "Bolder"
		}
		card.Body = append(card.Body, teamsLine{"RichTextBlock", "Small", []teamsRun{run}})
	}
	return teamsBody{"message", []teamsAttachment{{"application/vnd.microsoft.card.adaptive", card}}}
}

// teamsFailure matches a failure that an older connector reports in the body of a 200.
var teamsFailure = regexp.MustCompile(`Microsoft Teams endpoint returned HTTP error ([45]\d\d)`)

func (t teams) send(ctx context.Context, m message) error {
	r, err := t.postJSON(ctx, payload(m, teamsBytes, teamsMessage))
	if failure := teamsFailure.FindSubmatch(r.body); err == nil && failure != nil {
		status, _ := strconv.Atoi(string(failure[1]))
		return statusError(status, 0)
	}
	return err
}
