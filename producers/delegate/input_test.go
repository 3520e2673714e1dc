package delegate

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"
)

func TestAttachInput(t *testing.T) {
	for _, c := range []struct {
		name, input string
		staysOpen   bool
		want        string
	}{
		{"text", "\ufeffa diff", false, "[a diff] true <nil>"},
		{"nothing", " \n", false, "[] true <nil>"},
		{"an idle pipe", "", true, "[] false <nil>"},
		{"a pipe that is never closed", "a log", true, "[a log] false <nil>"},
		{"binary", "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00", false, "[] false standard input is not text"},
		{"too much", strings.Repeat("x", 101), true, "[] false standard input and the prompt are over"},
	} {
		var input io.Reader = strings.NewReader(c.input)
		if c.staysOpen {
			idle, _ := io.Pipe()
			defer idle.Close()
			input = io.MultiReader(input, idle)
		}
		r := Request{room: 100}
		ended, err := r.AttachInput(input, 500*time.Millisecond)
		var attached []string
		for _, file := range r.files {
			attached = append(attached, file.Text)
		}
		if got := fmt.Sprint(attached, ended, err); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
}
