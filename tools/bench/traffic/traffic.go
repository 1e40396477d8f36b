// Package traffic measures what tasks through the four-pack send to the model,
// on the real agent CLIs: with swarm's defaults, and worked the SwarmForge way.
package traffic

import (
	"errors"
	"fmt"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/mockmodel"
	"swarmforge/internal/project"
	"swarmforge/internal/realcli"
	"swarmforge/internal/testbed"
)

var pack = []string{"specifier", "coder", "refactorer", "architect"}

const conf = `window specifier claude master
window coder codex coder
window refactorer pi refactorer batch
window architect claude architect batch
`

// Task is the traffic of one task.
type Task struct {
	Requests int
	// Protocol counts the requests that were answered with a step of the protocol.
	Protocol int
	Bytes    int
	// FirstRole is the part of Bytes that the first role sent.
	FirstRole int
}

// Comparison is the same tasks, worked in both ways.
type Comparison struct{ Ours, SwarmForge []Task }

// Compare runs n tasks in each way. The caller must have called realcli.Isolate.
func Compare(n int) (c Comparison, err error) {
	if c.Ours, err = measure(ours, n); err == nil {
		c.SwarmForge, err = measure(swarmForge, n)
	}
	return c, err
}

func measure(w way, n int) (tasks []Task, err error) {
	crew := &mockmodel.Crew{}
	box, err := realcli.Open(crew.Script)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	bed, err := box.Bed()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, bed.Close()) }()
	p := project.Project{Root: bed.Project}
	crew.Work = func(it mockmodel.Item) []mockmodel.Reply { return w.steps(p, it) }

	files := w.files()
	files["swarmforge.conf"], files["test.sh"] = conf, "ls src | wc -l\n"
	files["swarmforge.toml"] = "[gates]\ntest = \"sh test.sh\"\n[role.specifier]\napprove = false\n"
	for path, content := range files {
		err = errors.Join(err, bed.Write(path, content))
	}
	if err := errors.Join(err, bed.Init(), bed.Cmd("swarm").Run()); err != nil {
		return nil, err
	}
	for i, counted := 0, 0; i < n; i++ {
		name := fmt.Sprintf("task%02d", i+1)
		if err := errors.Join(bed.Cmd("swarm", "send", pack[0], name).Run(), awaitRest(bed, name)); err != nil {
			return nil, err
		}
		exchanges := box.Model.Exchanges()
		tasks, counted = append(tasks, tally(exchanges[counted:])), len(exchanges)
	}
	return tasks, nil
}

// awaitRest waits until a task has landed and every agent has ended its turn.
func awaitRest(bed *testbed.Bed, task string) error {
	for start := time.Now(); time.Since(start) < 3*time.Minute; time.Sleep(100 * time.Millisecond) {
		if bed.Cmd("test", "-f", contribution(pack[len(pack)-1], task)).Run() != nil {
			continue
		}
		l, err := ledger.Read(project.Project{Root: bed.Project})
		if err != nil {
			return err
		}
		resting := 0
		for _, r := range l.Roles {
			if r.State == "idle" && len(r.Mail) == 0 && time.Since(r.Since) > 500*time.Millisecond {
				resting++
			}
		}
		if resting == len(pack) {
			return nil
		}
	}
	status, _ := bed.Cmd("swarm", "status").Output()
	return fmt.Errorf("%s did not land:\n%s", task, status)
}

func tally(exchanges []mockmodel.Exchange) Task {
	var t Task
	for _, e := range exchanges {
		t.Requests++
		t.Bytes += e.Request.Bytes
		if isProtocol(e.Reply) {
			t.Protocol++
		}
		if e.Request.Role() == pack[0] {
			t.FirstRole += e.Request.Bytes
		}
	}
	return t
}
