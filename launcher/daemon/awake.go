package daemon

import (
	"log"
	"os"

	"swarmforge/internal/run"
)

// inhibitors are programs that keep the machine awake while a command runs.
var inhibitors = [][]string{
	{"caffeinate", "-ims"},
	{"systemd-inhibit", "--what=sleep:idle", "--who=swarm", "--why=Agents are working"},
}

// preventSleep keeps the machine awake until release is called or this process
// dies: the inhibitor runs cat, which ends when our end of its pipe closes.
func preventSleep() (release func()) {
	for _, args := range inhibitors {
		if !run.OnPath(args[0]) || os.Getenv("SWARMFORGE_PREVENT_SLEEP") == "0" {
			continue
		}
		theirs, ours, err := os.Pipe()
		if err != nil {
			log.Printf("keep the machine awake: %v", err)
			break
		}
		defer theirs.Close()
		inhibitor, err := run.Cmd{Args: append(args, "cat"), Stdin: theirs, Stderr: os.Stderr}.Start()
		if err != nil {
			log.Printf("keep the machine awake: %v", err)
			return func() { _ = ours.Close() }
		}
		return func() {
			_ = ours.Close()
			inhibitor.Kill()
		}
	}
	return func() {}
}
