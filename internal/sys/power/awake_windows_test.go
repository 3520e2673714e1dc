package power

import "testing"

func TestKeepAwake(t *testing.T) {
	release, err := KeepAwake("夜間バッチ")
	if err != nil {
		t.Error(err)
	}
	release()
	release()
}

func TestEachWayOfKeepingAwake(t *testing.T) {
	for name, way := range map[string]func() (func(), error){
		"request": func() (func(), error) { return request("a night") },
		"thread":  holdThread,
	} {
		if release, err := way(); err != nil {
			t.Errorf("%s: %v", name, err)
		} else {
			release()
		}
	}
}
