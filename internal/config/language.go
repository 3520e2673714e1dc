package config

import (
	"cmp"
	"os"
	"strings"
	"sync"

	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
)

// Language returns the language that [Load] would choose. It writes nothing, so it also suits a
// home that does not exist yet. An empty dir stands for no home.
func Language(dir home.Dir) text.Lang {
	if dir == "" {
		return language("")
	}
	source, unreadable := readSource(dir)
	c, err := parse(dir, source, unreadable...)
	if err == nil && c.checkLost(dir) != nil {
		c.useLastGood(dir)
	}
	return language(c.Lang)
}

// cachedLocale spares macOS a second process.
var cachedLocale = sync.OnceValue(systemLocale)

// language returns the language of LEDGER_LANG, or else the configured one, or else the locale's.
func language(configured text.Lang) text.Lang {
	if lang, ok := text.ParseLang(os.Getenv("LEDGER_LANG")); ok {
		return lang
	}
	if configured != "" {
		return configured
	}
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	if locale == "" {
		locale = cachedLocale()
	}
	lang, _ := text.ParseLang(locale)
	return lang
}

// languageLine also matches a line that is itself the mistake: with a short key, a colon, or
// without plain quotes.
var languageLine = text.Pattern(`^lang(?:uage)?\s*[=:][\s"'“”‘’「]*([\pL_.-]+)`)

// languageOfBroken returns the language that broken settings ask for, or else that of the last good
// ones, or else "". It reads lines, since the decoder stops at the first mistake.
func languageOfBroken(dir home.Dir, source Source) text.Lang {
	inEnv := false
	for line := range strings.Lines(source.TOML) {
		line = strings.TrimSpace(text.Fold(line))
		if strings.HasPrefix(line, "[") {
			inEnv = strings.Contains(line, ".env")
		}
		// In an env table, LANG is a child's variable.
		if match := languageLine().FindStringSubmatch(line); match != nil && !inEnv {
			if lang, ok := text.ParseLang(match[1]); ok {
				return lang
			}
		}
	}
	good, _ := readLastGood(dir)
	return good.Language
}
