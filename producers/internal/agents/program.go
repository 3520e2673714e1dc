package agents

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/producers/internal/child"
	"nightledger.example/ledger/producers/internal/pathmap"
)

// programRun is what the drivers that start a program have in common.
type programRun struct {
	agent    config.Agent
	settings *config.Config
	request  Request
	command  Command
	paths    pathmap.Mapper
	child    child.Ended
}

func newProgramRun(agent config.Agent, settings *config.Config, r Request) programRun {
	return programRun{agent: agent, settings: settings, request: r, paths: pathmap.For(agent, r.Dir)}
}

// launchError adds the fix to an error of the program's start.
func (p *programRun) launchError(err error) error {
	fix := p.settings.Lang.F("; check agents.%s.command", "。agents.%s.command を確認してください", p.agent.Name)
	return cmp.Or(child.CheckWorkdir(p.settings.Lang, p.request.Dir), fmt.Errorf("%w%s", err, fix))
}

func (p *programRun) environ() []string {
	own := p.command.Own
	if p.agent.WSL {
		own = append(slices.Clip(own), p.wslMark())
	}
	return p.request.Environ(p.agent, p.command.Inherited, own)
}

func (p *programRun) streams() Output {
	return Output{Stdout: p.child.Stdout, Stderr: p.child.Stderr, Prompt: p.request.Task, LimitPattern: p.agent.LimitPattern}
}

func (p *programRun) classify(out ParsedOutput) *Failure {
	return new(out.Failure(p.streams(), p.request.Child.Clock.Now().In(p.command.Zone)))
}

// timedOut and stalled explain a stop. notice is the last error that the agent did not recover from.
func (p *programRun) timedOut(notice string) string {
	return child.Explain(notice, child.TimedOut(p.settings.Lang, p.request.AttemptTimeout))
}

func (p *programRun) stalled(notice string) string {
	lang := p.settings.Lang
	return child.Explain(notice, lang.F("silent for %s", "%s応答がありませんでした", lang.Duration(p.request.Stall)))
}

// wslMark returns the variable by which the attempt's processes are found in WSL.
func (p *programRun) wslMark() string { return "LEDGER_ATTEMPT=" + p.request.Attempt }

// killInWSL ends the attempt's Linux processes, which outlive the wsl.exe that started them.
func (p *programRun) killInWSL(ctx context.Context) {
	argv := p.command.WSLKill(p.wslMark())
	if argv == nil || !p.agent.WSL {
		return
	}
	spec := proc.Spec{Argv: argv, Env: p.command.Inherited, Stdin: strings.NewReader(WSLKillScript)}
	_, _ = proc.Run(context.WithoutCancel(ctx), spec, proc.Watch{Clock: p.request.Child.Clock, Timeout: 10 * time.Second})
}
