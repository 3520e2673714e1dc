package agents

import "strings"

// maxReplySize bounds a reply that comes in pieces.
const maxReplySize = 256 << 10

// beginReply starts a turn of an agent whose reply comes in pieces.
func (r *ParsedOutput) beginReply() {
	r.Turns++
	r.Reply = ""
	r.Notice = ""
	r.replyCut = false
	r.Worked = true
}

// appendReply adds a piece of the reply.
func (r *ParsedOutput) appendReply(piece string) {
	if r.replyCut {
		return
	}
	r.Reply += piece
	if len(r.Reply) > maxReplySize {
		r.replyCut = true
		r.Reply = cutAtLineBreak(r.Reply)
	}
}

// cutAtLineBreak drops the unfinished line of a text that is too long, because half of a secret would not be masked.
func cutAtLineBreak(s string) string { return s[:strings.LastIndexByte(s, '\n')+1] + "…" }
