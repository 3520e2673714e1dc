// Package budget folds a day's claims into its allowance of unattended calls.
//
// A caller appends its claim, and then reads the day's claims back. All callers see the same
// order, so they agree without a lock on which claims are granted.
package budget

import "nightledger.example/ledger/events"

// Allowance is the count of a day's unattended calls.
type Allowance struct {
	Day string `json:"day"`
	// Account is empty for a host's own allowance.
	Account   string `json:"account,omitempty"`
	Cap       int    `json:"cap"`
	Used      int    `json:"used"`
	Remaining int    `json:"remaining"`

	granted map[string]bool
}

// Fold reads the events of the night that has the day's date, in log order. Each claim
// on the account is judged by the cap that it was made under, and what remains by the cap of today.
func Fold(all []events.Event, day, account string, perDay int) Allowance {
	a := Allowance{Day: day, Account: account, Cap: perDay, granted: map[string]bool{}}
	for _, e := range all {
		if claim, ok := e.Data.(events.Claim); ok && claim.Account == account && len(a.granted) < claim.Cap {
			a.granted[e.ID] = true
		}
	}
	a.Used = len(a.granted)
	a.Remaining = max(0, perDay-len(a.granted))
	return a
}

// Granted reports whether the claim with this event ID was granted.
func (a Allowance) Granted(id string) bool { return a.granted[id] }
