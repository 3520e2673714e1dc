// Package pathmap translates host paths into those of an agent in WSL or another sandbox,
// and back. It works on text alone, so that it is the same on every system.
package pathmap

import (
	"cmp"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/text"
)

// mount is one folder under its two names, each without a final separator.
type mount struct{ ours, theirs string }

// Mapper translates for one agent at work in one folder. The zero Mapper changes nothing.
type Mapper struct {
	mounts []mount
	wsl    bool
}

// For returns the Mapper of an agent that works in dir.
func For(agent config.Agent, dir string) Mapper {
	s := Mapper{wsl: agent.WSL}
	for ours, theirs := range agent.Mounts {
		if ours == config.WorkdirMark {
			ours = dir
		}
		s.mounts = append(s.mounts, mount{strings.TrimRight(ours, `/\`), strings.TrimRight(theirs, "/")})
	}
	order.By(s.mounts, func(a, b mount) int { return cmp.Compare(a.ours, b.ours) })
	if !s.wsl {
		return s
	}
	for drive := 'a'; drive <= 'z'; drive++ {
		s.mounts = append(s.mounts, mount{strings.ToUpper(string(drive)) + ":", "/mnt/" + string(drive)})
	}
	// Work inside the distribution is reached from Windows through a share.
	if share := wslShare().FindString(dir); share != "" && strings.HasPrefix(dir, share) {
		top, _, _ := strings.Cut(strings.TrimLeft(dir[len(share):], `\/`), `\`)
		s.mounts = append(s.mounts, mount{share + `\` + top, "/" + top})
	}
	return s
}

// Foreign reports whether the agent sees another file system than ours.
func (s Mapper) Foreign() bool { return len(s.mounts) > 0 }

var wslShare = text.Pattern(`(?i)\\\\wsl(?:\$|\.localhost)\\[\w.-]+`)

// windows reports whether a host folder is written with backslashes, and in any case.
func windows(ours string) bool { return !strings.HasPrefix(ours, "/") && ours != "" }

// ToAgent translates every host path in a text to the agent's.
func (s Mapper) ToAgent(text string) string {
	mounts := s.mounts
	if s.wsl {
		for _, share := range slices.Compact(wslShare().FindAllString(text, 100)) {
			mounts = append(slices.Clip(mounts), mount{share, ""})
		}
	}
	return translate(text, mounts, func(m mount) (from, to string) { return m.ours, m.theirs })
}

// ToHost translates every path of the agent's in a text to the host's.
func (s Mapper) ToHost(text string) string {
	return translate(text, s.mounts, func(m mount) (from, to string) { return m.theirs, m.ours })
}

// translate replaces the longest folder that fits wherever a path begins, and converts the
// separators of what follows.
func translate(text string, mounts []mount, direction func(mount) (from, to string)) string {
	if len(mounts) == 0 {
		return text
	}
	matchAt := func(at int) (best, to string) {
		if at == 0 || !inName(text[at-1]) && text[at-1] != '/' && text[at-1] != '\\' {
			for _, m := range mounts {
				if from, its := direction(m); len(from) > len(best) && hasFolderPrefix(text[at:], from) {
					best, to = from, its
				}
			}
		}
		return best, to
	}
	var out strings.Builder
	for at := 0; at < len(text); {
		best, to := matchAt(at)
		if best == "" {
			out.WriteByte(text[at])
			at++
			continue
		}
		at += len(best)
		rest := text[at : at+folderPartLength(text[at:], windows(best))]
		// The next path may follow with no space between, as in Japanese.
		for i := 1; i < len(rest); i++ {
			if next, _ := matchAt(at + i); next != "" {
				rest = rest[:i]
			}
		}
		at += len(rest)
		if windows(to) {
			rest = cmp.Or(strings.ReplaceAll(rest, "/", `\`), root(to))
		} else if windows(best) {
			rest = strings.ReplaceAll(strings.ReplaceAll(rest, `\\`, "/"), `\`, "/")
		}
		out.WriteString(cmp.Or(to+rest, "/"))
	}
	return out.String()
}

// root completes a bare drive, which by itself would mean that drive's current folder.
func root(folder string) string {
	if strings.HasSuffix(folder, ":") {
		return `\`
	}
	return ""
}

func inName(c byte) bool {
	return c == '_' || c == '-' || c == '.' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// hasFolderPrefix reports whether text begins with the whole of a folder's path.
func hasFolderPrefix(text, folder string) bool {
	if len(text) < len(folder) || text[0]|0x20 != folder[0]|0x20 {
		return false
	}
	head, rest := text[:len(folder)], text[len(folder):]
	if head != folder && (!windows(folder) || !strings.EqualFold(strings.ReplaceAll(head, "/", `\`), folder)) {
		return false
	}
	// "Plan A: …" names no drive, and "a://b" is a URL.
	if strings.HasSuffix(folder, ":") {
		return strings.HasPrefix(rest, `\`) || strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "//")
	}
	rest = strings.TrimPrefix(rest, ".") // A sentence may end here.
	return rest == "" || !inName(rest[0])
}

// folderPartLength returns the length of the folders that text begins with, up to their last
// separator. A folder's name may hold spaces, though not at its ends.
func folderPartLength(text string, backslashes bool) (length int) {
	separators := "/"
	if backslashes {
		separators = `/\`
	}
	for at := 0; at < len(text) && strings.IndexByte(separators, text[at]) >= 0; {
		length = at + 1
		next := strings.IndexAny(text[length:min(len(text), length+255)], separators+"\n\t:*?\"<>|`")
		name := text[length : length+max(0, next)]
		if next < 0 || name != strings.TrimSpace(name) || strings.Contains(name, ", ") || strings.Contains(name, ". ") || strings.ContainsAny(name, "。、") {
			break
		}
		// After a space, a slash more likely begins another path than goes on with this one.
		at = length + next
		if backslashes && text[at] == '/' && text[length-1] == '\\' && strings.Contains(name, " ") {
			break
		}
	}
	return length
}

// Environ translates the variables that are set for the agent. In WSL only those that
// WSLENV names arrive, so it names them.
func (s Mapper) Environ(own []string, wslenv string) (translated []string) {
	names := strings.FieldsFunc(wslenv, func(r rune) bool { return r == ':' })
	for _, pair := range own {
		name, value, _ := strings.Cut(pair, "=")
		translated = append(translated, name+"="+s.ToAgent(value))
		// A /p from an outer WSLENV would have the value translated twice.
		names = append(slices.DeleteFunc(names, func(other string) bool { return other == name || strings.HasPrefix(other, name+"/") }), name)
	}
	if s.wsl {
		translated = append(translated, "WSLENV="+strings.Join(names, ":"))
		// Without this, wsl.exe prints its own errors in UTF-16.
		translated = append(translated, "WSL_UTF8=1")
	}
	return translated
}
