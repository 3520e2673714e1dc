package redact

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

// The cases are split into parts so that no secret scanner takes them for real.
type secretCase struct {
	ID     string   `json:"id"`
	Parts  []string `json:"parts"`
	Secret []string `json:"secret_parts"`
}

func cases(t testing.TB) (all []secretCase) {
	raw, err := os.ReadFile("testdata/secrets.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(raw)) {
		var c secretCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		all = append(all, c)
	}
	return all
}

func TestCases(t *testing.T) {
	for _, c := range cases(t) {
		text := strings.Join(c.Parts, "")
		// An agent's structured output carries the same text inside a JSON string.
		quoted, _ := json.Marshal(text)
		for _, in := range []string{text, string(quoted)} {
			got := New().Text(in)
			if again := New().Text(got); again != got {
				t.Errorf("%s: a second masking made %q of %q", c.ID, again, got)
			}
			if c.Secret == nil && got != in {
				t.Errorf("%s: harmless text became %q", c.ID, got)
			}
			for _, line := range regexp.MustCompile(`\n|\\n`).Split(strings.Join(c.Secret, ""), -1) {
				if line != "" && (strings.Contains(got, line[len(line)-12:]) || strings.Contains(got, line[:12])) {
					t.Errorf("%s: the secret shows in %q", c.ID, got)
				}
			}
		}
	}
}

func TestOtherShapes(t *testing.T) {
	for in, want := range map[string]string{
		"DB_PASSWORD=hunter":                           "DB_PASSWORD=[masked]",
		"redis://:p@ss9word@cache:6379":                "redis://:[masked]@cache:6379",
		"x-api-key: 4f9a8b7c6d5e":                      "x-api-key: [masked]",
		"client_secret = 'two words'":                  "client_secret = '[masked]'",
		"パスワードは「himitsu-99」です":                         "パスワードは「[masked]」です",
		"token = lexer.nextToken(input)":               "",
		"Cache the token: src/auth/token2.go":          "",
		"Add hf_hub_download_with_retry2 helper":       "",
		"http://localhost:3000?x=a@b.com":              "",
		"password=[masked] link":                       "",
		"password: required":                           "",
		"Authorization: Bearer $TOKEN":                 "",
		"export API_KEY=${API_KEY}":                    "",
		"sk-learn-compatible-estimator-for-everything": "",
		`"input_tokens":1200,"cache_read_tokens":300`:  "",
	} {
		if want == "" {
			want = in
		}
		if got := New().Text(in); got != want {
			t.Errorf("%q became %q", in, got)
		}
	}
}

func TestKnownValuesAreMaskedInEverySpelling(t *testing.T) {
	m := New(`plain "words" & more`, "words\" & more still", "no")
	for in, want := range map[string]string{
		`a plain "words" & more still b`:       "a [masked] b",
		`{"t":"plain \"words\" & more"}`:       `{"t":"[masked]"}`,
		`/x/plain+%22words%22+%26+more/y`:      "/x/[masked]/y",
		"plain \x1b[1m\"words\"\x1b[0m & more": "[masked]",
		"no":                                   "no",
	} {
		if got := m.Text(in); got != want {
			t.Errorf("%q became %q", in, got)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, c := range cases(f) {
		f.Add(strings.Join(c.Parts, ""), " after")
	}
	const secret = "Kn0wn-s3cret-value"
	m := New(secret)
	f.Fuzz(func(t *testing.T, before, after string) {
		got := m.Text(before + secret + after)
		if strings.Contains(got, secret) || strings.Contains(got, "\x1b") || !utf8.ValidString(got) {
			t.Fatalf("got %q", got)
		}
	})
}
