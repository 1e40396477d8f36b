package demo

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"swarmforge/internal/project"
	"swarmforge/internal/run"
)

// AgentCommand is the subcommand of swarm that calls Agent. scripted.toml names it too.
const AgentCommand = "scripted-agent"

// envScript is the variable that names a story's work.sh.
const envScript = "SWARMFORGE_DEMO_SCRIPT"

// Agent is an agent CLI whose work is a script. For each line that it is sent,
// and at once if woken is set, it does what a model would: take the mail, work,
// commit and hand on.
func Agent(in io.Reader, out io.Writer, woken bool) error {
	a := agent{out: out, role: os.Getenv(project.EnvRole), script: os.Getenv(envScript)}
	if a.script == "" {
		return fmt.Errorf("%s is not set; this agent is for `swarm demo`", envScript)
	}
	fmt.Fprintf(out, "This is a scripted %s, not a model.\n", a.role)
	for lines := bufio.NewScanner(in); ; woken = true {
		if woken {
			a.title("working")
			if err := a.turn(); err != nil {
				return err
			}
		}
		a.title("idle")
		if fmt.Fprint(out, "scripted> "); !lines.Scan() {
			return lines.Err()
		}
	}
}

type agent struct {
	out          io.Writer
	role, script string
}

// title sets the pane's title, by which the adapter knows a busy agent.
func (a agent) title(s string) { fmt.Fprintf(a.out, "\x1b]2;%s\a", s) }

func (a agent) turn() error {
	said, err := a.run("swarm", "next")
	for err == nil {
		tasks := openTasks(said)
		if len(tasks) == 0 {
			return nil
		}
		for _, task := range tasks {
			if err := a.work(task); err != nil {
				return err
			}
		}
		done := []string{"swarm", "done"}
		if len(tasks) == 1 {
			done = append(done, "--task", tasks[0])
		}
		said, err = a.run(done...)
	}
	return err
}

func (a agent) work(task string) error {
	subject, err := a.run("sh", "-eu", a.script, a.role, task)
	if err == nil {
		_, err = a.run("git", "add", "--all")
	}
	if err == nil {
		_, err = a.run("git", "commit", "--quiet", "--allow-empty", "--message", strings.TrimSpace(subject))
	}
	return err
}

func (a agent) run(args ...string) (string, error) {
	fmt.Fprintln(a.out, "$", strings.Join(args, " "))
	said, err := run.Cmd{Args: args}.Output()
	fmt.Fprint(a.out, said)
	return said, err
}

// openTasks returns the tasks that the output of next or done leaves to work on.
func openTasks(said string) (tasks []string) {
	for line := range strings.Lines(said) {
		switch marker, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); marker {
		case "TASK", "BATCH", "NO_TASK": // what came before is finished
			tasks = nil
		case "TASK_NAME":
			tasks = append(tasks, rest)
		}
	}
	return tasks
}
