package agents

// Ending is how an agent's stream of events ended.
type Ending int

const (
	// Complete means that the stream has its final event, or that there was no stream.
	Complete Ending = iota
	// NoFinalEvent means that the stream broke off between tool calls, or that a wrapper
	// printed only a part of it.
	NoFinalEvent
	// InToolCall means that a tool call has no result.
	InToolCall
	// BackgroundTasks means that tasks which the agent started were still running,
	// or that the CLI stopped them after the model's last reply.
	BackgroundTasks
	// Halted means that the CLI stopped the model. [ParsedOutput.Halt] has the reason.
	Halted
)

// Ending returns how the stream ended.
func (r ParsedOutput) Ending() Ending {
	switch {
	case r.Halt != "":
		return Halted
	case r.background.unfinished():
		return BackgroundTasks
	case len(r.openCalls) > 0:
		return InToolCall
	case r.inTurn:
		return NoFinalEvent
	}
	return Complete
}

// Concluded reports whether the agent has printed a result.
func (r ParsedOutput) Concluded() bool { return r.concluded }

// UsageKnown reports whether the tokens and the cost cover the whole run.
func (r ParsedOutput) UsageKnown() bool { return r.usageKnown && !r.inTurn }

// WithUsageOf returns r with the tokens, the cost and the session of a later state. An agent
// that is told to stop prints its usage inside an error, and that error is not its own.
func (r ParsedOutput) WithUsageOf(later ParsedOutput) ParsedOutput {
	r.InputTokens = later.InputTokens
	r.OutputTokens = later.OutputTokens
	r.CostUSD = later.CostUSD
	r.Turns = later.Turns
	r.SessionID = later.SessionID
	r.session = later.session
	r.ownInput = later.ownInput
	r.usageKnown = later.usageKnown
	r.inTurn = later.inTurn
	return r
}

// maxOpenCalls bounds memory for a stream that never reports its tools' results.
const maxOpenCalls = 256

func (r *ParsedOutput) openCall(id string) {
	if len(r.openCalls) < maxOpenCalls {
		r.openCalls = append(r.openCalls, id)
	}
}

func (r *ParsedOutput) closeCall(id string) {
	r.openCalls = without(r.openCalls, id)
}
