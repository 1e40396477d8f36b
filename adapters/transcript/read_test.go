package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// home is a scratch home, which is also the project, with a reader of its logs.
type home struct {
	testing.TB
	dir     string
	env     map[string]string
	cursors map[string]*Cursor
}

func newHome(tb testing.TB) *home {
	dir := tb.TempDir()
	return &home{tb, dir, map[string]string{"HOME": dir}, map[string]*Cursor{}}
}

func (h *home) write(name string, lines ...string) {
	h.Helper()
	path := filepath.Join(h.dir, name)
	must(h, os.MkdirAll(filepath.Dir(path), 0o700))
	must(h, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
}

func (h *home) load(agent string) (*Source, error) {
	return Load(agent, Options{Project: h.dir, Getenv: func(name string) string { return h.env[name] }})
}

// read returns what the logs of a folder have gained, with the last line of
// each response, as "conversation model input/output/read/write".
func (h *home) read(agent, folder string) (got []string) {
	h.Helper()
	s, err := h.load(agent)
	must(h, err)
	logs, err := s.Find([]string{folder})
	must(h, err)
	places := map[uint64]int{}
	for _, log := range logs {
		if h.cursors[log.Path] == nil {
			h.cursors[log.Path] = &Cursor{}
		}
		must(h, s.Read(log, h.cursors[log.Path], func(c Conversation) bool { return c.Folder == folder }, func(b Batch) {
			for _, u := range b.Usage {
				if _, ok := places[u.Key]; !ok {
					places[u.Key], got = len(got), append(got, "")
				}
				name := strings.Trim(b.Parent+">"+b.ID, ">")
				got[places[u.Key]] = fmt.Sprintf("%s %s %d/%d/%d/%d", name, u.Model, u.Input, u.Output, u.CacheRead, u.CacheWrite)
			}
		}))
	}
	return got
}

func (h *home) want(agent string, want ...string) {
	h.Helper()
	if got := h.read(agent, "/p"); !slices.Equal(got, want) {
		h.Errorf("%s:\n got %q\nwant %q", agent, got, want)
	}
}

func reply(id string, output int) string {
	return fmt.Sprintf(`{"message":{"id":%q,"model":"m","usage":{"output_tokens":%d}},"type":"assistant"}`, id, output)
}

const claudeLog = ".claude/projects/-p/a.jsonl"

func TestClaude(t *testing.T) {
	h := newHome(t)
	h.write(claudeLog,
		"\ufeff"+reply("1", 1)+"\r", reply("2", 7), reply("1", 5), "", "not JSON", `[1]`,
		`{"message":{"id":"torn","usage":{"output_tokens":9`,
		`{"type":"user","message":{"usage":{"output_tokens":9}},"toolUseResult":{"usage":{"output_tokens":9}}}`,
		`{"message":{"id":"3","content":[{"input":{"usage":{"output_tokens":9},"s":"\\\"}]\\"}}],"usage":{"input_tokens":2}},"type":"assistant"}`,
		` { "type" : "assistant" , "message" : { "id" : "4" , "usage" : { "output_tokens" : 3.0 , "input_tokens" : -4 , "cache_read_input_tokens" : 1e99 } } } `,
		`{"type":"assistant","message":{"id":"5","model":"<synthetic>","usage":{"output_tokens":0}}}`,
		reply("", 6), reply("", 6))
	h.write(".claude/projects/-p/a/subagents/workflows/w/agent-x.jsonl", reply("6", 8))
	h.want("claude", "a m 0/5/0/0", "a m 0/7/0/0", "a  2/0/0/0", "a  0/3/0/0", "a m 0/6/0/0", "a m 0/6/0/0", "a>agent-x m 0/8/0/0")
}

func TestOlderCodex(t *testing.T) {
	meta := func(id string) string { return `{"type":"session_meta","payload":{"id":"` + id + `","cwd":"/p"}}` }
	usage := func(n int) string {
		return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d}`, 10*n, 4*n, n)
	}
	event := func(info string) string {
		return `{"type":"event_msg","payload":{"type":"token_count","info":` + info + `}}`
	}
	count := func(total, last int) string {
		return event(`{"total_token_usage":` + usage(total) + `,"last_token_usage":` + usage(last) + `}`)
	}
	total := func(n int) string { return event(`{"total_token_usage":` + usage(n) + `}`) }
	model := `{"type":"turn_context","payload":{"model":"m"}}`
	record := `{"type":"token_usage_record","payload":{"response_id":"r","model":"n","usage":` + usage(5) + `}}`

	for name, c := range map[string]struct {
		logs [][]string
		want []string
	}{
		"repeated":                              {[][]string{{meta("a"), model, event("null"), count(1, 1), count(1, 1), count(3, 2)}}, []string{"a m 6/1/4/0", "a m 12/2/8/0"}},
		"upgraded":                              {[][]string{{meta("a"), model, count(1, 1), record, count(6, 5)}}, []string{"a m 6/1/4/0", "a n 30/5/20/0"}},
		"alike":                                 {[][]string{{meta("a"), count(1, 1)}, {meta("b"), count(1, 1)}}, []string{"a  6/1/4/0", "b  6/1/4/0"}},
		"a fork's total starts at its origin's": {[][]string{{meta("b"), count(9, 2)}}, []string{"b  12/2/8/0"}},
		"a fork copies lines":                   {[][]string{{meta("a"), count(1, 1)}, {meta("b"), meta("a"), count(1, 1), count(3, 2)}}, []string{"b  6/1/4/0", "b  12/2/8/0"}},
		"only totals":                           {[][]string{{meta("a"), total(2), total(2), total(5), total(1)}}, []string{"a  12/2/8/0", "a  18/3/12/0", "a  6/1/4/0"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			for i, lines := range c.logs {
				h.write(fmt.Sprintf(".codex/sessions/2027/01/02/rollout-%d.jsonl", i), lines...)
			}
			h.want("codex", c.want...)
		})
	}
}

func TestPiCountsCompactions(t *testing.T) {
	h := newHome(t)
	h.write(".pi/agent/sessions/--p--/x.jsonl", `{"type":"session","id":"a","cwd":"/p"}`, `{"type":"model_change","modelId":"m"}`,
		`{"type":"compaction","id":"1","usage":{"input":5,"output":2}}`, `{"type":"usage","id":"2","model":"n","usage":{"cacheRead":9}}`)
	h.want("pi", "a m 5/2/0/0", "a n 0/0/9/0")
}

func TestReadContinues(t *testing.T) {
	h := newHome(t)
	h.write(claudeLog, reply("1", 1), reply("2", 2)[:40])
	h.want("claude", "a m 0/1/0/0")
	h.write(claudeLog, reply("1", 1), reply("2", 2))
	h.want("claude", "a m 0/2/0/0")
	h.want("claude")
	h.write(claudeLog, reply("1", 1), reply("2", 2), reply("3", 3), "")
	h.want("claude", "a m 0/3/0/0")

	h.write(claudeLog, reply("4", 4), "")
	h.want("claude", "a m 0/4/0/0")
	h.write(claudeLog, reply("5", 5), reply("6", 6), "")
	h.want("claude", "a m 0/5/0/0", "a m 0/6/0/0")
}

func TestLongLines(t *testing.T) {
	h := newHome(t)
	padded := func(line string, n int) string {
		return strings.TrimSuffix(line, "}") + `,"pad":"` + strings.Repeat("x", n) + `"}`
	}
	h.write(claudeLog, padded(reply("1", 1), 5*chunkSize), padded(`{"type":"user"}`, MaxLine), padded(reply("2", 2), MaxLine), reply("3", 3))
	h.want("claude", "a m 0/1/0/0", "a m 0/3/0/0")
	info, err := os.Stat(filepath.Join(h.dir, claudeLog))
	must(t, err)
	if c := h.cursors[filepath.Join(h.dir, claudeLog)]; c.Skipped != 1 || c.Offset != info.Size() {
		t.Errorf("%+v", c)
	}
}

func TestWhereLogsAre(t *testing.T) {
	long := "/" + strings.Repeat("a", 250)
	in := func(folder string) string { return `{"type":"session","id":"a","cwd":"` + folder + `"}` }
	both := `{"type":"message","message":{"model":"m","usage":{"output":1}}}` + "\n" + reply("1", 1)
	for _, c := range []struct {
		agent, folder, variable, log, cwd string
		found                             bool
	}{
		{"claude", "/p/.w é😀", "", ".claude/projects/-p--w----/a.jsonl", "/p/.w é😀", true},
		{"claude", long, "", ".claude/projects/-" + long[1:200] + "-1x2y/a.jsonl", long, true},
		{"claude", long, "", ".claude/projects/-" + long[1:200] + "-3z/a.jsonl", long + "b", false},
		{"claude", "/p/w", "", ".claude/projects/-p-w/a.jsonl", "/p/w/sub", true},
		{"claude", "/p/w", "", ".claude/projects/-p-w/a.jsonl", "/p-w", false},
		{"claude", "/p", "CLAUDE_CONFIG_DIR", "set/projects/-p/a.jsonl", "/p", true},
		{"claude", "/p", "CLAUDE_CONFIG_DIR", claudeLog, "/p", false},
		{"pi", "/p/[w] *.é", "", ".pi/agent/sessions/--p-[w] *.é--/a.jsonl", "/p/[w] *.é", true},
		{"pi", "/p", "PI_SESSIONS_DIR", "set/--p--/a.jsonl", "/p", true},
		{"pi", "/p", "PI_CODING_AGENT_DIR", "set/sessions/--p--/a.jsonl", "/p", true},
		{"pi", "/p", "PI_CODING_AGENT_SESSION_DIR", "set/a.jsonl", "/p", true},
		{"pi", "/p", "PI_CODING_AGENT_SESSION_DIR", "set/a.jsonl", "/p/.worktrees/w", false},
	} {
		h := newHome(t)
		h.env[c.variable] = h.dir + "/set"
		h.write(c.log, in(c.cwd), both)
		if got := h.read(c.agent, c.folder); (len(got) == 1) != c.found {
			t.Errorf("%+v: %q", c, got)
		}
	}
}

func TestFindSeesNewLogsInARememberedFolder(t *testing.T) {
	h := newHome(t)
	h.write(claudeLog)
	old := time.Now().Add(-time.Hour)
	must(t, os.Chtimes(filepath.Dir(filepath.Join(h.dir, claudeLog)), old, old))
	s, err := h.load("claude")
	must(t, err)
	for want := 1; want <= 3; want++ {
		if logs, err := s.Find([]string{"/p"}); len(logs) != want || err != nil {
			t.Errorf("want %d logs: %v, %v", want, logs, err)
		}
		h.write(fmt.Sprintf(".claude/projects/-p/%d.jsonl", want))
	}
}

func TestAMissingSQLiteProgramIsAnError(t *testing.T) {
	h := newHome(t)
	h.write(".local/share/opencode/opencode.db")
	s, err := h.load("opencode")
	must(t, err)
	for _, s.opts.SQLite = range []string{"", h.dir + "/swarm-sqlite"} {
		if _, err := s.Follow("/p", "", time.Time{}).Next(); err == nil || !strings.Contains(err.Error(), "swarm-sqlite") {
			t.Errorf("with %q: %v", s.opts.SQLite, err)
		}
	}
}

func TestFollow(t *testing.T) {
	call := func(id string, minute int, input string) string {
		return fmt.Sprintf(`{"type":"assistant","cwd":"/p","timestamp":"2027-01-01T00:%02d:00Z","message":{"content":[{"type":"tool_use","id":%q,"name":"Bash","input":%s}]}}`,
			minute, id, input)
	}
	h := newHome(t)
	s, err := h.load("claude")
	must(t, err)
	since := time.Date(2027, 1, 1, 0, 1, 0, 0, time.UTC)
	one, all := s.Follow("/p", "a", since), s.Follow("/p", "", since)
	next := func(f *Follower, want string) []Event {
		t.Helper()
		events, err := f.Next()
		got := ""
		for _, e := range events {
			got += e.ID
		}
		if got != want || err != nil {
			t.Fatalf("got calls %q (%v), want %q", got, err, want)
		}
		return events
	}
	next(one, "")

	lines := []string{call("0", 0, `{}`), call("1", 1, `{"a":1,"b":{"c":2,"d":3}}`), call("3", 3, `{"b": {"d":3,"c":2}, "a":1}`)}
	h.write(claudeLog, lines...)
	h.write(".claude/projects/-p/a/subagents/agent-x.jsonl", call("2", 2, `{"a":2}`))
	h.write(".claude/projects/-p/fork.jsonl", append(lines, call("9", 9, `{}`))...)
	if e := next(one, "123"); e[0].Identity != e[2].Identity || e[0].Identity == e[1].Identity || e[1].Conversation != "agent-x" {
		t.Errorf("%+v", e)
	}
	next(all, "1239")
	h.write(claudeLog, append(lines[1:], call("1", 4, `{}`))...) // rewritten, and an id is used again
	next(one, "1")
}
