package events

// Spent is what all of a night's attempts used, as far as the agents reported it.
type Spent struct {
	CostUSD      float64 `json:"cost_usd"`
	InputTokens  int64   `json:"input_tokens"`
	OutputTokens int64   `json:"output_tokens"`
	ElapsedMS    int64   `json:"elapsed_ms"`
	// Unpriced counts the attempts that used tokens, or were ended early, and reported no cost.
	Unpriced int `json:"unpriced,omitempty"`
	// EstimatedUSD is what the night's budget counts besides CostUSD, for usage that was not reported.
	EstimatedUSD float64 `json:"estimated_usd,omitempty"`
}
