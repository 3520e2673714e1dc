package issues

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/sys/git"
)

// Target is where a pull request goes.
type Target struct {
	// Remote is the checkout's remote for the repository, and Base the branch to merge into.
	Remote, Base string
	// Env lets git log in to that remote with the token. No child but ledger's own git may get it.
	Env []string
}

// Target returns where the pull requests of the checkout that holds dir go. base is the base as it is set, if it is.
func (t *Tracker) Target(ctx context.Context, dir, base string) (target Target, err error) {
	root := git.Root(disk.RealPath(dir))
	if root == "" {
		return target, errors.New(t.w.Config.Lang.F("%s is in no git repository; set %s.workdir to a clone of %s", "%s は git リポジトリの中にありません。%s.workdir に %s のクローンを指定してください", dir, t.Key, t.Repo))
	}
	repo := landing.In(t.w, root)
	target.Remote, err = t.findRemote(ctx, repo)
	if err == nil && base == "" && t.defaultBranch == "" {
		err = t.read(ctx, func() error {
			found, err := t.forge.Repository(ctx)
			t.defaultBranch = found.DefaultBranch
			return err
		})
	}
	if err == nil && base == "" && t.defaultBranch == "" {
		err = errors.New(t.w.Config.Lang.F("it has no default branch; push a first commit", "既定のブランチがありません。最初のコミットを push してください"))
	}
	target.Base = cmp.Or(strings.TrimPrefix(strings.TrimPrefix(base, "refs/remotes/"), target.Remote+"/"), t.defaultBranch)
	target.Env = t.gitLogin(ctx, repo, target.Remote)
	return target, err
}

// findRemote returns the remote that the settings name, or else the one whose address ends in the
// repository's name, or else the only one.
func (t *Tracker) findRemote(ctx context.Context, repo landing.Repo) (string, error) {
	list, err := repo.Run(ctx, "remote")
	if err != nil {
		return "", err
	}
	remotes := strings.Fields(list)
	if slices.Contains(remotes, t.Push) {
		return t.Push, nil
	}
	for _, remote := range remotes {
		address, _ := repo.Run(ctx, "config", "--get", "remote."+remote+".url")
		path := strings.TrimSuffix(strings.TrimRight(strings.ReplaceAll(address, ":", "/"), "/"), ".git")
		if t.Push == "" && (len(remotes) == 1 || strings.HasSuffix(strings.ToLower(path), "/"+strings.ToLower(t.Repo))) {
			return remote, nil
		}
	}
	return "", errors.New(t.w.Config.Lang.F("%s has no remote for %s; add one, and name it in %s.push", "%s に %s のリモートがありません。リモートを追加し、%s.push に指定してください", repo.Path, t.Repo, t.Key))
}

// gitLogin returns the variables with which git sends the token, if a remote is on the forge's own
// site and has no login of its own. In the environment the token is in no command line, URL or file.
func (t *Tracker) gitLogin(ctx context.Context, repo landing.Repo, remote string) (env []string) {
	address, _ := repo.Run(ctx, "remote", "get-url", "--push", "--", remote)
	site, _ := url.Parse(t.URL)
	u, err := url.Parse(address)
	if err != nil || u.Scheme != site.Scheme || !strings.EqualFold(u.Host, site.Host) && !strings.EqualFold("api."+u.Host, site.Host) {
		return nil
	}
	if _, hasPassword := u.User.Password(); hasPassword {
		return nil
	}
	scope := "http." + u.Scheme + "://" + u.Host + "/."
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, setting := range [][2]string{
		{scope + "extraHeader", "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(config.GitUser+":"+t.Token))},
		// Git would send the header on to where it is redirected, and would run a helper with these variables.
		{scope + "followRedirects", "false"}, {"credential.helper", ""}, {"core.askPass", ""},
	} {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting[1]))
		count++
	}
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count))
}

// pushRequests is how many requests' time a push may take.
const pushRequests = 4

// push sends a commit to a branch of a remote. It never forces.
func (t *Tracker) push(ctx context.Context, root, remote, commit, branch string, options ...string) error {
	ctx, cancel := context.WithTimeout(ctx, pushRequests*t.Timeout)
	defer cancel()
	repo := landing.In(t.w, root)
	repo.Env = append(repo.Env, t.gitLogin(ctx, repo, remote)...)
	_, err := repo.Run(ctx, slices.Concat([]string{"push", "--quiet", "--no-follow-tags", "--recurse-submodules=no"}, options, []string{"--", remote, commit + ":refs/heads/" + branch})...)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		// The next push would hang too, and leave the other sources no time.
		t.postsDown = errors.New(t.w.Config.Lang.F("the push to %s from %s did not end in time; check that remote, or raise %s.timeout",
			"%[2]s から %[1]s への push が時間内に終わりませんでした。リモートを確認するか、%[3]s.timeout を延ばしてください", remote, root, t.Key))
		return t.postsDown
	}
	if err != nil {
		return errors.New(t.w.Config.Lang.F("the push to %s from %s failed (%v); let the token write the repository's contents, and use an https address for that remote",
			"%[2]s から %[1]s への push に失敗しました（%[3]v）。トークンにリポジトリへの書き込みを許可し、リモートには https のアドレスを使ってください", remote, root, err))
	}
	return nil
}
