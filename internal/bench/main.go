//go:build linux

// Bench builds ledger and prints every ratio of docs/performance.md from one run.
//
//	go run ./internal/bench
//	go run ./internal/bench -only run,aged
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"nightledger.example/ledger/internal/clock"
)

type bench struct {
	dir, ledger string
	// released is an earlier build to compare with, or empty.
	released string
	// nights is the length of the long history.
	nights int
	// nightsRun counts the nights that were run in each home.
	nightsRun map[string]int
	missed    bool
}

// part is a group of rows that share their set-up.
type part struct {
	name string
	run  func(*bench)
}

var parts = []part{
	{"run", (*bench).freshRun}, {"aged", (*bench).agedRun}, {"scale", (*bench).scale}, {"memory", (*bench).nightMemory},
	{"git", (*bench).largeRepository}, {"change", (*bench).hugeChange}, {"parallel", (*bench).parallel}, {"review", (*bench).review},
	{"flood", (*bench).flood}, {"frozen", (*bench).frozen}, {"verify", (*bench).verify}, {"plan", (*bench).plan},
	{"history", (*bench).history}, {"export", (*bench).export}, {"catchup", (*bench).catchUp}, {"tick", (*bench).tick},
	{"tail", (*bench).tail}, {"fleet", (*bench).fleet}, {"size", (*bench).size},
}

func main() {
	if len(os.Args) > 2 && os.Args[1] == peakCommand {
		printPeak(os.Args[2:])
		return
	}
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	b := &bench{nightsRun: map[string]int{}}
	flag.IntVar(&b.nights, "nights", 3650, "nights in the long history, of 274 events each")
	flag.StringVar(&b.released, "released", "", "an earlier ledger `program` to compare verify with")
	only := flag.String("only", strings.Join(names, ","), "the parts to run")
	keep := flag.String("dir", "", "work in this folder, and keep its homes for the next run")
	flag.Parse()
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			log.Fatalf("there is no part %q; choose from %s", name, strings.Join(names, ", "))
		}
	}
	if *keep == "" {
		b.dir = must(os.MkdirTemp("", "ledger-bench-"))
	} else {
		b.dir = must(filepath.Abs(*keep))
	}
	b.ledger = filepath.Join(b.dir, "ledger")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", b.ledger, "nightledger.example/ledger/cmd/ledger")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	run(build)
	fmt.Printf("%s, %s/%s, %d cores\n\n| Work | Measured | Against | Result | Target |\n|---|---|---|---|---|\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	var took []string
	for _, p := range parts {
		if slices.Contains(chosen, p.name) {
			took = append(took, p.name+" "+short(timed(func() { p.run(b) })))
		}
	}
	fmt.Fprintln(os.Stderr, "\nThe parts took:", strings.Join(took, ", "))
	if *keep == "" {
		check(os.RemoveAll(b.dir))
	}
	if b.missed {
		os.Exit(1)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (b *bench) row(work, measured, against string, result, target float64, unit string) {
	verdict := ""
	if result > target {
		verdict = " MISSED"
		b.missed = true
	}
	fmt.Printf("| %s | %s | %s | %.2f%s%s | ≤ %g%s |\n", work, measured, against, result, unit, verdict, target, unit)
}

func (b *bench) ratio(work string, measured, against time.Duration, target float64) {
	b.row(work, short(measured), short(against), float64(measured)/float64(against), target, "×")
}

func short(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", float64(d)/float64(time.Millisecond))
}

func timed(fn func()) time.Duration {
	var c clock.System
	start := c.Awake()
	fn()
	return c.Awake() - start
}

func run(cmd *exec.Cmd) (stderr string) {
	var said strings.Builder
	cmd.Stderr = &said
	if err := cmd.Run(); err != nil {
		log.Fatalf("%v: %v\n%s", cmd.Args, err, said.String())
	}
	return said.String()
}

const peakCommand = "print-peak"

// peak runs a command, and returns the peak memory of its largest process in MiB. Linux starts that figure
// at the parent's own, so a fresh copy of this program starts the command.
func peak(cmd *exec.Cmd) float64 {
	cmd.Path = must(os.Executable())
	cmd.Args = append([]string{"bench", peakCommand}, cmd.Args...)
	return must(strconv.ParseFloat(run(cmd), 64)) / 1024
}

func printPeak(argv []string) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdout = os.Stdout
	run(cmd)
	fmt.Fprint(os.Stderr, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
}

// medians times two pieces of work alternately, after one round that is not counted.
func medians(rounds int, first, second func()) (time.Duration, time.Duration) {
	return medianTimes(rounds, func() time.Duration { return timed(first) }, func() time.Duration { return timed(second) })
}

// medianTimes is [medians] for work that times itself, to leave out its set-up.
func medianTimes(rounds int, first, second func() time.Duration) (time.Duration, time.Duration) {
	var a, b []time.Duration
	for range rounds + 1 {
		a = append(a, first())
		b = append(b, second())
	}
	return quantile(a[1:], 0.5), quantile(b[1:], 0.5)
}

func quantile(all []time.Duration, q float64) time.Duration {
	slices.Sort(all)
	return all[int(q*float64(len(all)-1)+0.5)]
}

const plainSettings = "timezone = 'UTC'\nhost = 'bench'\n"

// home makes a home with a TODO file of n items.
func (b *bench) home(name string, items int) string {
	home := filepath.Join(b.dir, name)
	check(os.MkdirAll(home, 0o700))
	todo := []byte("## TODO\n")
	for i := range items {
		todo = fmt.Appendf(todo, "%d. **Add a regression test for the monthly report exporter**, case `%d` of many\n   - with a detail\n", i+1, i)
	}
	check(os.WriteFile(filepath.Join(home, "todo.md"), todo, 0o600))
	check(os.WriteFile(filepath.Join(home, "ledger.toml"), []byte(plainSettings), 0o600))
	return home
}

func (b *bench) command(home string, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command(b.ledger, args...)
	cmd.Env = slices.Concat(b.environ(), []string{"LEDGER_HOME=" + home, "LEDGER_LANG=en", "AGENT_CLI=echo"}, env)
	return cmd
}

func (b *bench) environ() []string { return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.dir} }
