package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/internal/timetable"
)

const (
	triageTask = "triage"
	linksTask  = "links"
	reviewTask = "review"
	backupTask = "backup"
)

// recentWindow is the time just before the present that is reserved for the latest delegations.
const recentWindow = 15 * time.Minute

// schedule writes schedule.json, and accepts it on the first morning. The tasks are in
// the order of their times of day.
func (s *simulator) schedule(ctx context.Context, nights []calendar.Night) {
	l := s.lang
	weekday := func(night int) string { return strings.ToLower(nights[night].Begin.Format("Mon")) }
	command := fmt.Sprintf(`"command": %s`, literal(s.stage.StandIn))
	task := func(id, name, rest string) string {
		return fmt.Sprintf(`    { "id": %q, "name": %q, %s }`, id, name, rest)
	}
	raw := "{\n  \"tasks\": [\n" + strings.Join([]string{
		task(triageTask, l.F("Sort the new bug reports", "新しい不具合報告を仕分ける"), `"freq": "daily", "time": "09:00"`),
		task(linksTask, l.F("Check the manual's links", "マニュアルのリンクを確認する"), fmt.Sprintf(`"freq": "weekly", "weekday": %q, "time": "12:00", %s`, weekday(brokenLinks), command)),
		task(reviewTask, l.F("Review the week's changes", "今週の変更を振り返る"), fmt.Sprintf(`"freq": "weekly", "weekday": %q, "time": "17:00"`, weekday(machineOff))),
		task(backupTask, l.F("Back up the database", "データベースをバックアップする"), `"freq": "daily", "time": "23:00", `+command),
		task("archive", l.F("Archive old orders", "古い注文をアーカイブする"), `"freq": "monthly", "day": "last", "time": "23:30", "enabled": false, `+command),
	}, ",\n") + "\n  ]\n}\n"
	s.write(s.Home.Schedule(), raw)
	s.write(s.Home.Prompt(triageTask), l.F("Label each new bug report by area and urgency.\n", "新しい不具合報告に、分野と緊急度のラベルを付けてください。\n"))
	s.write(s.Home.Prompt(reviewTask), l.F("Summarize this week's changes, and name what is risky.\n", "今週の変更を要約し、気になる点を挙げてください。\n"))
	s.clock.now = nights[0].Begin.Add(30 * time.Minute)
	s.table = timetable.Load(ctx, s.Workspace)
	if s.table.Snag != nil {
		s.keepError(fmt.Errorf("read the schedule: %s", s.table.Snag.Detail))
	}
	s.table.Accept(ctx, s.recorder(nights[0].Name), s.table.Raw, s.table.File, "edit")
}

// day simulates the scheduled tasks and the delegations before a night's start.
func (s *simulator) day(due calendar.Night, p scenario) {
	off := p.items == 0 && !due.End.After(s.present)
	for _, task := range s.table.File.Tasks {
		at := task.Rule.Next(due.Begin, s.Config.Zone)
		switch {
		case !task.Enabled || !at.Before(due.Start) || at.Add(2*recentWindow).After(s.present):
		case off:
			s.clock.now = due.End.Add(-5 * time.Minute)
			s.recorder(due.Name).Record(events.Missed{Item: task.ID, First: events.At(at), Last: events.At(at), Count: 1})
		default:
			s.clock.now = at.Add(2 * time.Second)
			s.task(task, events.At(at), p.failingTask == task.ID)
		}
	}
	if p.codexSpent {
		s.clock.now = due.Start.Add(-50 * time.Minute)
		a := s.delegate(codex, events.KindImplement, s.lang.F("Update the lock file and run the tests", "ロックファイルを更新してテストを実行する"))
		a.limit(due.Start.AddDate(0, 0, 6).Add(15*time.Hour + 30*time.Minute))
		s.attemptDelegation(a, claude).succeed(s.lang.F("Four packages are updated, and the tests pass.", "4つのパッケージを更新し、テストは成功しました。"))
	}
}

func (s *simulator) task(task schedule.Task, at events.Time, fails bool) {
	spawn := events.Spawn{
		Source: events.SourceSchedule, Item: task.ID, Title: task.Name, Agent: config.KindCommand,
		TimeoutMS: task.Timeout.Milliseconds(), Slot: &events.Occurrence{At: at, Turn: 1},
	}
	if slices.Contains([]string{triageTask, reviewTask}, task.ID) {
		spawn.Agent = claude
		spawn.Kind = events.KindInvestigate
	}
	a := s.spawn(s.recorder(s.Tonight()), spawn)
	a.work(s.minutes(1, 4))
	if fails {
		a.fail(events.StatusFailure, events.ReasonError, "docs/shipping.md:41: broken link to rates.md")
		return
	}
	n := s.between(2, 9)
	a.succeed(map[string]string{
		triageTask: s.lang.F("Labelled %d reports. None is urgent.", "%d件にラベルを付けました。緊急のものはありません。", n),
		reviewTask: s.lang.F("%d changes were merged. One migration lacks a way back.", "%d件の変更が入りました。巻き戻せないマイグレーションが1つあります。", n),
		linksTask:  fmt.Sprintf("%d links, 0 broken", 200+n),
		backupTask: fmt.Sprintf("wrote shop.dump (41.%d MB)", n),
	}[task.ID])
}

// latestDelegations uses some of today's allowance.
func (s *simulator) latestDelegations() {
	s.clock.now = s.present.Add(-recentWindow)
	s.delegate(claude, events.KindInvestigate, s.lang.F("Find out why the checkout total is off by one", "会計の合計が1円ずれる原因を調べる")).
		succeed(s.lang.F("Tax is now rounded for each line, and used to be rounded once for the order.", "注文ごとだった税の丸めが、明細ごとに変わっていました。"))
	s.advance(2 * time.Minute)
	s.delegate(claude, events.KindVerify, s.lang.F("Check that the migrations run on an empty database", "空のデータベースでマイグレーションが通るか確認する")).
		succeed(s.lang.F("All 31 run, and roll back.", "31件すべて適用でき、巻き戻しもできました。"))
}

// delegation is an unattended delegation with its attempt in progress.
type delegation struct {
	*attempt
	spawn events.Spawn
}

// delegate claims a call of the day's allowance, and lets an agent work for some minutes.
func (s *simulator) delegate(agent string, kind events.Kind, title string) delegation {
	rec := s.recorder(s.Day(0))
	rec.Record(events.Claim{Item: hash(title), Cap: s.Config.Delegate.PerDay})
	rec.NightName = s.Tonight()
	return s.attemptDelegation(delegation{&attempt{rec: rec}, events.Spawn{
		Source: events.SourceDelegate, Item: hash(title), Title: title, Kind: kind, Origin: events.OriginUnattended, TimeoutMS: s.Config.Night.Timeout.Milliseconds(),
	}}, agent)
}

func (s *simulator) attemptDelegation(d delegation, agent string) delegation {
	d.spawn.Agent = agent
	d.attempt = s.spawn(d.rec, d.spawn)
	d.work(s.minutes(2, 5))
	return d
}
