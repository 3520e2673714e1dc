package redact

import (
	"slices"
	"strings"
)

// Pieces masks a text whose pieces are stored one by one, and may end inside a secret.
type Pieces struct {
	// before is the end of the pieces so far.
	before string
}

// piecesContext is how much of the earlier pieces is read again. It holds a private key.
const piecesContext = 4 << 10

// keyFiller gives the start of a key the shape of a whole one.
const keyFiller = "0123456789ABCDEFGHIJ"

// Mask returns the next piece masked, also where it continues a secret or ends in the start of one.
func (p *Pieces) Mask(m *Masker, piece string) string {
	// A key may begin a new message, straight after the last word of another.
	firstLine, _, _ := strings.Cut(piece, "\n")
	if slices.ContainsFunc(findShapes(firstLine+keyFiller, keyShapes), func(key span) bool { return key.start == 0 }) {
		p.before += " "
	}
	joined := p.before + piece
	old, whole := m.unfinished(p.before), m.unfinished(joined)
	p.before = strings.ToValidUTF8(joined[max(0, len(joined)-piecesContext):], "")
	same := 0
	for same < min(len(old), len(whole)) && old[same] == whole[same] {
		same++
	}
	return whole[same:]
}

// unfinished masks a text that may go on.
func (m *Masker) unfinished(s string) string {
	cut := len(s)
	lastLine := strings.LastIndexByte(s, '\n') + 1
	for _, key := range findShapes(s[lastLine:]+keyFiller, keyShapes) {
		if lastLine+key.end > len(s) {
			cut = min(cut, lastLine+key.start)
		}
	}
	if m != nil {
		for _, value := range m.known {
			for n := minLength; n < len(value); n++ {
				if strings.HasSuffix(s, value[:n]) {
					cut = min(cut, len(s)-n)
				}
			}
		}
	}
	if cut == len(s) {
		return m.Text(s)
	}
	// A cut inside a whole secret would leave its start unmasked.
	for _, whole := range m.find(s[lastLine:], allShapes) {
		if lastLine+whole.end > cut {
			cut = min(cut, lastLine+whole.start)
		}
	}
	return m.Text(s[:cut]) + Mask
}
