package app

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/batch"
)

// usableFolder returns the whole path of a folder that work can be done in.
func usableFolder(w *workspace.Workspace, typed string) (string, error) {
	path, _ := filepath.Abs(home.Tilde(typed))
	if err := disk.Enterable(path); err != nil {
		return "", errors.New(words(w).F("the folder %s cannot be used (%v); correct it, or make the folder", "フォルダ %s を使えません（%v）。パスを直すか、フォルダを作ってください", path, err))
	}
	return path, nil
}

// placeAdded returns the folder to record for an item that was added from a folder: its own, or that
// of the project which holds from, or "" for night.workdir. It warns if the repository that the user
// seems to mean is not in the settings.
func placeAdded(ctx context.Context, w *workspace.Workspace, item events.Added, from string) (workdir string, warnings []string) {
	say, night := words(w), w.Config.Night
	request := batch.Request{Settings: night}
	switch {
	case batch.NamesPlace(item.Title + "\n" + item.Body):
		return item.Workdir, nil
	case item.Workdir != "":
		from = item.Workdir
	case from == "":
		return "", nil
	}
	if _, project := request.PlaceOf(w.Config, config.WorkSource{Workdir: from}); project.Name != "" {
		return cmp.Or(item.Workdir, project.Workdir), nil
	}
	root := projectRoot(from)
	if root == "" || isSetUp(w.Config, root) {
		return item.Workdir, nil
	}
	if item.Workdir == "" {
		return "", []string{say.F("you are in %s, but the item runs in %s; to work here, drop it, and add it with --workdir or follow `ledger init`",
			"いまの場所は %s ですが、項目は %s で実行します。ここで作業させるには、drop してから --workdir を付けて追加するか、`ledger init` の案内に従ってください", root, request.Workdir())}
	}
	if night.Check+night.Base+night.WorktreeSetup != "" {
		warnings = []string{say.F("%s is in no project, so it gets the check, base and setup of [night]; for its own, add this to %s:\n%s",
			"%s はどのプロジェクトにも属さないため、[night] の check、base、worktree_setup を使います。専用の設定にするには、%s に次を追加してください:\n%s",
			root, w.Home.Settings(), propose(ctx, w, from).asProject(w.Config))}
	}
	return item.Workdir, warnings
}
