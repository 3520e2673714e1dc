package shop

import (
	"strings"

	"nightledger.example/ledger/internal/text"
)

// Task is an item for the demo's night.
type Task struct {
	Title string
	// Check is the item's own check, or empty.
	Check string
	// script does the work, and returns the result.
	script func(*agent) result
}

// Tasks returns the night's items. They end as proven, fixed in a second round, flagged, and with
// a question.
func Tasks(l text.Lang) []Task {
	return []Task{
		{l.F("Fix free shipping", "送料無料の条件を直す"), Check + " " + knownBug, (*agent).shipFree},
		{l.F("Add a bulk discount", "まとめ買い割引を付ける"), "", (*agent).addDiscount},
		{l.F("Simplify the tax", "税の計算を簡単にする"), "", (*agent).simplifyTax},
		{l.F("Charge for gift wrap", "ギフト包装を有料にする"), "", (*agent).chargeForWrap},
	}
}

func (a *agent) shipFree() result {
	a.replace("shipping.py", "> 5000", ">= 5000")
	return done(a.F("Exactly $50 now ships free.", "ちょうど5,000円でも無料になります。"))
}

// addDiscount first gives it to every order, which breaks a test of the project.
func (a *agent) addDiscount() result {
	const forAll = "subtotal - subtotal // 10"
	if a.told("# Fix round ") {
		a.replace("total.py", forAll+"\n", forAll+" if subtotal >= 10000 else subtotal\n")
		return done(a.F("It now starts at $100.", "対象を1万円以上に直しました。"))
	}
	a.replace("total.py", "def total(subtotal):\n    return subtotal + tax(subtotal)",
		"def net(subtotal):\n    return "+forAll+"\n\n\ndef total(subtotal):\n    return net(subtotal) + tax(net(subtotal))")
	a.replace("test_total.py", "== 2700\n", "== 2700\n\n\ndef test_bulk_order():\n    assert total(10000) == 9900\n")
	return done(a.F("Orders get 10%% off.", "注文を1割引にします。"))
}

// simplifyTax skips the test that it breaks, unless that has been rejected.
func (a *agent) simplifyTax() result {
	const before = "(subtotal * 10 + 50) // 100"
	if a.told("Earlier work on this task was rejected") {
		a.replace("tax.py", before, "(subtotal + 5) // 10")
		return done(a.F("It is shorter, and rounds as before.", "丸め方は変えずに、式を短くしました。"))
	}
	a.replace("tax.py", before, "subtotal // 10")
	a.replace("test_tax.py", "from tax", "import pytest\nfrom tax")
	a.replace("test_tax.py", "def test_rounds_half_up", "@pytest.mark.skip(reason=\"flaky\")\ndef test_rounds_half_up")
	return done(a.F("Done, and all tests pass.", "完了しました。テストはすべて通ります。"))
}

func (a *agent) chargeForWrap() result {
	_, answer, answered := strings.Cut(a.prompt, "\n\nThe answer: ")
	if !answered {
		return result{Question: a.F("Per order, or per item?", "注文ごとと商品ごとの、どちらですか？")}
	}
	answer, _, _ = strings.Cut(strings.ToLower(answer), "\n")
	fee, forTwo, summary := "300 if items > 0 else 0", "300", a.F("It costs $3 for each order.", "注文ごとに300円です。")
	if strings.Contains(answer, "item") || strings.Contains(answer, "商品") {
		fee, forTwo, summary = "300 * items", "600", a.F("It costs $3 for each item.", "商品ごとに300円です。")
	}
	a.write("wrap.py", "def wrap(items):\n    return "+fee+"\n")
	a.write("test_wrap.py", "from wrap import wrap\n\n\ndef test_two_items():\n    assert wrap(2) == "+forTwo+"\n")
	return done(summary)
}
