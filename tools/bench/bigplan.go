package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/testbed"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
	"swarmforge/launcher/daemon"
	"swarmforge/tools/plan"
)

const (
	smallPlan, bigPlan = 10, 1000
	// timedTasks are worked by hand, once half of the plan has landed.
	timedTasks = 3
)

// benchBigPlan measures a running plan of 1,000 tasks beside one of 10. It reads
// /proc, so it needs Linux.
func benchBigPlan(b *bench) error {
	for _, files := range []int{10, manyFiles} {
		if err := b.inBed(func(b *bench) error { return comparePlans(b, files) }); err != nil {
			return err
		}
	}
	return nil
}

func comparePlans(b *bench, files int) error {
	conf := "window lead cat master\nwindow worker cat worker\n"
	if err := b.startWith(conf, "", files); err != nil {
		return err
	}
	team, err := b.team()
	if err != nil {
		return err
	}
	small, big := &trial{bench: b, team: team, tasks: smallPlan}, &trial{bench: b, team: team, tasks: bigPlan}
	if err := errors.Join(small.play(), big.play()); err != nil {
		return err
	}
	// A critic would have changed what a plan's start does, so it joins only now.
	if err := errors.Join(b.line("close-swarm").Run(), b.Write("swarmforge.conf", conf+"window critic cat critic\n"), b.line("swarm").Run(),
		b.line("swarm resume").Run(), small.review(), big.review()); err != nil {
		return err
	}
	fmt.Printf("  %d files: a plan of %d tasks, against one of %d\n", files, bigPlan, smallPlan)
	for _, what := range big.order {
		b.report(what, ms(median(big.samples[what]))+" against "+ms(median(small.samples[what])), "", true)
	}
	b.report("the daemon at rest", big.rest+" against "+small.rest, "under 30 MB", big.resident < 30)
	return nil
}

// trial takes one plan from its start to its merge. After an error it does nothing more.
type trial struct {
	*bench
	team  *handoff.Team
	tasks int

	samples  map[string][]time.Duration
	order    []string
	rest     string
	resident float64
	err      error
}

func (t *trial) name() string          { return fmt.Sprint("p", t.tasks) }
func (t *trial) home() project.Project { return t.team.Project }

func (t *trial) play() error {
	t.samples = map[string][]time.Duration{}
	t.err = t.Write("../plan.toml", planOf(t.name(), t.tasks, true))
	t.run(t.line("swarm pause"))
	t.time("swarm plan start", t.line("swarm plan start ../plan.toml"))
	t.skipTo(t.tasks / 2)
	for i := range timedTasks {
		t.work(t.tasks/2 + i)
	}
	for range timedTasks {
		t.time("swarm plan add", t.line("swarm plan add extra More --files extra.txt --done-when true"))
		t.time("swarm plan drop NAME/ID", t.line("swarm plan drop "+t.name()+"/extra"))
	}
	t.watch()
	t.skipTo(t.tasks)
	t.time("swarm plan finish", t.line("swarm plan finish"))
	t.time("swarm plan finish --merge", t.line("swarm plan finish --merge"))
	return t.err
}

// review has the critic approve new plans, and drops each once it runs.
func (t *trial) review() error {
	t.team, t.err = t.bench.team() // with the critic
	critic := func(args ...string) run.Cmd { return t.directAs("critic", ".worktrees/critic", "swarm", args...) }
	for i := range timedTasks {
		name := fmt.Sprint(t.name(), "-", i)
		t.err = errors.Join(t.err, t.Write("../plan.toml", planOf(name, t.tasks, true)))
		t.run(t.line("swarm plan start ../plan.toml"))
		t.awaitMail("critic")
		t.run(critic("next"))
		t.time("swarm plan review", critic("plan", "review", name, "approved"))
		t.run(critic("done"))
		t.time("swarm plan drop NAME", t.line("swarm plan drop "+name))
	}
	return t.err
}

// work takes a task from its dispatch to its landing. A pause keeps that apart
// from the next dispatch.
func (t *trial) work(i int) {
	worker := func(args ...string) run.Cmd { return t.directAs("worker", ".worktrees/worker", args[0], args[1:]...) }
	id := fmt.Sprint("t", i)
	t.cost("the daemon's CPU for a dispatch", func() {
		t.run(t.line("swarm resume"))
		t.awaitMail("worker")
	})
	t.time("swarm next", worker("swarm", "next"))
	for _, command := range []string{"swarm plan show", "swarm status"} {
		t.time(command, t.line(command))
	}
	t.cost("the daemon's CPU for a reservation", func() { t.time("swarm reserve", worker("swarm", "reserve", "go.mod")) })
	t.time("swarm release", worker("swarm", "release"))
	t.run(worker("sh", "-c", `echo "$0" >"$0" && git add "$0" && git commit -qm Work`, t.name()+"-"+id+".txt"))
	t.run(t.line("swarm pause"))
	t.cost("the daemon's CPU for a landing and what it remembers", func() {
		t.time("swarm done", worker("swarm", "done"))
		t.awaitLanding(id)
	})
}

// watch measures the daemon at rest, and what a change costs the dashboard.
func (t *trial) watch() {
	if t.err != nil {
		return
	}
	const period = 2 * time.Second
	pid := daemon.PID(t.home())
	before := quietCPU(pid)
	time.Sleep(period)
	after, _ := cpuTime(pid)
	t.resident = residentMB(pid)
	t.rest = fmt.Sprintf("%.0f MB, %.2f%%", t.resident, 100*float64(after-before)/float64(period))

	server := tmux.Server{Socket: agent.StoredSocket(t.home())}
	var out string
	out, t.err = server.Run(tmux.Command{"new-session", "-d", "-s", t.name(), "-P", "-F", "#{pane_pid}", daemon.Program(t.home()), "watch", t.Project})
	_, _ = fmt.Sscan(out, &pid)
	for range timedTasks {
		before := quietCPU(pid)
		t.run(t.line("swarm send lead hello"))
		t.add("the dashboard's CPU for a change", quietCPU(pid)-before)
	}
	_, err := server.Run(tmux.Command{"kill-session", "-t", tmux.Exact(t.name())})
	t.err = errors.Join(t.err, err)
}

// skipTo restarts the swarm with the journal and the progress that the landing
// of the first n tasks leaves.
func (t *trial) skipTo(n int) {
	if t.run(t.line("close-swarm")); t.err == nil {
		t.err = t.land(n)
	}
	t.run(t.line("swarm"))
	quietCPU(daemon.PID(t.home()))
}

func (t *trial) land(n int) error {
	r, err := plan.Load(t.home(), t.name())
	if err != nil {
		return err
	}
	book, err := ledger.Open(t.home(), time.Now)
	if err != nil {
		return err
	}
	for _, task := range r.Plan.Tasks[len(r.Records):n] {
		r.Records[task.ID] = &plan.Record{State: plan.Landed, Worker: "worker", Attempts: 1, Commit: r.Base}
		for _, typ := range []journal.Type{journal.Delivered, journal.Taken, journal.Completed, journal.Landed} {
			book.Add(journal.Event{Type: typ, Role: "worker", From: handoff.Swarm, Task: r.Plan.TaskName(task.ID), ID: task.ID, Kind: handoff.Forward, Commit: r.Base})
		}
	}
	return errors.Join(book.Close(), durable.WriteJSON(plan.Path(t.home(), t.name(), plan.ProgressFile), r.Progress))
}

func (t *trial) awaitMail(role string) {
	if t.err == nil {
		t.err = awaitMail(t.team, role)
	}
}

func (t *trial) awaitLanding(id string) {
	if t.err == nil {
		t.err = testbed.Await(func() error {
			r, err := plan.Load(t.home(), t.name())
			if err == nil && r.State(id) != plan.Landed {
				err = fmt.Errorf("%s is %s, and has not landed", id, r.State(id))
			}
			return err
		})
	}
}

func (t *trial) run(cmd run.Cmd) {
	if t.err == nil {
		t.err = cmd.Run()
	}
}

func (t *trial) time(what string, cmd run.Cmd) {
	start := time.Now()
	t.run(cmd)
	t.add(what, time.Since(start))
}

// cost records the daemon's CPU time for what f sets off.
func (t *trial) cost(what string, f func()) {
	pid := daemon.PID(t.home())
	before := quietCPU(pid)
	f()
	t.add(what, quietCPU(pid)-before)
}

func (t *trial) add(what string, took time.Duration) {
	if t.samples[what] == nil {
		t.order = append(t.order, what)
	}
	t.samples[what] = append(t.samples[what], took)
}

// quietCPU returns a process's CPU time once it has no child at work and next to
// nothing to do.
func quietCPU(pid int) time.Duration {
	for last := time.Duration(-1); ; time.Sleep(60 * time.Millisecond) {
		now, err := cpuTime(pid)
		if err != nil || last >= 0 && now-last < time.Millisecond && !hasScanner(pid) {
			return now
		}
		last = now
	}
}

// hasScanner reports whether a process waits for swarm-scan.
func hasScanner(pid int) bool {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			if name, _ := os.ReadFile("/proc/" + child + "/comm"); string(name) == "swarm-scan\n" {
				return true
			}
		}
	}
	return false
}
