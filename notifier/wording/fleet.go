package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
)

// fleetNote describes the evidence about a cluster, or about another host. It is empty for any other.
func (w Words) fleetNote(n events.Note) string {
	cut := events.CutOff{Reason: n.Reason, Detail: n.Detail}
	switch n.Topic {
	case events.TopicUnheard:
		return w.F("%s was due at %s, and has recorded nothing. It is off or cannot reach the cluster, or its scheduler did not fire. If it is no longer used, run `ledger hosts retire %[1]s`.",
			"%s は %s に動く予定でしたが、記録が届いていません。電源・ネットワーク・スケジューラを確認してください。廃止した場合は `ledger hosts retire %[1]s` を実行してください。", n.Subject, dayAndTime(n.At))
	case events.TopicFellSilent:
		return w.F("%s went silent in the middle of its run. It has died, is asleep, or is cut off from the cluster.", "%s からの記録が実行の途中で途絶えました。停止・スリープ・クラスタとの切断のいずれかです。", n.Subject)
	case events.TopicLastEvent:
		what := string(n.Reason)
		if n.Detail != "" {
			what = w.F(`%s of "%s"`, "%s「%s」", what, n.Detail)
		}
		return w.F("Its last event: %s, at %s.", "最後のイベント: %s（%s）。", what, dayAndTime(n.At))
	case events.TopicJoined:
		return w.F("The host published these times at %s, after this night was due.", "このホストが予定時刻を公開したのは、開始予定より後の %s です。", dayAndTime(n.At))
	case events.TopicCluster:
		return w.F("%s This host's events are safe in its journal, and are shipped later.", "%sこのホストのイベントはジャーナルに保存されており、後で送信されます。", w.CutOff(cut))
	case events.TopicAlone:
		return w.F("From %s this host could not use the cluster for a time (%s), and decided cooldowns and the allowance from its own journal.",
			"%s から一時クラスタを使えず（%s）、休止と無人実行の枠をこのホストのジャーナルだけで判断しました。", dayAndTime(n.At), n.Detail)
	case events.TopicOtherHome:
		return w.F("Another home (%s) has used this host name on the cluster, so the nights of both are counted together. Give one of them another host in its ledger.toml. If this home replaces that one, or was restored from a backup, do nothing: this notice ends by itself.",
			"別のホーム（%s）がクラスタで同じホスト名を使っており、両方の夜がまとめて集計されています。どちらかの ledger.toml で host を別の名前にしてください。このホームがその置き換えやバックアップからの復元であれば、対応は不要です（この通知は自然に止まります）。",
			cmp.Or(n.Detail, w.F("on an older release", "旧バージョン")))
	case events.TopicHazards:
		return w.Hazards(strings.Split(n.Detail, ", "))
	default:
		return ""
	}
}

// CutOff says why the cluster cannot be used, and how to fix it.
func (w Words) CutOff(c events.CutOff) string {
	switch c.Reason {
	case events.ReasonRefused:
		return w.F("The cluster does not let this host in (%s). Check host, and the credentials and TLS files under [log].", "クラスタに接続を拒否されました（%s）。host と、[log] の認証情報・TLS ファイルを確認してください。", c.Detail)
	case events.ReasonUnusable:
		return w.F("The cluster cannot be used (%s). Correct the servers, or log.stream and log.replicas.", "クラスタを使えません（%s）。サーバーの設定か、log.stream と log.replicas を直してください。", c.Detail)
	default:
		return w.F("The cluster cannot be reached (%s). Check the network, the servers and log.url.", "クラスタに接続できません（%s）。ネットワーク、サーバー、log.url を確認してください。", c.Detail)
	}
}

// Hazards says that the stream has unsafe settings.
func (w Words) Hazards(settings []string) string {
	return w.F("The cluster's stream may lose events: %s. ledger leaves it as it is; correct it with `nats stream edit`.",
		"クラスタのストリームがイベントを失いうる設定です: %s。ledger は変更しないため、`nats stream edit` で直してください。", strings.Join(settings, ", "))
}

// silentHostHeadline returns the headline for another host that made no verdict itself, or "".
func (w Words) silentHostHeadline(v events.Verdict, ran string) string {
	has := func(topic events.Topic) bool {
		return slices.ContainsFunc(v.Evidence, func(n events.Note) bool { return n.Topic == topic })
	}
	switch {
	case has(events.TopicUnheard):
		return w.F("nothing was heard from it", "応答がありません")
	case has(events.TopicFellSilent) && v.Counts.Planned == 0:
		return w.F("went silent before its plan", "計画の記録前に応答が途絶えました")
	case has(events.TopicFellSilent):
		return w.F("went silent at %s | %d left", "%s で応答が途絶えました｜未消化%d件", ran, v.Counts.Unprocessed) + w.extras(v.Counts)
	case has(events.TopicJoined):
		return w.F("not due | it joined after the start", "対象外｜開始時刻より後に参加しました")
	}
	return ""
}

// Times describes a host's plan.
func (w Words) Times(t events.Times) string {
	zone := t.Zone
	if zone == "" {
		zone = fmt.Sprintf("UTC%+g", float64(t.OffsetSeconds)/3600)
	}
	switch {
	case t.Start == "":
		return "–"
	case t.Disabled:
		return w.F("no night, verify %s %s", "夜間バッチなし、判定 %s %s", t.Verify, zone)
	}
	return fmt.Sprintf("%s–%s %s", t.Start, t.Deadline, zone)
}

// Heard says when a host's last event was.
func (w Words) Heard(last *events.Event, now time.Time) string {
	if last == nil {
		return "–"
	}
	return w.F("%s ago", "%s前", w.Duration(max(time.Second, now.Sub(last.Time)).Round(time.Second)))
}

// NoHosts says when a host is listed.
func (w Words) NoHosts() string {
	return w.F("No host is known yet. One that has log.url set is listed after its first run, verify or deploy install.",
		"ホストはまだありません。log.url を設定したホストは、最初の run、verify、deploy install の後に表示されます。")
}

func (w Words) fleetEvent(data events.Data) string {
	switch d := data.(type) {
	case events.Times:
		return w.F("expected: %s", "予定時刻: %s", w.Times(d))
	case events.Retired:
		return w.F("the host %s is retired", "ホスト %s を廃止しました", d.Host)
	case events.CutOff:
		return w.F("%s Until it is back, cooldowns and the allowance are decided from this host's own journal.", "%s復旧するまで、休止と無人実行の枠はこのホストのジャーナルだけで判断します。", w.CutOff(d))
	}
	return ""
}
