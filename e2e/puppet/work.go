package main

import (
	"os"
	"regexp"
	"strings"

	"swarmforge/internal/run"
)

// maxRefusals is how many failed commands in a row end a turn.
const maxRefusals = 3

// work does what swarm's commands say until they have no more. It commits a
// file for each task, and starts a task for each note that reads "start NAME".
//
// ROLE.worked gets "shown ITEM" before the work and "done ITEM" after it, and
// ROLE.refused the output of each command that fails.
func work() {
	var (
		item = regexp.MustCompile(`(?m)^TASK: (\S+)\n(?:.*\n)*?(?:TASK_NAME: (\S+)|NOTE: (?:start (\S+))?)`)
		role = os.Getenv("SWARMFORGE_ROLE")
	)
	out, ok := shell("swarm next")
	for refusals := 0; refusals < maxRefusals && (!ok || !strings.Contains(out, "NO_TASK")); {
		m := item.FindStringSubmatch(out[max(strings.LastIndex(out, "TASK: .swarmforge"), 0):])
		if !ok || m == nil || strings.Contains(out, "BLOCKED") || strings.Contains(out, "CONFLICT") {
			refusals++
			record("refused", out)
			out, ok = shell("git add -A; git commit -qm 'Keep what an interrupted command left'; swarm next")
			continue
		}
		record("worked", "shown "+m[1]+"\n")
		finish := "swarm done"
		if task := m[2] + m[3]; task != "" {
			path := "tasks/" + task + "/" + role
			finish = "mkdir -p tasks/" + task + " && echo " + role + " >" + path + " && git add " + path +
				" && git commit -q --allow-empty -m " + path + " && swarm done --task " + task
		}
		if out, ok = shell(finish); ok {
			refusals = 0
			record("worked", "done "+m[1]+"\n")
		}
	}
}

func shell(script string) (output string, ok bool) {
	out, err := run.Cmd{Args: []string{"sh", "-c", "exec 2>&1; " + script}}.Output()
	return out, err == nil
}
