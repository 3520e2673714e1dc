package transcode

import (
	"errors"
	"unicode/utf8"
)

// Fit returns a msgpack value that takes at most size bytes in either format,
// and whether it had to be cut. Texts are shortened first, down to a length that
// leaves every ID and time whole, and then lists.
func Fit(in []byte, size int) (out []byte, cut bool, err error) {
	if err := Check(in); err != nil {
		return nil, false, err
	}
	// JSON takes at most six bytes for one of msgpack.
	if len(in) <= size/6 {
		return in, false, nil
	}
	if asJSON, _ := ToJSON(nil, in); max(len(in), len(asJSON)) <= size {
		return in, false, nil
	}
	const shortestText = 256
	for l := (limits{text: size, elements: size, most: size}); l.elements > 0; {
		if l.text > shortestText {
			l.text = l.text * 3 / 4
		} else {
			l.elements = l.elements * 3 / 4
		}
		asJSON, _ := l.write(nil, in)
		if len(asJSON) > size {
			continue
		}
		out, err = FromJSON(asJSON)
		if err != nil || len(out) <= size {
			return out, true, err
		}
	}
	return nil, false, errors.New("the data cannot be cut to size")
}

func shorten(s []byte, size int) []byte {
	if len(s) <= size {
		return s
	}
	for size > 0 && !utf8.RuneStart(s[size]) {
		size--
	}
	return append(s[:size:size], "…"...)
}
