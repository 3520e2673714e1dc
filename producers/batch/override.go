package batch

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/source"
	"nightledger.example/ledger/producers/internal/todo"
)

// override reads the settings in an item's body. A bad one fails that item alone, since
// running it in the wrong folder or with the wrong agent would be worse.
func (item *Item) override(w *workspace.Workspace, todoPath string) {
	defer item.settleProject(w.Config)
	for _, line := range settingsOf(*item.listed) {
		var err error
		switch line.Key {
		case "workdir":
			err = item.setWorkdir(line.Value, filepath.Dir(todoPath))
		case "agent":
			err = item.setAgent(line.Value, w.Config)
		case "timeout":
			err = item.setTimeout(line.Value)
		case "project":
			err = item.setProject(line.Value, w.Config)
		case "check":
			item.Check = strings.TrimSpace(item.Check + "\n" + line.Value)
		}
		if err == nil {
			continue
		}
		// The value has lost its Markdown and the error may cut it, so a secret in it could no longer be masked.
		if w.Masker.Text(line.Line) != line.Line {
			err = errors.New(w.Config.Lang.F("the value cannot be used, and is not shown because the line holds a secret; correct the line",
				"値を使えません（行に秘密の値が含まれるため表示しません）。この行を直してください"))
			item.Workdir = ""
		}
		item.Fault = fmt.Sprintf("%s: %s: %s", item.Place(), line.Key, w.Config.Lang.Error(err))
		return
	}
}

// settingsOf returns the lines of an item's text that are settings.
func settingsOf(item source.Item) []todo.Override {
	if item.Literal {
		return nil
	}
	return todo.Overrides(item.Text)
}

// isSentence reports whether a value may describe the task, as in "timeout: the request hangs".
// Such a value is no error when it is not a valid setting.
func isSentence(value string) bool {
	return strings.ContainsAny(value, " \u3000") || strings.ContainsFunc(value, func(r rune) bool { return 'ぁ' <= r && r <= 'ゖ' })
}

func (item *Item) setWorkdir(value, base string) error {
	dir, err := folder(value, base)
	sentence := isSentence(value) && !strings.ContainsAny(value, `/\`) && (len(strings.Fields(value)) > 3 || len(value) > 30)
	if err == nil || !sentence {
		item.Workdir = dir
		return err
	}
	return nil
}

func (item *Item) setAgent(value string, settings *config.Config) error {
	agent, err := settings.Agent(value)
	if err == nil {
		item.Agent = agent.Name
		return nil
	}
	// "agent: codex, claude" is a setting, and a wrong one.
	_, unknown := settings.Agent(value[:strings.IndexAny(value+" ", " \u3000,、(（/")])
	if startsWithAgent := unknown == nil; startsWithAgent || !isSentence(value) {
		return err
	}
	return nil
}

// setProject leaves the line as text where no project is set up, as it was before there were any.
func (item *Item) setProject(value string, settings *config.Config) error {
	project, err := settings.Project(value)
	if err == nil {
		item.Project, item.projectNamed = project.Name, true
	} else if len(settings.Projects) > 0 && !isSentence(value) {
		return err
	}
	return nil
}

// settleProject lets an item's own workdir choose its project, unless a line names one. One
// project's check must not judge the work in another's folder.
func (item *Item) settleProject(settings *config.Config) {
	from, given := item.listed.From, item.listed.Workdir
	if given == "" && item.Project == "" && item.Workdir == "" {
		given, item.Project, item.projectNamed = from.Workdir, from.Project, from.Project != ""
	}
	if given != "" && item.Workdir == "" {
		item.Workdir = given
		if err := disk.Enterable(given); err != nil && item.Fault == "" {
			item.Fault = item.folderFault(settings.Lang, "workdir", given, err)
		}
	}
	if item.Workdir != "" && !item.projectNamed {
		item.Project = projectOf(settings, item.Workdir)
	}
	if item.Project == "" || item.Workdir != "" || item.Fault != "" {
		return
	}
	project, _ := settings.Project(item.Project)
	if err := disk.Enterable(project.Workdir); err != nil {
		item.Fault = item.folderFault(settings.Lang, project.Key("workdir"), project.Workdir, err)
	}
}

func (item *Item) folderFault(lang text.Lang, key, dir string, err error) string {
	return lang.F("%s: %s: %s cannot be used (%v); correct it, or make the folder", "%s: %s: %s を使えません（%v）。パスを直すか、フォルダを作ってください", item.Place(), key, dir, err)
}

func (item *Item) setTimeout(value string) error {
	timeout, err := config.ParseDuration(value)
	if err == nil {
		item.TimeoutMS = max(1, timeout.Milliseconds())
		return nil
	}
	// "timeout: 2 days" is a setting, and a wrong one.
	first := text.Fold(value)[0]
	if !isSentence(value) || '0' <= first && first <= '9' && len(strings.Fields(value)) <= 2 {
		return err
	}
	return nil
}

// folder finds a working folder that was typed in the TODO file.
func folder(typed, base string) (string, error) {
	dir := filepath.Clean(home.Tilde(typed))
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(base, dir)
	}
	if err := disk.Enterable(dir); err != nil {
		return dir, text.F("%s cannot be used (%v); correct the line, or make the folder", "%s を使えません（%v）。この行を直すか、フォルダを作ってください", text.Head(dir, 200), err)
	}
	return dir, nil
}
