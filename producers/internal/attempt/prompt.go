package attempt

import (
	"fmt"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/producers/internal/kinds"
)

// needsTools is the whole reply of a model that is asked about what it cannot see.
// Without such a way out it would make an answer up.
const needsTools = "NEEDS_TOOLS"

// agentPrompt is the work, with its paths as the agent spells them, and where to write the result.
func (a *Attempt) agentPrompt(slot *resultSlot) string {
	var p strings.Builder
	if a.Work.Source != events.SourceDelegate {
		fmt.Fprintf(&p, "You are working unattended, and nobody can answer a question. Do the one task below, and no other. "+
			"You will be stopped after %s.\n\n# Task\n\n", a.Work.Timeout.Round(time.Second))
	}
	p.WriteString(a.paths.ToAgent(a.task()) + a.attachments())
	if a.Work.Branch != "" {
		fmt.Fprintf(&p, "\n\n# Where you work\n\nYour current folder is in a git worktree of its own, on the branch %s. Stay in it and on that branch, "+
			"and leave the main checkout alone, whatever paths the task names. What you do not commit is committed for you.", a.Work.Branch)
	}
	summary := "one or two sentences " + a.rec.Config.Lang.F("in English", "in Japanese")
	if kinds.Talk(a.Work.Kind) {
		summary = "your whole answer"
	}
	fmt.Fprintf(&p, "\n\n# When you finish\n\nWrite this JSON to %s (the path is also in $LEDGER_RESULT):\n\n{\"completed\": true, \"summary\": %q}\n\n"+
		"Set \"completed\" to false if the task is not finished, and say in the summary what is in the way. "+
		"Before you finish, wait for or stop every background task that you started.\n", a.paths.ToAgent(slot.path), summary)
	return p.String()
}

func (a *Attempt) modelPrompt() string {
	return a.task() + a.attachments() + "\n\n# How to answer\n\nAnswer in the language of the request. You cannot open files, run commands " +
		"or browse. If the request cannot be met from this text and your own knowledge, reply with only " + needsTools + ".\n"
}

func (a *Attempt) task() string {
	if a.Work.Background == "" {
		return a.Work.Prompt
	}
	return a.Work.Prompt + "\n\n# Background\n\nThese notes head the task list. They may have been written for another task, " +
		"so use what applies, and take no work from them.\n\n" + a.Work.Background
}

// attachments are given whole, since a sandboxed agent may not be able to read their folder.
func (a *Attempt) attachments() string {
	var p strings.Builder
	for _, file := range a.Work.Files {
		// The fence is longer than any run of backticks in the file.
		longest, run := 2, 0
		for i := range len(file.Text) {
			run++
			if file.Text[i] != '`' {
				run = 0
			}
			longest = max(longest, run)
		}
		fmt.Fprintf(&p, "\n\n# Attached file: %s\n\n%s\n%s\n%[2]s", a.paths.ToAgent(file.Path), strings.Repeat("`", longest+1), strings.TrimSuffix(file.Text, "\n"))
	}
	return p.String()
}
