package checkpoint

import (
	"slices"
	"strings"
	"testing"

	"swarmforge/constitution"
	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/text"
)

func item(headers ...string) handoff.Item {
	m := handoff.NewHandoff("a", []string{"b"}, "task", "abcdef0")
	for i := 0; i < len(headers); i += 2 {
		m.Set(headers[i], headers[i+1])
	}
	return handoff.Item{Message: m}
}

func TestSendsBack(t *testing.T) {
	team := handoff.NewTeam(project.Project{}, &constitution.Config{}, []project.Row{{Role: "a"}, {Role: "b"}, {Role: "c"}})
	for _, c := range []struct {
		trail, to, kind string
		committed, want bool
	}{
		{"a b", "a", handoff.Rework, true, true},
		{"a b", "c", "", false, false},
		{"a b", "a", "", true, true},
		{"a b c b", "c", "", true, false},
		{"a b c", "b", handoff.Forward, true, true},
		{"a b c", "a", handoff.Final, false, false},
		{"a b c", "a", "", true, false},
		{"a b c", "a", "", false, true},
		{"a b c", "a,b", "", false, false},
		{"a", "c", handoff.Forward, true, false},
	} {
		me, _ := team.Member(c.trail[len(c.trail)-1:])
		in := desk.Inspection{Mail: []*handoff.Message{item(handoff.Trail, c.trail, handoff.To, c.to, handoff.Kind, c.kind).Message}}
		if c.committed {
			in.Own = []string{"abcdef0"}
		}
		if got := sendsBack(team, me, in); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestBriefsOfABatch(t *testing.T) {
	one := item(handoff.Files, `["a/*"]`, handoff.DoneWhen, `"echo one # a comment"`)
	two := item(handoff.Files, `["b"]`, handoff.DoneWhen, `"true; echo two"`)
	files, command, err := briefs([]handoff.Item{one, two, one})
	if err != nil || !slices.Contains(files, "a/*") || !slices.Contains(files, "b") {
		t.Errorf("got %q, %v", files, err)
	}
	if out, err := (run.Cmd{Args: []string{"sh", "-c", command}}).Output(); err != nil || strings.TrimSpace(out) != "one\ntwo" {
		t.Errorf("%q printed %q, %v", command, out, err)
	}
	if files, _, _ := briefs([]handoff.Item{one, item()}); files != nil {
		t.Errorf("a task without a brief is held to %q", files)
	}
	if _, _, err := briefs([]handoff.Item{item(handoff.Files, "a/*")}); err == nil {
		t.Error("a header that is not JSON was accepted")
	}
}

func TestSummaryFitsAHop(t *testing.T) {
	long := strings.Repeat("word ", 200)
	w := handoff.Work{Items: []handoff.Item{item(gatesHeader, long, changedHeader, long, handoff.Security, long)}}
	if got := summary(w, true); strings.Count(got, "\n") != 2 || text.Tokens(got) > 60 {
		t.Errorf("%d tokens:\n%s", text.Tokens(got), got)
	}
	if got := summary(w, true); !strings.Contains(got, "swarm evidence") {
		t.Errorf("a reviewer cannot find the places that were cut from:\n%s", got)
	}
	if got := summary(w, false); strings.Contains(got, "SECURITY") {
		t.Errorf("a role that does not review reads:\n%s", got)
	}
}
