package batch

import (
	"fmt"
	"strings"
	"testing"
)

func TestAfterOrdersThePlan(t *testing.T) {
	r := tokyo(t, "")
	for list, want := range map[string]string{
		"c;after: b|b;after: A|a":                              "a b<a c<b",
		"c;after: a;after: b|b|a":                              "a b c<a<b",
		"page;**After:** `page tw` # note|page two":            "page two page<page two",
		"x;after: page|page|page two":                          "page x<page page two",
		"x;after: pa|page|page two":                            "x page page two warned",
		"x;after: lunch, tell the team":                        "x warned",
		"x;after: old|[x] old":                                 "x",
		"x;after: held|⛔ held":                                 "x<⛔ held",
		"x;after: x|y":                                         "x! y",
		"a;after: b;after: c|b;after: a|c;after: b|d;after: c": "a! b! c! d<c",
	} {
		_, plan := r.plan(strings.Split(strings.ReplaceAll(list, ";", "\n  "), "|")...)
		var got []string
		for _, item := range plan.Items {
			word := item.Title
			for _, id := range item.awaits {
				word += "<" + plan.titles[id]
			}
			if item.Fault != "" {
				word += "!"
			}
			got = append(got, word)
		}
		if len(plan.Warnings) > 0 {
			got = append(got, "warned")
		}
		if fmt.Sprint(got) != "["+want+"]" {
			t.Errorf("%s: got %v, want %s", list, got, want)
		}
	}
}
