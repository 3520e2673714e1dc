package app

import (
	"context"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/verdict"
)

// Deployment is the state of this home's scheduler entries.
type Deployment struct {
	Installed bool           `json:"installed"`
	Scheduler string         `json:"scheduler"`
	Entries   []events.Entry `json:"entries"`
	Problems  []string       `json:"problems"`
	SelfTest  []SelfTestStep `json:"self_test,omitempty"`

	description *deploy.Description
}

// SelfTestStep is a step of [Deployment.RunSelfTest]. Error is empty if it passed.
type SelfTestStep struct {
	Step  string `json:"step"`
	Error string `json:"error"`
}

// DeployStatus compares the scheduler's entries with what was installed.
func DeployStatus(ctx context.Context, w *workspace.Workspace, o deploy.Options) (Deployment, error) {
	d, installed, err := loadDescription(ctx, w, o)
	if err != nil {
		return Deployment{}, err
	}
	s := Deployment{Scheduler: d.Scheduler, Entries: []events.Entry{}, Problems: []string{}, description: d}
	if _, err := deploy.Load(w.Home); err != nil {
		s.Problems = append(s.Problems, err.Error())
	} else if installed {
		s = readDeployment(ctx, w, d)
	}
	return s, nil
}

func readDeployment(ctx context.Context, w *workspace.Workspace, d *deploy.Description) Deployment {
	found := d.Inspect(ctx, w, w.Config.Nights().Started(w.Now()))
	s := Deployment{Installed: true, Scheduler: d.Scheduler, Entries: found.Entries, Problems: []string{}, description: d}
	for _, note := range verdict.Upkeep(found) {
		s.Problems = append(s.Problems, text.Line(words(w).Note(note)))
	}
	return s
}

// Binary is the program that the entries run.
func (s *Deployment) Binary() string { return s.description.Binary }

// When describes the times at which a job's entry fires.
func (s *Deployment) When(job string) string { return s.description.When(job) }

// OutdatedNote says that an older build registered the entries. It is empty otherwise.
func (s *Deployment) OutdatedNote(say wording.Words) string {
	if !s.Installed || !s.description.Outdated() {
		return ""
	}
	return say.F("An older version of ledger registered the entries. They work, and `ledger deploy install` updates them.",
		"タスクは古いバージョンの ledger が登録したものです。このままでも動きます。`ledger deploy install` で更新できます。")
}

// RunSelfTest registers, fires, reads and removes a scratch entry, and reports whether all of that
// worked. It adds each step to SelfTest, and passes it to done as it ends.
func (s *Deployment) RunSelfTest(ctx context.Context, w *workspace.Workspace, done func(Check)) (passed bool) {
	say := words(w)
	labels := map[string]string{
		deploy.StepRegister: say.F("register it", "登録"),
		deploy.StepCompare:  say.F("read it back unchanged", "登録内容の照合"),
		deploy.StepFire:     say.F("fire it through its wrapper", "ラッパー経由の起動"),
		deploy.StepRead:     say.F("read its run", "実行記録の読み取り"),
		deploy.StepRemove:   say.F("remove it", "削除"),
	}
	passed = true
	s.description.SelfTest(ctx, w, func(name string, err error) {
		step := SelfTestStep{Step: name}
		check := Check{name, CheckOK, labels[name]}
		if err != nil {
			passed = false
			step.Error = err.Error()
			check = Check{name, CheckProblem, labels[name] + ": " + step.Error}
		}
		s.SelfTest = append(s.SelfTest, step)
		done(check)
	})
	return passed
}
