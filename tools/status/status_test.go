package status

import (
	"slices"
	"strings"
	"testing"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/tools/status/fakeswarm"
)

func TestActivityOf(t *testing.T) {
	for _, c := range []struct {
		state            string
		holding, flagged bool
		want             Activity
	}{
		{"busy", false, true, Working},
		{"idle", true, false, Working},
		{"idle", true, true, Blocked},
		{"idle", false, false, Waiting},
		{"dialog", true, false, Blocked},
		{"rate-limited", false, false, Blocked},
		{"crashed", false, false, Blocked},
		{"stopped", true, false, Stopped},
		{"stopped", true, true, Blocked},
	} {
		if got := ActivityOf(c.state, c.holding, c.flagged); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAmount(t *testing.T) {
	for n, want := range map[int64]string{0: "0", 999: "999", 1000: "1.0k", 99_960: "100k", 999_600: "1.0M", 1<<63 - 1: "9.2E"} {
		if got := Amount(n); got != want {
			t.Errorf("Amount(%d) = %s, want %s", n, got, want)
		}
	}
}

func TestPrintIsShortAndPlain(t *testing.T) {
	team, err := fakeswarm.Write(t.TempDir(), fakeswarm.Size{Roles: 2, Finished: 8, Pending: 25})
	if err != nil {
		t.Fatal(err)
	}
	s, err := Read(team, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	const trick = "\x1b[2J\u202e"
	s.Tasks[0].Name, s.Roles[0].Detail = trick, trick
	s.Attention = append(s.Attention, ledger.Attention{Text: trick, Command: trick})
	var out strings.Builder
	if err := s.Print(&out); err != nil {
		t.Fatal(err)
	}
	got := out.String()
	if strings.Count(got, `\x1b[2J\u202e`) != 4 || !strings.Contains(got, "and 5 more") || !strings.Contains(got, "the daemon is down") {
		t.Errorf("got:\n%s", got)
	}
}

func TestATaskOutlivesItsRole(t *testing.T) {
	team, err := fakeswarm.Write(t.TempDir(), fakeswarm.Size{Roles: 3, Pending: 6})
	if err != nil {
		t.Fatal(err)
	}
	l, err := ledger.Read(team.Project)
	if err != nil {
		t.Fatal(err)
	}
	want := tasks(team, l)
	team.Members = nil
	if got := tasks(team, l); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPrintAlignsWideCharacters(t *testing.T) {
	var out strings.Builder
	s := Status{Tasks: []Task{{Name: "登录表单", Role: "lead", Stage: Queued}}}
	if err := s.Print(&out); err != nil || !strings.HasSuffix(out.String(), "\nTASK      AGE  ROLE  STAGE\n登录表单  -    lead  queued\n") {
		t.Errorf("%v:\n%s", err, &out)
	}
}
