package app

import (
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"time"

	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
)

// DemoScreen shows a demo as it is played.
type DemoScreen interface {
	// Scene begins a part.
	Scene(title string)
	// Remark is the demo's own explanation.
	Remark(paragraph string)
	// Typed is a command that is about to run, and Printed a line of its output.
	Typed(command ...string)
	Printed(line string)
	Review(ReviewList)
}

// play is one call of [Demo.Play]. After an error, its steps show nothing and run nothing.
type play struct {
	Demo
	screen   DemoScreen
	settings *config.Config
	// night is the latest that has been played.
	night calendar.Night
	// partial is the start of a line whose end has not come yet.
	partial string
	err     error
}

// Play goes through an evening, a night and its review with the real commands, each a child process,
// and then through three more nights. Without git it plays only those three.
func (d Demo) Play(ctx context.Context, screen DemoScreen) error {
	settings, err := d.Configure(d.clock.Now())
	if err != nil {
		return d.failure(ctx, err)
	}
	if clock.Shifted(d.clock) {
		d.Stage = d.At(d.clock.Now())
	}
	p := &play{Demo: d, screen: screen, settings: settings, night: settings.Nights().Of(d.clock.Now())}
	scenes := []func(context.Context){p.evening, p.firstNight, p.review, p.accept, p.secondNight, p.badNights}
	if d.NoGit != nil {
		scenes = []func(context.Context){p.plainNight, p.badNights}
	}
	for _, scene := range scenes {
		scene(ctx)
		if p.err != nil {
			return d.failure(ctx, p.err)
		}
	}
	return nil
}

// Write shows the lines that are complete. They name the project without the scratch folder.
func (p *play) Write(output []byte) (int, error) {
	home := string(p.Home) + string(filepath.Separator)
	lines := strings.Split(strings.NewReplacer(home, "", filepath.ToSlash(home), "").Replace(p.partial+string(output)), "\n")
	p.partial = lines[len(lines)-1]
	for _, line := range lines[:len(lines)-1] {
		if line != "" {
			p.screen.Printed(line)
		}
	}
	return len(output), nil
}

func (p *play) print(lines string) { _, _ = io.WriteString(p, lines+"\n") }

// run runs a command unseen, except for what it writes to progress, and returns its standard output.
func (p *play) run(ctx context.Context, progress io.Writer, args ...string) (printed []byte) {
	if p.err == nil {
		printed, p.err = p.Ledger(ctx, progress, args...)
	}
	return printed
}

// decode runs a command with --json.
func decode[T any](ctx context.Context, p *play, progress io.Writer, command string) (result T) {
	printed := p.run(ctx, progress, command, "--json")
	if p.err == nil {
		p.err = json.Unmarshal(printed, &result)
	}
	return result
}

func (p *play) typed(args ...string) {
	if p.err == nil {
		p.screen.Typed(append([]string{text.Command()}, args...)...)
	}
}

// enter shows a command without its output, and runs it.
func (p *play) enter(ctx context.Context, args ...string) {
	p.typed(args...)
	p.run(ctx, io.Discard, args...)
}

// nextNight moves the clock to the start of the following night.
func (p *play) nextNight() {
	p.night = p.settings.Nights().Of(p.night.End.Add(time.Hour))
	p.Stage = p.At(p.night.Start)
}
