// Package shop is the project that the demo works on: its files, its tasks, a scripted agent that
// does them, and a runner for its tests.
//
// The project is Python, and pytest runs it. The demo cannot count on either, so [Test] evaluates
// the little of the language that the project uses.
package shop

import "nightledger.example/ledger/internal/text"

// Check runs the project's tests. It is an alias in the repository's git settings, which spells
// the same in every system's shell and holds the program's path once.
const Check = "git " + Alias

// Alias is the name of the git alias that calls [Test].
const Alias = "demo-test"

// Files returns the first commit's files by their paths.
func Files(l text.Lang) map[string]string {
	return map[string]string{
		"README.md": l.F("# shop\n\nThe prices of a made-up shop, in cents. `%s` runs the tests.\n", "# shop\n\n架空の店の価格計算です（単位は円）。テストは `%s` で実行します。\n", Check),
		"shipping.py": `def shipping(subtotal):
    return 0 if subtotal > 5000 else 500
`,
		"tax.py": `def tax(subtotal):
    return (subtotal * 10 + 50) // 100
`,
		"total.py": `from shipping import shipping
from tax import tax


def total(subtotal):
    return subtotal + tax(subtotal) + shipping(subtotal)
`,
		"test_shipping.py": `from shipping import shipping


def test_only_small_orders_pay():
    assert shipping(2000) == 500
    assert shipping(8000) == 0
`,
		"test_tax.py": `from tax import tax


def test_is_a_tenth():
    assert tax(2000) == 200


def test_rounds_half_up():
    assert tax(1995) == 200
    assert tax(1994) == 199
`,
		"test_total.py": `from total import total


def test_small_order():
    assert total(2000) == 2700
`,
		knownBug: `from shipping import shipping


def test_free_at_the_limit():
    assert shipping(5000) == 0
`,
	}
}

// knownBug has a test that fails at first. It runs only if it is named.
const knownBug = "bugs/free_shipping.py"
