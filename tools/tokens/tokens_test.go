package tokens

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"swarmforge/adapters/transcript"
	"swarmforge/constitution"
	"swarmforge/tools/tokens/fakelog"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func count(t *testing.T, c *Counter, q Query) Report {
	t.Helper()
	report, err := c.Count(q)
	must(t, err)
	return report
}

// world is a home with logs, for a project in /p whose coder works in /p/w.
type world struct {
	*testing.T
	home string
	opts Options
	q    Query
}

func newWorld(t *testing.T, agent string) *world {
	w := &world{T: t, home: t.TempDir(), q: Query{Roles: []Role{{Name: "coder", Agent: agent, Folder: "/p/w"}}}}
	getenv := func(name string) string { return map[string]string{"HOME": w.home}[name] }
	w.opts = Options{Logs: transcript.Options{Project: "/p", Getenv: getenv}, Cache: w.home + "/cache", Zone: time.UTC}
	return w
}

func (w *world) claudeLog(id string) string {
	return w.home + "/.claude/projects/-p-w/" + id + ".jsonl"
}

// report counts as a new process would.
func (w *world) report() Report { w.Helper(); return count(w.T, New(w.opts), w.q) }

func (w *world) wantOutput(r Report, want int64) {
	w.Helper()
	if r.Total.Output != want {
		w.Errorf("output is %d, want %d; %q", r.Total.Output, want, r.Notices)
	}
}

func (w *world) wantText(by Dimension, want string) {
	w.Helper()
	var got strings.Builder
	must(w.T, w.report().WriteText(&got, by))
	if got.String() != want {
		w.Errorf("by %s:\n%swant:\n%s", by, &got, want)
	}
}

func hour(n int) time.Time { return time.Date(2027, 1, 1, n, 0, 0, 0, time.UTC) }

func stamp(n int) string { return hour(n).Format(time.RFC3339) }

// reply is a line of claude's.
func reply(id string, at, output int) string {
	return fmt.Sprintf(`{"message":{"id":%q,"model":"claude-opus-4-6","usage":{"input_tokens":0,"output_tokens":%d}},"type":"assistant","timestamp":%q,"cwd":"/p/w"}`+"\n",
		id, output, stamp(at))
}

func piHead(id, cwd string, at int, more string) string {
	return fmt.Sprintf(`{"type":"session","id":%q,"timestamp":%q,"cwd":%q%s}`+"\n", id, stamp(at), cwd, more)
}

func piReply(id string, at int, model string, output int, cost float64) string {
	return fmt.Sprintf(`{"type":"message","id":%q,"timestamp":%q,"message":{"model":%q,"usage":{"input":10,"output":%d,"cacheRead":2,"cacheWrite":1,"cost":{"total":%v}}}}`+"\n",
		id, stamp(at), model, output, cost)
}

func TestGeneratedLogs(t *testing.T) {
	w := newWorld(t, "claude")
	w.q.Roles = append(w.q.Roles, Role{Name: "lead", Agent: "Claude", Folder: "/p"})
	used, err := fakelog.Dense.Claude(w.home+"/.claude", []string{"/p/w", "/p", "/other"}, 20e6, 7)
	must(t, err)
	for _, pass := range []string{"first", "repeated"} {
		for i, row := range w.report().By(ByRole) {
			want := Totals{used[i].Input, used[i].Output, used[i].CacheRead, used[i].CacheWrite, row.Cost, 0}
			if row.Totals != want || row.Cost == 0 {
				t.Errorf("%s count of %s: %+v, want %+v", pass, row.Role, row.Totals, want)
			}
		}
	}
}

func TestCostIsLoggedOrPricedOrUnknown(t *testing.T) {
	w := newWorld(t, "pi")
	w.q.Roles = append(w.q.Roles, Role{Name: "idle", Agent: "pi", Folder: "/p/i"}, Role{Name: "odd", Agent: "grok", Folder: "/p/o"})
	write(t, w.home+"/.pi/agent/sessions/--p-w--/a.jsonl", piHead("a", "/p/w", 0, "")+
		piReply("1", 1, "claude-opus-4-6", 100, 1.5)+
		piReply("2", 2, "anthropic/claude-haiku-4.5", 1e6, 0)+
		piReply("3", 25, "local\tmodel", 7, 0)+
		piReply("4", 26, "free", 9, 0))
	zero := 0.0
	w.opts.Prices = constitution.Prices{"free": {Rates: constitution.Rates{Input: &zero, Output: &zero}}}

	total := "total input=40 output=1000116 cache=12 TOTAL=1000168 cost=$6.50+unknown\n"
	w.wantText(ByModel, `anthropic/claude-haiku-4.5 input=10 output=1000000 cache=3 TOTAL=1000013 cost=$5.00
claude-opus-4-6 input=10 output=100 cache=3 TOTAL=113 cost=$1.50
free input=10 output=9 cache=3 TOTAL=22 cost=$0.00
local model input=10 output=7 cache=3 TOTAL=20 cost=unknown
`+total)
	w.wantText(ByRole, `coder input=40 output=1000116 cache=12 TOTAL=1000168 cost=$6.50+unknown
idle input=0 output=0 cache=0 TOTAL=0 cost=$0.00
odd input=0 output=0 cache=0 TOTAL=0 cost=$0.00
`+total)

	var out strings.Builder
	must(t, w.report().WriteJSON(&out, ByDay))
	var got struct {
		Rows []struct {
			Name     string
			Cost     *float64
			Unpriced int
		}
		Notices []string
	}
	must(t, json.Unmarshal([]byte(out.String()), &got))
	if r := got.Rows; len(r) != 2 || r[0].Name != "2027-01-01" || *r[0].Cost != 6.50001145 || r[1].Cost != nil || r[1].Unpriced != 20 {
		t.Errorf("rows: %s", &out)
	}
	if n := got.Notices; len(n) != 2 || !strings.Contains(n[0], "grok.transcript.toml") || !strings.Contains(n[1], "no price for local model") {
		t.Errorf("notices: %q", n)
	}
}

func TestTariff(t *testing.T) {
	for _, c := range []struct {
		model string
		used  transcript.Tokens
		want  float64
	}{
		{"claude-opus-4-6", transcript.Tokens{Input: 1e6, Output: 1e6, CacheRead: 1e6, CacheWrite: 3e6, CacheWriteHour: 2e6}, 5 + 25 + 0.5 + 6.25 + 20},
		{"gpt-5.5", transcript.Tokens{Input: 72_000, CacheRead: 200_000, Output: 1e6}, 0.36 + 0.1 + 30},
		{"gpt-5.5", transcript.Tokens{Input: 72_000, CacheRead: 200_000, CacheWrite: 1000, Output: 1e6}, 0.72 + 0.2 + 0.01 + 45},
	} {
		price, _ := constitution.Prices{}.Of(c.model)
		if got := newTariff(price).cost(&c.used); got != Dollars(c.want) {
			t.Errorf("%s %+v: %d, want $%v", c.model, c.used, got, c.want)
		}
	}
}

func TestTasksShareABatchExactly(t *testing.T) {
	w := newWorld(t, "claude")
	write(t, w.claudeLog("a"), reply("1", 0, 1)+reply("2", 1, 10)+reply("3", 2, 101)+reply("4", 3, 1000)+reply("5", 30, 10000))
	w.q.Spans = []Span{
		{"coder", "a", hour(1), hour(3)}, {"coder", "b", hour(2), hour(3)}, {"coder", "b", hour(2), hour(3)},
		{"other", "a", hour(0), time.Time{}}, {"coder", "c", hour(4), time.Time{}},
	}
	counter := New(w.opts)
	outputs := func() string {
		var got []string
		for _, row := range count(t, counter, w.q).By(ByTask) {
			got = append(got, fmt.Sprint(row.Task, "=", row.Output))
		}
		return strings.Join(got, " ")
	}
	if got := outputs(); got != "=1001 a=61 b=50 c=10000" {
		t.Error(got)
	}
	w.q.Spans[4].To = hour(5)
	if got := outputs(); got != "=11001 a=61 b=50" {
		t.Error("once c has ended:", got)
	}
	w.q.Since = hour(2)
	if got := outputs(); got != "=11000 a=51 b=50" {
		t.Error("since 2:00:", got)
	}
}

func TestDaysFollowTheZone(t *testing.T) {
	w := newWorld(t, "claude")
	w.opts.Zone = time.FixedZone("", -5*3600)
	write(t, w.claudeLog("a"), reply("1", 4, 1)+reply("2", 5, 10))
	if rows := w.report().By(ByDay); len(rows) != 2 || rows[0].Day != "2026-12-31" || rows[1].Output != 10 {
		t.Errorf("%+v", rows)
	}
}

// The fork is met first, and its origin turns out to be another role's.
func TestCopiesMoveToTheirOrigin(t *testing.T) {
	w := newWorld(t, "pi")
	w.q.Roles = append(w.q.Roles, Role{Name: "lead", Agent: "pi", Folder: "/p/l"})
	origin := w.home + "/.pi/agent/sessions/--p-l--/a.jsonl"
	write(t, w.home+"/.pi/agent/sessions/--p-w--/b.jsonl",
		piHead("b", "/p/w", 2, `,"parentSession":"`+origin+`"`)+piReply("1", 1, "m", 100, 0)+piReply("2", 3, "m", 5, 0))
	counter := New(w.opts)
	w.wantOutput(count(t, counter, w.q), 5)

	write(t, origin, piHead("a", "/p/l", 0, "")+piReply("1", 1, "m", 100, 0))
	if rows := count(t, counter, w.q).By(ByRole); rows[0].Output != 5 || rows[1].Output != 100 {
		t.Errorf("%+v", rows)
	}
}

func TestSubagentInAnotherFolder(t *testing.T) {
	w := newWorld(t, "codex")
	for name, meta := range map[string]string{
		"a": `"cwd":"/elsewhere","parent_thread_id":"b"`, "b": `"cwd":"/p/w"`, "c": `"cwd":"/elsewhere","parent_thread_id":"x"`,
	} {
		write(t, w.home+"/.codex/sessions/2027/01/01/"+name+".jsonl", fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,%s}}
{"type":"token_usage_record","payload":{"response_id":%[1]q,"usage":{"output_tokens":1}}}`, name, meta))
	}
	w.wantOutput(w.report(), 2)
}

func TestBilling(t *testing.T) {
	type talk = transcript.Conversation
	role := func(name, agent, folder string, ids ...string) Role { return Role{name, agent, folder, ids} }
	for name, c := range map[string]struct {
		roles  []Role
		talks  []talk
		shares []string
		want   []string
	}{
		"a worktree's conversations are its role's": {
			roles: []Role{role("coder", "codex", "/p/w", "x")},
			talks: []talk{{ID: "a", Folder: "/p/w"}, {ID: "b", Folder: "/p/gone"}},
			want:  []string{"coder", ""},
		},
		"the main checkout is a role's until its ids are known": {
			roles: []Role{role("lead", "claude", "/p")},
			talks: []talk{{ID: "a", Folder: "/p"}},
			want:  []string{"lead"},
		},
		"and then the person's": {
			roles: []Role{role("qa-lead", "claude", "/p", "own", "deleted")},
			talks: []talk{
				{ID: "own", Folder: "/p"}, {ID: "person", Folder: "/p"},
				{ID: "s1", Folder: "/p", Parent: "own"}, {ID: "s2", Folder: "/p", Parent: "person"},
				{ID: "f1", Folder: "/p", ForkOf: "own"}, {ID: "f2", Folder: "/p", ForkOf: "f1"}, {ID: "f3", Folder: "/p", ForkOf: "person"},
				{ID: "cleared", Folder: "/p", Title: "SwarmForge Qa Lead"}, {ID: "f4", Folder: "/p", ForkOf: "deleted"},
			},
			want: []string{"qa-lead", "", "qa-lead", "", "qa-lead", "qa-lead", "", "qa-lead", "qa-lead"},
		},
		"forks that only share responses": {
			roles:  []Role{role("lead", "claude", "/p", "a")},
			talks:  []talk{{ID: "a", Folder: "/p"}, {ID: "b", Folder: "/p"}, {ID: "c", Folder: "/p"}, {ID: "d", Folder: "/p"}},
			shares: []string{"b", "a", "d", "c"},
			want:   []string{"lead", "lead", "", ""},
		},
		"by agent": {
			roles: []Role{role("a", "pi", "/p/w"), role("b", "claude", "/p/w")},
			talks: []talk{{ID: "1", Folder: "/p/w"}},
			want:  []string{"b"},
		},
		"by id, title and elimination": {
			roles: []Role{role("a", "claude", "/p/w", "1"), role("b", "claude", "/p/w"), role("c", "claude", "/p/w")},
			talks: []talk{{ID: "1", Folder: "/p/w", Title: "SwarmForge B"}, {ID: "2", Folder: "/p/w", Title: "SwarmForge C"}, {ID: "3", Folder: "/p/w"}},
			want:  []string{"a", "c", "b+c"},
		},
	} {
		var conversations []conversation
		for i, talk := range c.talks {
			conversations = append(conversations, conversation{Conversation: talk, Agent: "claude", Log: talk.ID + ".jsonl"})
			if c.shares != nil {
				conversations[i].Shares = c.shares[i]
			}
		}
		var got []string
		for _, b := range billing(conversations, c.roles, "/p") {
			got = append(got, b.role)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestLearningIDsCorrectsThePast(t *testing.T) {
	w := newWorld(t, "claude")
	w.opts.Logs.Project = "/p/w"
	write(t, w.claudeLog("own"), reply("1", 1, 1))
	write(t, w.claudeLog("person"), reply("2", 2, 10))
	counter := New(w.opts)
	w.wantOutput(count(t, counter, w.q), 11)
	w.q.Roles[0].Conversations = []string{"own"}
	w.wantOutput(count(t, counter, w.q), 1)
}

func TestSubagentsOfTheSameName(t *testing.T) {
	w := newWorld(t, "claude")
	w.opts.Logs.Project, w.q.Roles[0].Conversations = "/p/w", []string{"own"}
	write(t, w.claudeLog("own/subagents/calls"), reply("1", 1, 1))
	write(t, w.claudeLog("person/subagents/calls"), reply("2", 2, 10))
	write(t, w.claudeLog("person"), reply("3", 2, 100))
	w.wantOutput(w.report(), 1)
}

func TestParseSince(t *testing.T) {
	now := hour(12)
	for word, want := range map[string]time.Time{
		"2027-01-01": hour(0), " Today": hour(0), "2027-01-01 03:00": hour(3), "2027-01-01T05:00:00+01:00": hour(4),
		"2h": hour(10), "120m": hour(10), "1d": hour(-12), "soon": {}, "-1h": {}, "": {}, "d": {},
	} {
		if got, err := ParseSince(word, now); !got.Equal(want) || (err != nil) != want.IsZero() {
			t.Errorf("%q: %v, %v", word, got, err)
		}
	}
}

func TestParseDimension(t *testing.T) {
	if d, err := ParseDimension("Task"); d != ByTask || err != nil {
		t.Error(d, err)
	}
	if _, err := ParseDimension("models"); err == nil || !strings.Contains(err.Error(), `did you mean "model"`) {
		t.Error(err)
	}
}
