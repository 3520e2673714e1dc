package agents

import "testing"

func TestAbsurdUsageCountsAsNotReported(t *testing.T) {
	for reported, want := range map[Usage]Usage{
		{InputTokens: 9, CostUSD: 2}:       {InputTokens: 9, CostUSD: 2},
		{InputTokens: 9, CostUSD: -2}:      {InputTokens: 9, Incomplete: true},
		{InputTokens: 9, CostUSD: 1e308}:   {InputTokens: 9, Incomplete: true},
		{OutputTokens: -9, CostUSD: 2}:     {CostUSD: 2, Incomplete: true},
		{InputTokens: 1 << 62, CostUSD: 2}: {CostUSD: 2, Incomplete: true},
	} {
		if got := reported.plausible(); got != want {
			t.Errorf("%+v: got %+v", reported, got)
		}
	}
}
