package text

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestAMessageIsTranslatedInsideOtherErrors(t *testing.T) {
	inner := F("%q is bad: %v", "%q は誤りです: %v", "100%d", fs.ErrNotExist)
	err := fmt.Errorf("--from: %w", F("%v; fix it", "%v。直してください", fmt.Errorf("a.toml: %w", inner)))
	for got, want := range map[string]string{
		err.Error():                          `--from: a.toml: "100%d" is bad: file does not exist; fix it`,
		Japanese.Error(err):                  `--from: a.toml: "100%d" は誤りです: file does not exist。直してください`,
		Japanese.F("(%v)", "（%v）", inner):    `（"100%d" は誤りです: file does not exist）`,
		Japanese.Error(Either("5%", "5%です")): "5%です",
		Japanese.F("%v", "%v", &fs.PathError{Op: "open", Path: "a", Err: fs.ErrPermission}): "a へのアクセス権がありません",
		Japanese.Error(fs.ErrClosed): fs.ErrClosed.Error(),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if !errors.Is(err, fs.ErrNotExist) {
		t.Error("the cause is lost")
	}
}
