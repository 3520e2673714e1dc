package batch

import (
	"fmt"
	"path/filepath"
	"strings"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/todo"
)

// override reads the settings in an item's body. A bad one fails that item alone: to
// run it in another folder, or with another agent, than was meant would be worse.
func (item *Item) override(settings *config.Config, todoPath string) {
	for _, line := range todo.Overrides(item.Text) {
		// "timeout: the request hangs" describes the task.
		prose := strings.ContainsAny(line.Value, " \u3000") || strings.ContainsFunc(line.Value, func(r rune) bool { return 'ぁ' <= r && r <= 'ゖ' })
		var err error
		switch line.Key {
		case "workdir":
			item.Workdir, err = folder(line.Value, filepath.Dir(todoPath))
			prose = prose && !strings.ContainsAny(line.Value, `/\`) && (len(strings.Fields(line.Value)) > 3 || len(line.Value) > 30)
			if err != nil && prose {
				item.Workdir = ""
			}
		case "agent":
			var agent config.Agent
			if agent, err = settings.Agent(line.Value); err == nil {
				item.Agent = agent.Name
			}
			// "agent: codex, claude" is a setting, and a wrong one.
			_, unknown := settings.Agent(line.Value[:strings.IndexAny(line.Value+" ", " \u3000,、(（/")])
			prose = prose && unknown != nil
		case "timeout":
			if timeout, bad := config.ParseDuration(line.Value); bad == nil {
				item.TimeoutMS = max(1, timeout.Milliseconds())
			} else {
				// "timeout: 2 days" is a setting, and a wrong one.
				first := text.Fold(line.Value)[0]
				err, prose = bad, prose && (first < '0' || first > '9' || len(strings.Fields(line.Value)) > 2)
			}
		}
		if err != nil && !prose && item.Fault == "" {
			item.Fault = fmt.Sprintf("%s:%d: %s: %v", todoPath, item.Line, line.Key, err)
		}
	}
}

// folder finds a working folder that was typed in the TODO file.
func folder(typed, base string) (string, error) {
	dir := filepath.Clean(home.Tilde(typed))
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(base, dir)
	}
	if err := disk.Enterable(dir); err != nil {
		return dir, fmt.Errorf("%s cannot be used (%w); correct the line, or make the folder", text.Head(dir, 200), err)
	}
	return dir, nil
}
