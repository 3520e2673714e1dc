package agents

// acpTokens is the usage in the answer to a prompt.
type acpTokens struct {
	InputTokens, OutputTokens, TotalTokens             int64
	CachedReadTokens, CachedWriteTokens, ThoughtTokens int64
}

// billed returns the input with the cached tokens, and the output with the thinking tokens. Agents
// differ in whether they have counted those in already, which their total shows.
func (t acpTokens) billed(agent string) (input, output int64) {
	input, output = max(0, t.InputTokens), max(0, t.OutputTokens)
	cached, thought := max(0, t.CachedReadTokens)+max(0, t.CachedWriteTokens), max(0, t.ThoughtTokens)
	if cached > input || t.TotalTokens >= input+output+cached {
		input += cached
	}
	// Gemini CLI leaves its thinking out of both the output and the total.
	if thought > output || t.TotalTokens >= input+output+thought || agent == "gemini-cli" {
		output += thought
	}
	return input, output
}

// claudeAdapter counts its cost anew in each process, as of 0.49.
const claudeAdapter = "@agentclientprotocol/claude-agent-acp"

// usage returns what this run alone used.
func (c *acpRun) usage() Usage {
	t, o := c.turn, c.outcome
	u := Usage{Turns: t.out.Turns}
	u.InputTokens, u.OutputTokens = o.answer.Usage.billed(o.agent.AgentInfo.Name)
	// The cost is the session's. An agent that reports less than the earlier runs cost has begun to count anew.
	switch {
	case t.costUSD == nil:
	case t.costBeforeUSD != nil:
		u.CostUSD = max(0, *t.costUSD-*t.costBeforeUSD)
	case o.resumed && *t.costUSD > c.request.Session.Used.CostUSD && o.agent.AgentInfo.Name != claudeAdapter:
		u.CostUSD = *t.costUSD - c.request.Session.Used.CostUSD
	default:
		u.CostUSD = *t.costUSD
	}
	reported := t.over && (u.InputTokens+u.OutputTokens > 0 || u.CostUSD > 0)
	u.Incomplete = !reported && (t.out.Worked || t.prompted && !t.overInTime)
	return u.plausible()
}
