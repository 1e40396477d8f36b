package real

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swarmforge/internal/mockmodel"
	"swarmforge/tools/memory/course"
)

func TestMemoryInCodexSandbox(t *testing.T) {
	t.Parallel()
	const lesson = "Greetings are spelt in lower case"
	// The first step shows that the sandbox is on: the store is out of its reach.
	steps := []struct{ command, want string }{
		{"touch ../../.swarmforge/intruder", "intruder"},
		{`swarm remember "` + lesson + `"`, "REMEMBERED"},
		{"swarm recall greeting", lesson},
		{"swarm map Hello", "greet.go:5 func Hello() string"},
		{"swarm done", "NO_TASK"},
	}
	crew := &mockmodel.Crew{Work: func(it mockmodel.Item) (replies []mockmodel.Reply) {
		if it.Note != "Explore" {
			return mockmodel.Shell("swarm done")
		}
		for _, step := range steps {
			replies = append(replies, mockmodel.Reply{Shell: step.command})
		}
		return replies
	}}
	s := newSwarm(t, crew, append(goProject("", "", "", "")[:4], "swarmforge.conf", "window maker codex maker\n")...)
	saw := func(command, want string) bool {
		return slices.ContainsFunc(crew.Steps("maker"), func(step mockmodel.Step) bool {
			return step.Shell == command && strings.Contains(step.Output, want)
		})
	}
	s.run("swarm")
	s.run("swarm", "send", "maker", "Explore")
	s.until("the end of the first note", func() bool { return saw("swarm done", "NO_TASK") })
	for _, step := range steps {
		if !saw(step.command, step.want) {
			t.Errorf("%s did not print %q", step.command, step.want)
		}
	}
	if _, err := os.Stat(filepath.Join(s.project.State(), "intruder")); err == nil {
		t.Error("the agent could write the shared state, so no sandbox was tested")
	}

	s.run("swarm", "send", "maker", "Check the case of the greeting")
	s.until("the lesson in swarm next", func() bool { return saw("swarm next", "- lesson: "+lesson) })
	s.awaitEvents(1, course.Shown)
}
