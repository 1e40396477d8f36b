package realcli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"swarmforge/internal/mockmodel"
)

func TestMain(m *testing.M) {
	Isolate()
	m.Run()
}

func TestBoxHoldsOnlyPinnedCLIs(t *testing.T) {
	t.Setenv("OUTSIDE", "leaked")
	box := New(t, nil)
	for _, cli := range CLIs() {
		out, err := box.Cmd("sh", "-c", `readlink "$(command -v "$0")"; printf %s "$OUTSIDE"`, cli).Output()
		if want := filepath.Join(os.Getenv(binVar), cli) + "\n"; err != nil || out != want {
			t.Errorf("got %q (%v), want %q", out, err, want)
		}
	}
}

func TestCodexSandboxWorksInTheNamespace(t *testing.T) {
	box := New(t, func(r mockmodel.Request) mockmodel.Reply {
		if _, done := r.Result(); done {
			return mockmodel.Reply{}
		}
		return mockmodel.Reply{Shell: "touch inside ../outside"}
	})
	if err := box.Cmd("codex", "exec", "--skip-git-repo-check", "-s", "workspace-write", "go").Run(); err != nil {
		t.Fatal(err)
	}
	requests := box.Model.Requests()
	result, _ := requests[len(requests)-1].Result()
	if _, err := os.Stat(box.Project + "/inside"); err != nil || !strings.Contains(result, "outside': Read-only") {
		t.Errorf("%v; the command printed %q", err, result)
	}
}
