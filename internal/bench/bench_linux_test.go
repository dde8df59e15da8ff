// Package bench times the built program through its commands. docs/speed.md has the figures.
package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"trustmap/internal/scratch"
)

// bench runs the real binary in a scratch home.
type bench struct {
	*testing.B
	program, home string
}

// built returns a function that gives each sub-benchmark a new home, and the one binary.
func built(b *testing.B) func(*testing.B) bench {
	program := filepath.Join(b.TempDir(), "trustmap")
	build := exec.Command("go", "build", "-o", program, "trustmap")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%s: %s", err, out)
	}
	return func(b *testing.B) bench { return bench{b, program, scratch.Dir(b)} }
}

// cost is the time and the peak memory of runs.
type cost struct {
	times []time.Duration
	peak  int64 // in KiB
}

func (c *cost) milliseconds() float64 {
	slices.Sort(c.times)
	return c.times[len(c.times)/2].Seconds() * 1000
}

// run adds one run of a program in a folder to a cost. Its standard input is what the hook is given.
func (b bench) run(total *cost, dir, program string, args ...string) {
	c := exec.Command(program, args...)
	c.Dir, c.Env, c.Stdin = dir, scratch.Env(b.home), strings.NewReader(fmt.Sprintf(`{"cwd": %q}`, dir))
	// Linux counts this process's own peak for its children, so that is reset. It still sets a floor of some 15 MB.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	start := time.Now()
	_, err := c.Output()
	total.times = append(total.times, time.Since(start))
	const needsAPerson = 3
	hasFailed := err != nil && program == b.program && c.ProcessState.ExitCode() != needsAPerson
	if c.ProcessState == nil || hasFailed {
		b.Fatalf("%s %v: %s", program, args, err)
	}
	total.peak = max(total.peak, c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
}

func (b bench) report(c *cost) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(c.milliseconds(), "ms")
	b.ReportMetric(float64(c.peak)*1024/1e6, "MB")
}

// BenchmarkScan times a scan beside ripgrep, in turns, on the trees that TRUSTMAP_BENCH_TREES gives as a pattern, or
// else on generated ones. A tree may be a folder of repositories.
func BenchmarkScan(b *testing.B) {
	ripgrep, err := exec.LookPath("rg")
	if err != nil {
		b.Skip("ripgrep is not installed")
	}
	in := built(b)
	trees, _ := filepath.Glob(os.Getenv("TRUSTMAP_BENCH_TREES"))
	if len(trees) == 0 {
		trees = []string{generated(b, usual), generated(b, organisation)}
	}
	for _, tree := range trees {
		b.Run(filepath.Base(tree), func(sub *testing.B) {
			b := in(sub)
			var ours, theirs cost
			for b.Loop() {
				b.run(&ours, tree, b.program, "scan", "--json")
				b.run(&theirs, tree, ripgrep, "--hidden", "-g", "!.git", "-oN", `https?://\S+`, ".")
			}
			b.report(&ours)
			b.ReportMetric(theirs.milliseconds(), "rg-ms")
			b.ReportMetric(ours.milliseconds()/theirs.milliseconds(), "x-rg")
		})
	}
}
