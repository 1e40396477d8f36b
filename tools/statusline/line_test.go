package statusline

import (
	"strings"
	"testing"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/tmux"
	"swarmforge/tools/status/fakeswarm"
)

func TestDelay(t *testing.T) {
	now := time.Now()
	for name, c := range map[string]struct{ changed, delivered, want time.Duration }{
		"changes are gathered":      {0, time.Hour, gather},
		"then drawn":                {gather, time.Hour, 0},
		"but not before a wake":     {gather, 0, giveWay},
		"unless mail never lets up": {mostDelay, 0, 0},
	} {
		if got := delay(now, now.Add(-c.changed), now.Add(-c.delivered)); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// recorder stands for a server on which the person has taken some keys.
type recorder struct{ ran []string }

func (r *recorder) Run(commands ...tmux.Command) (string, error) {
	for _, c := range commands {
		r.ran = append(r.ran, strings.Join(c, " "))
	}
	return "Tab a\nN   b\nj   c\nF11 d\ng   " + ours + "dashboard\n", nil
}

func TestOnlyChangesAreSent(t *testing.T) {
	team, err := fakeswarm.Write(t.TempDir(), fakeswarm.Size{Roles: 64, Finished: 64})
	if err != nil {
		t.Fatal(err)
	}
	book, err := ledger.Read(team.Project)
	if err != nil {
		t.Fatal(err)
	}
	clock := time.Now()
	line := New(team, book, func() time.Time { return clock })
	step := func() string {
		var server recorder
		line.Observe(journal.Event{Type: journal.State})
		clock = clock.Add(gather)
		if _, err := line.Step(&server); err != nil {
			t.Fatal(err)
		}
		return strings.Join(server.ran, "\n")
	}
	line.Connected()
	if got := step(); !strings.Contains(got, "prefix g ") || strings.Contains(got, ours+"next") || strings.Contains(got, "#(") {
		t.Errorf("at first:\n%s", got)
	}
	if got := step(); got != "" {
		t.Errorf("with nothing changed:\n%s", got)
	}
	book.Role("role9").State = "busy"
	if got := step(); !strings.HasPrefix(got, "set-option -g -- status-format[0]") || strings.Contains(got, "\n") {
		t.Errorf("with one role busy:\n%s", got)
	}
}
