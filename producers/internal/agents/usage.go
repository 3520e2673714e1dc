package agents

// Usage is what a run used.
type Usage struct {
	InputTokens, OutputTokens int64
	CostUSD                   float64
	Turns                     int
	// Incomplete is true if the agent worked, and did not report all that it used.
	Incomplete bool
}

// No run uses more than this.
const (
	maxTokens  = 1e11
	maxCostUSD = 1e5
)

// plausible takes a negative or absurd figure as not reported. It would undo or exhaust a budget, and spoil every total.
func (u Usage) plausible() Usage {
	if min(u.InputTokens, u.OutputTokens) < 0 || max(u.InputTokens, u.OutputTokens) > maxTokens {
		u.InputTokens, u.OutputTokens, u.Incomplete = 0, 0, true
	}
	if u.CostUSD < 0 || u.CostUSD > maxCostUSD {
		u.CostUSD, u.Incomplete = 0, true
	}
	return u
}
