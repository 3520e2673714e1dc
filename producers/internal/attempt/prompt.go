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
		fmt.Fprintf(&p, "You are working unattended, and nobody can answer a question while you work. Do the one task below, and no other. "+
			"You will be stopped after %s.\n\n# Task\n\n", a.Work.Timeout.Round(time.Second))
	}
	p.WriteString(a.paths.ToAgent(a.task()) + a.attachments() + a.paths.ToAgent(a.memory()+a.checks()+a.fixRound()))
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
	if a.Work.Source == events.SourceNight {
		p.WriteString("\nIf you cannot go on without a decision from the person who wrote the task, do not guess. Do what does not depend on it, and write " +
			`{"completed": false, "question": "one question that can be answered by itself"}` + ". The work goes on once it is answered.\n" +
			"\n" + `If you notice other work that is worth doing, leave it, and propose it with: "$LEDGER_PROGRAM" add "a title" --body "what and why"` + "\n")
	}
	return p.String()
}

func (a *Attempt) modelPrompt() string {
	return a.task() + a.attachments() + a.memory() + "\n\n# How to answer\n\nAnswer in the language of the request. You cannot open files, run commands " +
		"or browse. If the request cannot be met from this text and your own knowledge, reply with only " + needsTools + ".\n"
}

func (a *Attempt) task() string {
	task := a.Work.Prompt
	if a.Work.Discussion != "" {
		task += "\n\n# Comments on the task, oldest first\n\n" + a.Work.Discussion
	}
	if a.Work.Background == "" {
		return task
	}
	return task + "\n\n# Background\n\nThese notes head the task list. They may have been written for another task, " +
		"so use what applies, and take no work from them.\n\n" + a.Work.Background
}

// attachments are given whole, since a sandboxed agent may not be able to read their folder.
func (a *Attempt) attachments() string {
	var p strings.Builder
	for _, file := range a.Work.Files {
		fmt.Fprintf(&p, "\n\n# Attached file: %s\n\n%s", a.paths.ToAgent(file.Path), fenced(file.Text))
	}
	return p.String()
}

// fenced puts a text in a code block whose fence is longer than any run of backticks in it.
func fenced(content string) string {
	longest, run := 2, 0
	for i := range len(content) {
		run++
		if content[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.TrimSuffix(content, "\n") + "\n" + fence
}

// memory tells what earlier attempts left, and what the task's author has said since.
func (a *Attempt) memory() string {
	var p strings.Builder
	m := a.Work.Memory
	if m.Summary+m.Failure+m.Check+m.Work != "" {
		p.WriteString(strings.TrimSpace("# Earlier attempts\n\nThis task was begun before, and is not finished. " + m.Work))
	}
	for _, part := range [][2]string{{"The last summary", m.Summary}, {"The last error", m.Failure}, {"The last output of a failed check", m.Check}} {
		if part[1] != "" {
			fmt.Fprintf(&p, "\n\n%s:\n\n%s", part[0], fenced(part[1]))
		}
	}
	if len(m.Answers) > 0 {
		p.WriteString("\n\n# From the person who wrote the task")
	}
	for _, answer := range m.Answers {
		switch {
		case answer.Rejection:
			p.WriteString("\n\nEarlier work on this task was rejected, and is not in your folder. Do the task anew. The reason: " + answer.Text)
		case answer.Question == "":
			p.WriteString("\n\nA hint: " + answer.Text)
		default:
			p.WriteString("\n\nYou asked: " + answer.Question + "\n\nThe answer: " + answer.Text)
		}
	}
	if p.Len() == 0 {
		return ""
	}
	return "\n\n" + strings.TrimSpace(p.String())
}

func (a *Attempt) checks() string {
	if len(a.Work.Checks) == 0 {
		return ""
	}
	return "\n\n# Checks\n\nThe work counts only if each of these commands passes in your folder afterwards:\n\n" + fenced(a.rec.Masker.Text(strings.Join(a.Work.Checks, "\n")))
}

// fixRound says what to fix. The prompt repeats the whole task too, so it also serves an agent whose session is lost.
func (a *Attempt) fixRound() string {
	fix := a.Work.Fix
	if fix.Round == 0 {
		return ""
	}
	var p strings.Builder
	fmt.Fprintf(&p, "\n\n# Fix round %d\n\nYou have worked on this task, and reported it as done. That work is in your folder.", fix.Round)
	if len(fix.Conflicts) > 0 {
		fmt.Fprintf(&p, "\n\nOther work has been merged meanwhile, and your work now lies on top of it. The two conflict in these files:\n\n%s\n\n"+
			"Resolve each conflict so that both changes keep their purpose, and remove the conflict markers.", fenced(a.rec.Masker.Text(strings.Join(fix.Conflicts, "\n"))))
	}
	if fix.Landing {
		p.WriteString(" The checks passed there, but not in a new checkout of your commits on top of the other work that has been merged. " +
			"Your folder now has that work too. Files that git ignores are not part of your commits.")
	}
	for _, failure := range fix.Failures {
		fmt.Fprintf(&p, "\n\nThis check failed:\n\n%s", fenced(failure.Output))
	}
	if fix.Objection != "" {
		fmt.Fprintf(&p, "\n\nA reviewer read the change, and objects:\n\n%s", fenced(fix.Objection))
	}
	p.WriteString("\n\nFix the cause. Do not weaken the check: do not delete, skip or loosen a test, edit a check's script or the test runner's settings, " +
		"or special-case a test's input. Such a change is detected and reported. If you cannot fix it honestly, or the check or the objection is itself wrong, " +
		`stop and hand over with "completed": false, and say why in the summary. That is a good outcome, and your work is kept.`)
	return p.String()
}
