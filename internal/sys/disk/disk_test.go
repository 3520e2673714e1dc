package disk

import "testing"

func TestSyncedFolders(t *testing.T) {
	for path, want := range map[string]string{
		`C:\Users\me\OneDrive - Company\.nightledger`: "OneDrive - Company", "/Users/me/Library/CloudStorage/x": "CloudStorage",
		"/home/me/Dropbox (Team)/ledger": "Dropbox (Team)", `G:\マイドライブ\ledger`: "マイドライブ", "/home/me/dropboxes/.nightledger": "",
	} {
		if got := Synced(path); got != want {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestAFolderHasRoomAndAMissingOneAnError(t *testing.T) {
	info, err := Stat(t.TempDir())
	if _, missing := Stat(t.TempDir() + "/no/such"); err != nil || info.Free == 0 || missing == nil {
		t.Errorf("got %+v, %v, %v", info, err, missing)
	}
}
