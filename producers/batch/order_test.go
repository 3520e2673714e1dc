package batch

import (
	"fmt"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/producers/internal/source"
	"nightledger.example/ledger/producers/internal/todo"
	"nightledger.example/ledger/projectors/history"
)

func TestOrderItems(t *testing.T) {
	listed := []source.Item{{ID: "stuck", Line: 1}, {ID: "finished", Line: 2}, {ID: "held", Line: 3, Dropped: events.ReasonBlocked}, {ID: "new", Line: 4}}
	known := map[string]history.Record{"stuck": {Tried: history.Patience}, "finished": {Finished: true}}
	for _, c := range []struct {
		redo  bool
		count int
		want  string
	}{
		{false, 0, "new stuck finished=finished held=blocked"},
		{true, 0, "finished new stuck held=blocked"},
		{false, 1, "new stuck=count finished=finished held=blocked"},
	} {
		run, dropped, _ := Request{Redo: c.redo, Settings: config.Night{Count: c.count}}.orderItems("1", listed, func(id string) history.Record { return known[id] })
		var got []string
		for _, item := range run {
			got = append(got, item.ID)
		}
		for _, item := range dropped {
			got = append(got, fmt.Sprintf("%s=%s", item.ID, item.Reason))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// hash returns the ID under which the history keeps the TODO file at path.
func hash(path string) string { return source.NewTodoFile(path, todo.Options{}).ID() }
