package gates

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"swarmforge/handoff/gates/scan"
	"swarmforge/internal/run"
)

// BenchmarkCheck times the built-in gates, with the real swarm-scan, on one
// commit that adds files of Go's package net/http and those beside it.
func BenchmarkCheck(b *testing.B) {
	program := filepath.Join(b.TempDir(), scan.Program)
	must(run.Cmd{Args: []string{"go", "build", "-o", program, "swarmforge/cmd/swarm-scan"}}.Output())
	src := filepath.Join(strings.TrimSpace(must(run.Cmd{Args: []string{"go", "env", "GOROOT"}}.Output())), "src")
	for _, size := range []int{500, 50_000} {
		b.Run(fmt.Sprint(size, "-lines"), func(b *testing.B) {
			added, room := files{}, size
			for _, name := range must(filepath.Glob(filepath.Join(src, "net/*/*.go"))) {
				content := string(must(os.ReadFile(name)))
				if n := strings.Count(content, "\n"); n <= room {
					added[strings.TrimPrefix(name, src)], room = content, room-n
				}
			}
			p := newProject(b, "", nil)
			p.Scanner = program
			p.commit(added)
			var r *Report
			for b.Loop() {
				r = p.check()
			}
			b.ReportMetric(float64(r.Diff.Added), "lines")
		})
	}
}
