package report

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/tools/status"
	"swarmforge/tools/status/fakeswarm"
	"swarmforge/tools/tokens"
)

var nine = time.Date(2026, 11, 2, 9, 0, 0, 0, time.UTC)

func minute(n int) time.Time { return nine.Add(time.Duration(n) * time.Minute) }

func TestTimeline(t *testing.T) {
	h := newHistory()
	for _, e := range []journal.Event{
		{Time: minute(0), Type: journal.State, Kind: "idle"},
		{Time: minute(10), Type: journal.Taken, ID: "mail"},
		{Time: minute(20), Type: journal.Attention, ID: "question"},
		{Time: minute(21), Type: journal.Attention, ID: "question"}, // reworded
		{Time: minute(25), Type: journal.Resolved, ID: "question"},
		{Time: minute(40), Type: journal.Completed, ID: "mail"},
		{Time: minute(39), Type: journal.State, Kind: "stopped"}, // the clock was set back
	} {
		e.Role = "coder"
		h.Apply(e)
	}
	for since, want := range map[time.Time][]Band{
		{}: {
			{status.Working, 25 * time.Minute, "M100 0H200M250 0H400"},
			{status.Waiting, 10 * time.Minute, "M0 0H100"},
			{status.Blocked, 5 * time.Minute, "M200 0H250"},
		},
		minute(30): {{status.Working, 10 * time.Minute, "M0 0H200"}, {Activity: status.Waiting}, {Activity: status.Blocked}},
	} {
		// The role has left the conf, and keeps its lane.
		if got := h.timeline(nil, since, minute(60)).Lanes; !reflect.DeepEqual(got, []Lane{{"coder", want}}) {
			t.Errorf("since %v: got %v, want %v", since, got, want)
		}
	}
}

func TestChartSumsWhatItLeavesOut(t *testing.T) {
	row := func(task string, input int64, dollars float64) tokens.Row {
		return tokens.Row{Task: task, Input: input, Cost: tokens.Dollars(dollars)}
	}
	c := newChart(row("", 253, 15).Totals, []tokens.Row{row("a", 1, 1), row("b", 50, 8), row("", 200, 4), row("d", 2, 2), row("unused", 0, 0)}, 2)
	if b := c.Bars; b[0].Name != "b" || b[0].Parts[0].Length != 25 || b[1].Name != "(no task)" || b[1].CostLength != 50 {
		t.Errorf("bars: %+v", b)
	}
	if c.Rest.Total() != 3 || c.Rest.CostText() != "$3.00" {
		t.Errorf("the rest: %+v", c.Rest)
	}
}

func TestWordsStayText(t *testing.T) {
	const trick = `"'><script>alert(1)</script>`
	used := tokens.Row{Task: trick, Input: 5, Unpriced: 5}
	chart := newChart(used.Totals, []tokens.Row{used}, 1)
	page := html(t, &Report{
		Project: trick, Attention: []ledger.Attention{{Text: trick, Command: trick}}, Notices: []string{trick},
		Timeline: Timeline{Lanes: []Lane{{Role: trick}}}, Total: used.Totals, ByRole: chart, ByTask: chart,
		Tasks: []*Task{{Name: trick, Role: trick, Commits: []Commit{{trick, trick, trick}}}},
	})
	if strings.Contains(page, "<script") || strings.Contains(page, `"'>`) || !strings.Contains(page, "&lt;script&gt;") {
		t.Errorf("markup got through:\n%s", page)
	}
	if !strings.Contains(page, "<dd>unknown</dd>") {
		t.Error("an unknown cost is not shown as unknown")
	}
}

func TestSizeIsBounded(t *testing.T) {
	team := fake(t, fakeswarm.Size{Roles: 4, Finished: 4000})
	r := read(t, team)
	if r.Begun != 1000 || r.Landed != 1000 || r.Handoffs != 4000 || r.Tasks[0].Name != "task-999" {
		t.Errorf("%d tasks, %d landed, %d handoffs, first %s", r.Begun, r.Landed, r.Handoffs, r.Tasks[0].Name)
	}
	if page := html(t, r); len(page) > 250<<10 || !strings.Contains(page, "The latest 200 of 1000") {
		t.Errorf("the page has %d bytes", len(page))
	}
	if err := Digest.Save(ledger.JournalPath(team.Project)); err != nil {
		t.Fatal(err)
	}
	if again := read(t, team); !reflect.DeepEqual(again.Tasks, r.Tasks) || !reflect.DeepEqual(again.Timeline, r.Timeline) || again.Handoffs != r.Handoffs {
		t.Error("the report differs once its digest is kept")
	}
}

func fake(t *testing.T, size fakeswarm.Size) *handoff.Team {
	root := t.TempDir()
	if err := (git.Repo{Dir: root}).Run("init", "-q"); err != nil {
		t.Fatal(err)
	}
	team, err := fakeswarm.Write(root, size)
	if err != nil {
		t.Fatal(err)
	}
	return team
}

func read(t *testing.T, team *handoff.Team) *Report {
	t.Setenv("HOME", team.Project.Root)
	r, err := Read(team, Options{Now: time.Now(), Getenv: func(name string) string { return map[string]string{"HOME": team.Project.Root}[name] }})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func html(t *testing.T, r *Report) string {
	var page strings.Builder
	if err := r.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}
