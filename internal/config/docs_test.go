package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// dottedKeys lists every key below a table, as the docs spell it: night.count, agents.NAME.model.
func dottedKeys(prefix string, table reflect.Type) (all []string) {
	for field := range table.Fields() {
		name, inner := field.Tag.Get("toml"), field.Type
		if name == "" {
			continue
		}
		if inner.Kind() == reflect.Map && inner.Elem().Kind() == reflect.Struct {
			name += ".NAME"
		}
		if slices.Contains([]reflect.Kind{reflect.Map, reflect.Slice, reflect.Pointer}, inner.Kind()) {
			inner = inner.Elem()
		}
		var below []string
		if inner.Kind() == reflect.Struct {
			below = dottedKeys(prefix+name+".", inner)
		}
		all = append(all, below...)
		if below == nil {
			all = append(all, prefix+name)
		}
	}
	return all
}

func TestDocsNameEveryKey(t *testing.T) {
	page, err := os.ReadFile("../../docs/settings.md")
	keys := dottedKeys("", reflect.TypeFor[file]())
	if err != nil || !slices.Contains(keys, "agents.NAME.model") {
		t.Fatal(err, keys)
	}
	for _, key := range keys {
		if !strings.Contains(string(page), "`"+key+"`") {
			t.Errorf("docs/settings.md does not name `%s`", key)
		}
	}
}

func TestDocsNameNoKeyThatIsGone(t *testing.T) {
	keys := dottedKeys("", reflect.TypeFor[file]())
	mention := regexp.MustCompile("`((?:night|delegate|budget|retention|agents|notify|log)\\.[\\w.]+)[` ]")
	top, _ := filepath.Glob("../../*.md")
	pages, _ := filepath.Glob("../../docs/*.md")
	mentions := 0
	for _, path := range append(pages, top...) {
		page, _ := os.ReadFile(path)
		for _, match := range mention.FindAllStringSubmatch(string(page), -1) {
			mentions++
			if !slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key+".", match[1]+".") }) {
				t.Errorf("%s: there is no key %s", filepath.Base(path), match[1])
			}
		}
	}
	if mentions == 0 {
		t.Error("no page names a key")
	}
}
