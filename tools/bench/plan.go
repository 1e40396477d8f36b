package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"swarmforge/internal/project"
	"swarmforge/tools/plan"
)

// planOf returns a plan of n tasks. With chained, each but every tenth comes
// after the one before it.
func planOf(name string, n int, chained bool) string {
	var b strings.Builder
	fmt.Fprintf(&b, "name = %q\ngoal = \"Write files\"\n", name)
	for i := range n {
		file := fmt.Sprintf("%s-t%d.txt", name, i)
		fmt.Fprintf(&b, "[[task]]\nid = \"t%d\"\nchange = \"The file %s exists\"\nfiles = [%[2]q, \"pkg/t%[1]d/*.go\"]\ndone_when = \"test -f %[2]s\"\n", i, file)
		if chained && i%10 != 0 {
			fmt.Fprintf(&b, "after = [\"t%d\"]\n", i-1)
		}
	}
	return b.String()
}

func planCheck(b *bench) error {
	if err := errors.Join(b.Write("swarmforge.conf", roles(2, "standin")), b.Write("plan.toml", planOf("bench", 1000, true)), b.Init()); err != nil {
		return err
	}
	took, err := timed(9, b.direct("swarm", "plan", "check", "plan.toml").Run)
	if err == nil {
		b.within("check a plan of 1,000 tasks", took, 200*time.Millisecond)
	}
	return err
}

// taskSeconds is the fixed length of a task. A model takes minutes; the shorter
// this is, the more the swarm's own work counts.
const taskSeconds = 5

// planWorker does each task that it is handed, for as long as there is one.
var planWorker = fmt.Sprintf(`said=$(swarm next)
while task=$(echo "$said" | sed -n 's|^TASK_NAME: bench/||p') && [ -n "$task" ]; do
	sleep %d
	echo "$task" >"bench-$task.txt" && git add . && git commit -qm "Write $task"
	said=$(swarm done)
done
`, taskSeconds)

func planWorkers(b *bench) error {
	took := map[int]time.Duration{}
	for _, workers := range []int{8, 1} {
		if err := b.inBed(func(b *bench) (err error) {
			took[workers], err = runPlan(b, workers)
			return err
		}); err != nil {
			return err
		}
	}
	b.aheadOf(fmt.Sprintf("32 tasks of %d s on 8 workers, against 1", taskSeconds), took[8], took[1], 7)
	return nil
}

// runPlan returns the time from a plan's start to its last landing.
func runPlan(b *bench, workers int) (time.Duration, error) {
	if err := errors.Join(b.Write("../work.sh", planWorker), b.Write("../plan.toml", planOf("bench", 32, false))); err != nil {
		return 0, err
	}
	conf := fmt.Sprintf("window lead standin master\nwindow worker standin worker %s/work.sh\n", b.Work)
	if err := b.start(conf, fmt.Sprintf("role.worker.count = %d\n", workers)); err != nil {
		return 0, err
	}
	start := time.Now()
	if err := b.Cmd("swarm", "plan", "start", "../plan.toml").Run(); err != nil {
		return 0, err
	}
	for ; time.Since(start) < 3*32*taskSeconds*time.Second; time.Sleep(100 * time.Millisecond) {
		if r, err := plan.Load(project.Project{Root: b.Project}, "bench"); err != nil {
			return 0, err
		} else if !r.Ended.IsZero() {
			return r.Ended.Sub(start), nil
		}
	}
	shown, _ := b.Cmd("swarm", "status").Output() // only to explain the failure
	return 0, fmt.Errorf("the plan stalled:\n%s", shown)
}
