package agents

// Session is an agent's conversation, after some runs.
type Session struct {
	ID string
	// Used is the sum of those runs' [Result.Usage].
	Used Usage
}

// After returns the session as it is after a run, or nil if that run cannot be resumed. s may be nil.
func (s *Session) After(run Result) *Session {
	if run.Session == "" {
		return s
	}
	if !run.OpaqueSession && !sessionID().MatchString(run.Session) {
		return nil
	}
	next := &Session{ID: run.Session, Used: run.Usage}
	if s != nil && s.ID == run.Session {
		next.Used.InputTokens += s.Used.InputTokens
		next.Used.OutputTokens += s.Used.OutputTokens
		next.Used.CostUSD += s.Used.CostUSD
	}
	return next
}

// usageSince returns what a run alone used. In a resumed session, Codex and Claude Code report
// totals that include the earlier runs. Gemini CLI does not, nor does Claude Code before 2.1.277.
func (r ParsedOutput) usageSince(resumed *Session) Usage {
	own := Usage{InputTokens: r.InputTokens, OutputTokens: r.OutputTokens, CostUSD: r.CostUSD, Turns: r.Turns}
	if resumed == nil || resumed.ID != r.SessionID {
		return own
	}
	total, earlier := r.session, resumed.Used
	if total.CostUSD < earlier.CostUSD || total.InputTokens > 0 && total.InputTokens < earlier.InputTokens+r.ownInput {
		return own
	}
	own.CostUSD -= earlier.CostUSD
	if total.InputTokens > 0 {
		own.InputTokens -= earlier.InputTokens
		own.OutputTokens = max(0, own.OutputTokens-earlier.OutputTokens)
	}
	return own
}
