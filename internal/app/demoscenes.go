package app

import (
	"context"
	"io"
	"path/filepath"
	"time"

	"nightledger.example/ledger/internal/demo"
	"nightledger.example/ledger/internal/demo/shop"
	"nightledger.example/ledger/notifier/wording"
)

func (p *play) evening(ctx context.Context) {
	l := p.Lang
	p.screen.Remark(l.F("This is a real night in a scratch git repository, shop: its branches, tests, flags and review are real. Only the agent is a scripted stand-in, which calls no model and costs nothing.",
		"一時的な git リポジトリ shop で、本物の夜間バッチを動かします。ブランチもテストもフラグもレビューも本物です。エージェント（stand-in）だけは台本で動く代役です。モデルは呼び出さず、費用もかかりません。"))
	p.screen.Scene(l.F("Evening: you queue four items", "夕方: 作業を4件頼む"))
	for _, task := range shop.Tasks(l) {
		p.enter(ctx, demo.Add(task)...)
	}
}

func (p *play) firstNight(ctx context.Context) {
	p.screen.Scene(p.Lang.F("Night: the agent works, and the tests judge it", "夜: エージェントが作業し、テストで確かめる"))
	p.typed("run")
	report := decode[wording.Report](ctx, p, p, "run")
	if p.err == nil {
		p.screen.Scene(p.Lang.F("Morning: you get one message", "朝: メッセージが1通届く"))
		p.print(report.Text())
	}
}

func (p *play) review(ctx context.Context) {
	p.screen.Scene(p.Lang.F("Review: what each success is worth", "レビュー: それぞれの成功の根拠を見る"))
	p.typed("review")
	list := decode[ReviewList](ctx, p, p, "review")
	for i, item := range list.Items {
		list.Items[i].Repo = filepath.Base(item.Repo)
	}
	if p.err == nil {
		p.screen.Review(list)
	}
}

func (p *play) accept(ctx context.Context) {
	p.screen.Scene(p.Lang.F("One command takes the good work", "問題のない作業を、コマンド1つで取り込む"))
	p.typed("accept", "--all")
	p.print(string(p.run(ctx, p, "accept", "--all")))
	if p.err != nil {
		return
	}
	p.screen.Typed("git", "log", "--oneline")
	var log string
	log, p.err = p.Git().Run(ctx, "log", "--oneline")
	p.print(log)
}

func (p *play) secondNight(ctx context.Context) {
	l, tasks := p.Lang, shop.Tasks(p.Lang)
	p.screen.Scene(l.F("The rest goes back, and the next night does it", "残りは差し戻し、次の夜に仕上げる"))
	p.enter(ctx, "reject", tasks[2].Title, "--why", l.F("Keep the rounding", "丸め方は変えないで"))
	p.enter(ctx, "answer", tasks[3].Title, l.F("Per item", "商品ごと"))
	p.nextNight()
	p.typed("run")
	p.print(decode[wording.Report](ctx, p, io.Discard, "run").Headline)
}

// plainNight is a good night outside git, where no check runs and nothing waits for review.
func (p *play) plainNight(ctx context.Context) {
	l := p.Lang
	p.screen.Remark(l.F("The whole demo, with its branches, tests, flags and review, needs git 2.31 or later, and none was found. Install it, and run `ledger demo` again.",
		"ブランチ、テスト、フラグ、レビューを含むデモには git 2.31 以降が必要ですが、見つかりません。インストールしてから、もう一度 `ledger demo` を実行してください。"))
	p.screen.Remark(l.F("Until then, here are three real nights in a plain folder. The agent is a scripted stand-in, which calls no model and costs nothing.",
		"代わりに、普通のフォルダで本物の夜間バッチを3晩分動かします。エージェントは台本どおりに動く代役（stand-in）で、モデルは呼び出さず、費用もかかりません。"))
	p.screen.Scene(l.F("A good night", "順調な夜"))
	for _, task := range shop.Tasks(l)[:2] {
		p.enter(ctx, "add", task.Title)
	}
	p.typed("run")
	p.print(decode[wording.Report](ctx, p, p, "run").Text())
}

func (p *play) badNights(ctx context.Context) {
	l := p.Lang
	p.screen.Scene(l.F("You also hear of a night that starts late, or never", "開始が遅れた夜も、始まらなかった夜も知らせる"))
	p.nextNight()
	p.run(ctx, io.Discard, "add", l.F("Translate the menus", "メニューを翻訳する"))
	p.Stage = p.At(p.settings.Night.Deadline.After(p.night.Start, p.settings.Zone).Add(-5 * time.Minute))
	p.print(decode[wording.Report](ctx, p, io.Discard, "run").Headline)
	p.nextNight()
	p.Stage = p.At(p.night.End)
	p.print(decode[wording.Report](ctx, p, io.Discard, "verify").Headline)
}
