package todo

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/redact"
)

// summary lists each entry as title=reason, and each unread list as ?heading@line×length.
func summary(file File) string {
	var parts []string
	for _, e := range file.Entries {
		parts = append(parts, strings.TrimSuffix(e.Title+"="+string(e.Dropped), "="))
	}
	for _, u := range file.Unread {
		parts = append(parts, fmt.Sprintf("?%s@%d×%d", u.Heading, u.Line, u.Length))
	}
	return strings.Join(parts, " | ")
}

func TestPlans(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"boxes under any heading", "# Fix plan\n## High\n- [ ] a\n- [x] b\n## Low\n□ c\n🔲 d\n- ⬜ e\n- [~] f", "a | b=done | c | d | e | [~] f"},
		{"boxes under done and closed headings", "## Completed\n### Week 1\n- [ ] a\n## Notes\n### Later\n- [ ] b\n## Context\n- [ ] c\n## Now\n- [ ] d", "d | ?Context@8×1"},
		{"boxes under settings", "# Plan\n## Settings\n- [ ] a\n### More\n- x\n  - [ ] b\n## 設定\n- [x] c\n- d\n## Done\n### Settings\n- e", "?Settings@3×1 | ?More@5×1"},
		{"tasks below a done or closed heading", "## Completed\n### Tasks\n- [ ] a\n- [x] b\n#### Next steps\n- c\n## Blocked\n### TODO\n- [ ] d\n## Notes\n### Parallel tasks\n- e\n## Now\n- [ ] b", "b=done | b=done | ?Tasks@3×1 | ?Next steps@6×1 | ?TODO@9×1 | ?Parallel tasks@12×1"},
		{"the same without boxes", "## Completed\n### Tasks\n- a\n### 残TODO\n- b\n## Notes\n### Tasks\n- c", "b | c | ?Tasks@3×1"},
		{"a title or background closes no tasks", "# Notes\n## TODO\n- [ ] a\n# Context\n## Tasks\n- [ ] b\n# Settings\n## Tasks\n- [ ] c", "a | b | c"},
		{"tasks in notes about the plan", "# Tasks: X\n- [ ] a\n## Dependencies & Execution Order\n### Parallel tasks (`[P]`)\n- b\n## Implementation Strategy\n### MVP tasks\n- c\n- [ ] d\n### Next steps\n- e", "a | d | e | ?Parallel tasks (`[P]`)@5×1"},
		{"boxes inside a note", "## Phase 1\n- Server\n  - [ ] a\n    - detail\n  - [ ] b\n- Client\n  - [ ] c", "a | b | c"},
		{"an optional task", "# Plan\n- [ ]* 2.1 Test the *cart*\n  - _Requirements: 2_", "2.1 Test the cart"},
		{"open boxes inside a ticked item", "# Plan\n- [x] 1. a\n  - [x] 1.1 b\n  - [ ] 1.2 c", "1. a=done | ?Plan@4×1"},

		{"notes beside boxes", "# Tasks\n## Paths\n- src\n- lib\n  - x\n## Setup\n- [ ] a\n- a remark\n- ✅ b\n## Next steps\n- c", "a | b=done | c | ?Paths@3×2"},
		{"no boxes, so no notes", "# Tasks\n## Screens\n- a\n  - [ ] step\n- b", "a | b"},
		{"a legend", "# Tasks\n## Status legend\n- [ ] not started\n- [x] finished\n## Work\n- [ ] a", "a | ?Status legend@3×2"},
		{"a strategy without boxes", "# Tasks\n- a\n## Implementation Strategy\n### First\n1. b", "a | ?First@5×1"},
		{"headings about tasks", "## 画面\n- [ ] a\n## タスク完了条件\n1. b\n## サブタスクテンプレート\n### 通常のタスク\n1. c", "a | ?タスク完了条件@4×1 | ?通常のタスク@7×1"},

		{"set aside", "# TODO\n## Won’t do\n- [ ] a\n### Tasks\n- b\n## ❌ Declined\n- [ ] c\n## Out of scope for v1\n- [ ] d\n## Ideas (not scheduled)\n- [ ] e\n## やらないこと（今回）\n- [ ] f\n## Phase 3 (on hold)\n- [ ] g", ""},
		{"not set aside", "## Handle declined cards\n- [ ] a\n## Cancelled orders\n- [ ] b", "a | b"},
		{"a dash box", "## TODO\n- [-] a\n## TODO\n- a\n### [-] Task 1: b", "a=blocked | a=duplicate | b=blocked"},

		{"task headings", "### Task 1: a\n**Files:**\n- x\n- [x] y\n### Task 2: b\n- [x] y\n  - [ ] z\n### Task 3: c\n```\n- [x] code\n```\n## 🔲 Task 4: d\n## ⬜️ タスク５：e\n## TASK-6: f\n- [x] y", "a=done | b | c | d | e | f=done"},
		{"a box on another heading", "## 🔲 a\ntext\n## ⬜ Phase 2\n- [ ] b", "a | b"},
		{"completed", "## Tasks\n1. [COMPLETED] a\n### Task 2: b ✅ COMPLETED\n### Task 3: Show completed", "a=done | b=done | Show completed"},

		{"blocked in the body", "- a\n  Blocked: legal\n- b\n  - **Blocked by**: a\n- c\n  __BLOCKED BY：__\n  - a\n### Task 1: d\n\n**Blocked:** yes", "a=blocked | b=blocked | c=blocked | d=blocked"},
		{"not blocked in the body", "- a\n  Blocked by: None - can start\n- b\n  Blocked users: list them\n- c\n  ```\n  blocked: true\n  ```\n- d\n  Blocked: no access yet", "a | b | c | d=blocked"},

		{"labels", "## Login\n**Tasks:**\n- a\n**Deliverables**:\n- x\n\n__Next steps__\n1. b\n## Other\n- y", "a | b | ?Deliverables@5×1 | ?Other@10×1"},
		{"a label inside an item", "## TODO\n1. a\n**Notes:**\n- x\n2. b\n   **Done:**\n   - y\n3. c", "a | b | c"},
		{"a label without headings", "**Screens**\n- a\n\n**Done:**\n- b\n\n---\n- c", "a | c"},
		{"labels in closed sections", "## Done\n**Tasks:**\n- a\n## Blocked\n**Tasks:**\n- b\n## Notes\n### Monday\n**Next steps:**\n- c", ""},

		{"one list", "- a\n  in x\n- a\n  in y\n- **A**\n  in x\n- [x] b\n  one\n- b\n  two", "a | a | A=duplicate | b=done | b"},
		{"one list of long titles", "- Write the import guide for the accounting team in Osaka\n- Write the import guide for the accounting team in Osaka 2", "Write the import guide for the accounting team in Osaka | Write the import guide for the accounting team in Osaka 2"},
		{"stacked lists", "- a\n  new\n---\n- a\n  old\n<!-- NEXT-SESSION -->\n- a\n  older", "a | a=duplicate | a=duplicate"},
		{"stacked task headings", "## Task 1: a\nx\n## Task 2: a\ny\n## Task 1: a\nz", "a | a | a=duplicate"},
		{"phases", "## Phase 1\n- [x] Test\n## Phase 2\n- [ ] Test\n## Phase 3\n- [ ] Test\n## Phase 2\n- [ ] Test", "Test=done | Test | Test | Test=duplicate"},
		{"topics", "# Plan\n## Backend\n- [x] Test\n## Session handling\n- [ ] Test\n### Forms\n- [ ] Test\n## CLI tasks\n- Test\n## 画面\n### Tasks\n- Test", "Test=done | Test | Test=duplicate | Test | Test"},
		{"topics in stacked blocks", "## API\n- [x] a\n## UI\n- [ ] a\n## API\n- [ ] a\n## Web\n- [ ] a\n<!-- NEXT-SESSION -->\n## CLI\n- [ ] a", "a=done | a | a=done | a=done | a=done"},
		{"blocks with titles", "# Login\n## TODO\n- [x] a\n# Search\n## TODO\n- [ ] a", "a=done | a=done"},
		{"headings that are no topics", "## API\n- [x] a\n## Low priority\n- [ ] a\n## Remaining tasks\n- a\n## 4/2\n### UI\n- [ ] a\n## Session 4\n- [ ] a", "a=done | a=done | a=done | a=done | a=done"},

		{"Japanese", "【残TODO】\n●a\n● b（1/30以降）\n●c 12/20以降\n●d １月３０日（金）以降\n●e v1/20以降\n●f 13/40以降\n●g 1/1以降", "a | b（1/30以降）=blocked | c 12/20以降 | d １月３０日（金）以降=blocked | e v1/20以降 | f 13/40以降 | g 1/1以降"},
		{"dates", "- a (not before 3/1)\n- b not before 9/1\n- c 2025/1/30以降\n- d 12/1以降、2/1以降", "a (not before 3/1)=blocked | b not before 9/1 | c 2025/1/30以降 | d 12/1以降、2/1以降=blocked"},

		{"unread lists", "## TODO\n## Bugs\n- a\n\n- b\n\ntext\n1. c\n## Risks\n- none\n## Notes\n- d\n## Done\n- e\n## 前提\n- f", "?Bugs@3×2 | ?Bugs@8×1"},
		{"emphasis", "- ***a*** _b_ __c__ *d* *e*\n- *.go and a*b* snake_case_name\n- ``a ` b`` `*c*` `", "a b c d e | *.go and a*b* snake_case_name | a ` b *c* `"},
	} {
		if got := summary(parse(t, c.source)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

// The notice about an unread list says to add its heading to night.headings.
func TestAnUnreadListRunsOnceItsHeadingIsSet(t *testing.T) {
	for _, heading := range []string{"## Bugs", "## Phase 1", "## 🐛 不具合（優先）", "## Format", "## Legend\n### Tasks", "## Success criteria", "**Deliverables:**"} {
		source := "# Tasks\n- [x] a\n\n" + heading + "\n- b"
		unread := parse(t, source).Unread
		if len(unread) != 1 {
			t.Fatalf("%s: unread is %v", heading, unread)
		}
		if got := summary(parse(t, source, unread[0].Heading)); got != "a=done | b" {
			t.Errorf("%s: got %s", heading, got)
		}
	}
}

func TestEachPhaseKeepsItsIdentityWhenAnEarlierOneIsTicked(t *testing.T) {
	const source = "## Phase 1\n- [ ] Test\n## Phase 2\n- [ ] Test"
	before := parse(t, source).Entries
	after := parse(t, strings.Replace(source, "[ ]", "[x]", 1)).Entries
	if before[0].Identity == before[1].Identity || before[1].Identity != after[1].Identity {
		t.Errorf("before %+v, after %+v", before, after)
	}
}

func TestEachTopicHasItsOwnIdentity(t *testing.T) {
	const source = "## API\n- [ ] Test\n## UI\n- [ ] Test\n## CLI\n- [ ] Test"
	before := parse(t, source).Entries
	after := parse(t, strings.Replace(source, "[ ]", "[x]", 2)).Entries
	if before[0].Identity != "Test" || before[1].Identity == "Test" || before[1].Identity == before[2].Identity || before[2].Identity != after[2].Identity {
		t.Errorf("before %+v, after %+v", before, after)
	}
}

func TestALabelCanBeBackground(t *testing.T) {
	if got := parse(t, "**Context:**\nUse tabs.\n\n**Tasks:**\n- a\n\n**Context:**\nold").Background; got != "**Context:**\nUse tabs." {
		t.Errorf("got %q", got)
	}
}

func TestSecretsAreMaskedBeforeMarkupIsRemoved(t *testing.T) {
	for _, secret := range []string{
		"Kd8-_papaya_-Vn41", "a-*papaya*-b", "**papaya**9", "x`papaya`y", "[x] papaya", "papaya (done)", "~~papaya~~1", "papaya: 1. b",
		"papaya<!--c-->d", "Task 1: papaya", "papaya**:", "_papaya_" + strings.Repeat("0a1B", 5000),
	} {
		for _, shape := range []string{"- %s", "- [x] Use %s", "- **Use %s** today", "- Use `%s`", "## Task 2: %s", "## %s\n- a", "# Plan\n**%s**\n- a", "- ⛔ %s <!-- note -->"} {
			source := fmt.Sprintf(shape, secret)
			file, err := Parse(source, Options{Mask: redact.New(secret).Text})
			if got := summary(file); err != nil || got == "" || strings.Contains(got, "papaya") {
				t.Errorf("%.60q gave %.60q, %v", source, got, err)
			}
			for i, e := range parse(t, source).Entries {
				if masked := file.Entries[i]; masked.Identity != e.Identity || masked.Dropped != e.Dropped {
					t.Errorf("%.60q: masking changed more than the title", source)
				}
			}
		}
	}
}

func TestLimits(t *testing.T) {
	long := strings.Repeat("a", maxTitle)
	var distinct strings.Builder
	for i := range maxOpen + 1 {
		fmt.Fprintln(&distinct, "- item", i)
	}
	for name, c := range map[string]struct {
		source string
		want   LimitError
	}{
		"lines":                 {strings.Repeat("- a\n", 2_000_000), LimitError{events.ReasonTodoLines, maxLines}},
		"items":                 {strings.Repeat("- a\n", maxEntries+1), LimitError{events.ReasonTodoEntries, maxEntries}},
		"headings":              {strings.Repeat("# a\n", maxEntries+1), LimitError{events.ReasonTodoEntries, maxEntries}},
		"settings":              {"- a\n" + strings.Repeat(" agent: b\n", maxEntries+1), LimitError{events.ReasonTodoEntries, maxEntries}},
		"long title":            {"- a\n- " + long, LimitError{events.ReasonTodoLongLine, 2}},
		"long heading":          {"# " + long, LimitError{events.ReasonTodoLongLine, 1}},
		"all titles":            {strings.Repeat("- "+long[:1000]+"\n", 4000), LimitError{events.ReasonTodoTitles, 3}},
		"open items":            {distinct.String(), LimitError{events.ReasonTodoOpenItems, maxOpen}},
		"secrets":               {strings.Repeat("- Use --token=ab12cd34, password=ef56gh78 and bearer ij90\n", 14_000), LimitError{events.ReasonTodoSecrets, 1500}},
		"a label in each title": {source: strings.Repeat("- Rotate the API key: do it on the staging server first\n", 10_000)},
		"escapes":               {"- a\n" + strings.Repeat("\x1b[0m", maxSymbols+1), LimitError{events.ReasonTodoSymbols, maxSymbols}},
		"ligatures":             {strings.Repeat("- "+strings.Repeat("\ufdfa", 100)+"\n", 1000), LimitError{events.ReasonTodoSymbols, maxSymbols}},
		"prose about secrets":   {source: strings.Repeat("- Auth: pass the private key, cookie and token to the task-runner at https://example.com/\n", 10_000)},
		"Japanese":              {source: strings.Repeat("- パスワードのダイアログで、がぎぐげごとＡＢＣ①を検証する\n", 10_000)},
		"long body":             {source: "- a\n  " + long + long},
		"long plan":             {source: strings.Repeat("## Part\n- [ ] a\n  agent: b\n", 10_000)},
	} {
		_, err := Parse(c.source, Options{Mask: redact.New().Text})
		var got LimitError
		if limit, ok := errors.AsType[*LimitError](err); ok {
			got = *limit
		}
		if got != c.want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
