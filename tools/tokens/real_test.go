package tokens

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"swarmforge/adapters/transcript"
	"swarmforge/internal/mockmodel"
	"swarmforge/internal/realcli"
	"swarmforge/internal/testbed"
)

func TestMain(m *testing.M) {
	realcli.Isolate()
	m.Run()
}

// drive says how to put a CLI through its paces without a terminal. In resume
// and fork, ID stands for the first conversation.
type drive struct {
	start, resume, fork []string
	subagent            *mockmodel.Call
	titled              bool // start names the conversation
	compacts            bool // /compact works without a terminal
	// mergesWrites is set if the CLI logs the mock's cache writes as input.
	mergesWrites bool
	// logsLimit is set if the CLI logs a rate limit when it has no terminal.
	logsLimit bool
}

const (
	title       = "SwarmForge Coder"
	childOutput = 1e6 // more than all other replies together
)

var drives = map[string]drive{
	"pi": {
		start: []string{"--name", title, "-p"}, resume: []string{"--session-id", "ID", "-p"}, fork: []string{"--fork", "ID", "-p"},
		titled: true, logsLimit: true,
	},
	"claude": {
		start:  []string{"-n", title, "--allowedTools", "Bash", "-p", "--"},
		resume: []string{"--resume", "ID", "-p"}, fork: []string{"--resume", "ID", "--fork-session", "-p"},
		subagent: &mockmodel.Call{Name: "Agent", Input: map[string]any{"description": "d", "prompt": "CHILD", "subagent_type": "general-purpose"}},
		titled:   true, compacts: true, logsLimit: true,
	},
	"codex": {
		start:     []string{"exec", "--skip-git-repo-check"},
		resume:    []string{"exec", "--skip-git-repo-check", "resume", "ID"},
		fork:      []string{"exec", "--skip-git-repo-check", "fork", "ID"},
		subagent:  &mockmodel.Call{Name: "spawn_agent", Input: map[string]any{"message": "CHILD"}},
		logsLimit: true,
	},
	"opencode": {
		start: []string{"run"}, resume: []string{"run", "-s", "ID"}, fork: []string{"run", "-s", "ID", "--fork"},
		subagent:     &mockmodel.Call{Name: "task", Input: map[string]any{"description": "d", "prompt": "CHILD", "subagent_type": "general"}},
		mergesWrites: true, logsLimit: true,
	},
	"gemini": {
		start: []string{"--skip-trust", "--approval-mode", "yolo", "-p"}, resume: []string{"--skip-trust", "-r", "ID", "-p"},
		subagent: &mockmodel.Call{Name: "invoke_agent", Input: map[string]any{"agent_name": "generalist", "prompt": "CHILD"}},
	},
	"copilot": {
		start: []string{"--allow-all", "--name", title, "-p"}, resume: []string{"--resume", "ID", "-p"},
		subagent: &mockmodel.Call{Name: "task", Input: map[string]any{"description": "d", "name": "child", "prompt": "CHILD", "agent_type": "general-purpose"}},
		titled:   true, logsLimit: true,
	},
}

// script makes four calls and starts a subagent when told WORK, and refuses
// when told LIMIT. It calls childEnds before the subagent's last reply, and
// holds the end of the parent's turn until childLogged is closed.
func script(d drive, childEnds func(), childLogged <-chan struct{}) mockmodel.Script {
	replies := []mockmodel.Reply{
		{Text: "Starting.", Shell: "echo same"}, {Shell: "echo same"}, {Shell: "exit 3"},
		{Call: &mockmodel.Call{Name: "no_such_tool", Input: map[string]any{"a": 1}}},
	}
	if d.subagent != nil { // some run it in the background, so the turn waits for it
		replies = append(replies, mockmodel.Reply{Call: d.subagent}, mockmodel.Reply{Hold: childLogged})
	}
	childCalled := false
	return func(r mockmodel.Request) (reply mockmodel.Reply) {
		said := strings.Join(r.Texts(mockmodel.User), "\n")
		switch {
		case strings.Contains(said, "LIMIT"):
			header := http.Header{"Retry-After": {"0"}, "X-Should-Retry": {"false"}}
			return mockmodel.Reply{Status: http.StatusTooManyRequests, Text: "Rate limit exceeded", Header: header}
		case strings.Contains(said, "WORK") && len(replies) > 0:
			reply, replies = replies[0], replies[1:]
		case strings.Contains(said, "WORK") || !strings.Contains(said, "CHILD"):
		case !childCalled:
			childCalled = true
			reply.Shell = "echo child"
		default:
			childEnds()
			reply.Usage = &mockmodel.Usage{Input: 3, Output: childOutput}
		}
		return reply
	}
}

func TestRealCLIs(t *testing.T) {
	realcli.Require(t)
	bin, err := testbed.Bin()
	must(t, err)
	sqlite := filepath.Join(bin, "swarm-sqlite")
	for _, cli := range realcli.CLIs() {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			testRealCLI(t, cli, drives[cli], sqlite)
		})
	}
}

func testRealCLI(t *testing.T, cli string, d drive, sqlite string) {
	childEnds, childLogged := make(chan struct{}), make(chan struct{})
	box := realcli.New(t, script(d, sync.OnceFunc(func() { close(childEnds) }), childLogged))
	logs := transcript.Options{Project: box.Project, Getenv: box.Getenv, SQLite: sqlite}
	var id string
	var first []string
	switch cli {
	case "codex":
		first = []string{"-c", "model_providers.mock.base_url=" + strconv.Quote(namespacing(t, box.Model.URL)+"/v1"), "-c", "analytics.enabled=false"} // analytics hold up each exit for 5 s
	case "pi":
		write(t, box.Home+"/.pi/agent/settings.json", `{"defaultProvider":"mock","defaultModel":"mock-model","retry":{"enabled":false}}`)
	}
	say := func(args []string, prompt string) error {
		args = slices.Concat(first, args, []string{prompt})
		if i := slices.Index(args, "ID"); i >= 0 {
			args[i] = id
		}
		cmd := box.Cmd(cli, args...)
		cmd.Timeout = 2 * time.Minute
		return cmd.Run()
	}
	// The role is in the main checkout, where it gets only what is shown to be its own.
	q := Query{Roles: []Role{{Name: "coder", Agent: cli, Folder: box.Project}}}
	counter := New(Options{Logs: logs, Cache: t.TempDir()})
	check := func(after string) Report {
		t.Helper()
		var want Totals
		for _, e := range box.Model.Exchanges() {
			if u := e.Usage; e.Served && !e.Aside {
				want.add(Totals{Input: int64(u.Input), Output: int64(u.Output + u.Reasoning), CacheRead: int64(u.CacheRead), CacheWrite: int64(u.CacheWrite)}, 1)
			}
		}
		if d.mergesWrites {
			want.Input, want.CacheWrite = want.Input+want.CacheWrite, 0
		}
		report := count(t, counter, q)
		for how, got := range map[string]Totals{"step by step": report.Total, "at once": count(t, New(Options{Logs: logs}), q).Total} {
			if got.Cost, got.Unpriced = 0, 0; got != want {
				t.Fatalf("after %s, counted %s: %+v, but served %+v; %q", after, how, got, want, report.Notices)
			}
		}
		return report
	}

	// This also counts while the CLI writes.
	go func(q Query) {
		defer close(childLogged)
		select {
		case <-childEnds:
		case <-t.Context().Done():
		}
		for ; t.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
			if r, _ := counter.Count(q); r.Total.Output >= childOutput { // check reports errors
				return
			}
		}
	}(Query{Roles: slices.Clone(q.Roles)})
	must(t, say(d.start, "WORK"))
	check("a conversation")
	source, err := transcript.Load(cli, logs)
	must(t, err)
	active := func(since time.Time) []transcript.Conversation {
		list, err := source.Active(box.Project, since)
		must(t, err)
		return list
	}
	held := active(time.Time{})
	if len(held) != 1 || len(active(time.Now().Add(time.Second))) > 0 {
		t.Fatalf("one conversation should be active, and only until now: %+v", held)
	}
	id = held[0].ID
	q.Roles[0].Conversations = []string{id}
	follower := source.Follow(box.Project, id, time.Time{})
	checkCalls(t, follower, d)

	must(t, say(d.resume, "again"))
	check("resuming")
	if d.fork != nil {
		must(t, say(d.fork, "elsewhere"))
		if check("a fork"); len(active(time.Time{})) != 2 {
			t.Error("the fork is not a conversation of its own")
		}
	}
	if d.compacts {
		asked := len(box.Model.Requests())
		must(t, say(d.resume, "/compact"))
		if report := check("compacting"); len(box.Model.Requests()) == asked || len(report.By(ByModel)) != 1 {
			t.Errorf("compacting made no request, or one of another model: %+v", report.By(ByModel))
		}
	}
	if d.titled {
		q.Roles = []Role{{Name: "reviewer", Agent: cli, Folder: box.Project}, {Name: "coder", Agent: cli, Folder: box.Project}}
		if report := check("sharing the folder"); report.By(ByRole)[1].Totals != report.Total {
			t.Errorf("the title did not tell the roles apart: %+v", report.By(ByRole))
		}
	}
	if d.logsLimit {
		_ = say(d.resume, "LIMIT") // most exit with an error
		check("a rate limit")
		events, err := follower.Next()
		if err != nil || len(events) == 0 || slices.ContainsFunc(events, func(e transcript.Event) bool { return e.Kind != transcript.RateLimit }) {
			t.Errorf("after a rate limit: %+v, %v", events, err)
		}
	}
}

// checkCalls compares a conversation's events with what script made it do.
func checkCalls(t *testing.T, follower *transcript.Follower, d drive) {
	t.Helper()
	events, err := follower.Next()
	must(t, err)
	var calls []transcript.Event
	failed := map[string]bool{}
	for _, e := range events {
		if time.Since(e.Time).Abs() > 10*time.Minute {
			t.Errorf("wrong time: %+v", e)
		}
		if e.Kind == transcript.Call {
			calls = append(calls, e)
		} else {
			failed[e.ID] = e.Failed
		}
	}
	want := []bool{false, false, true, true}
	if d.subagent != nil {
		want = append(want, false, false) // starting it, and its own call
	}
	if len(calls) != len(want) || len(events) != 2*len(want) {
		t.Fatalf("want %d calls and their results, got %+v", len(want), events)
	}
	for i, c := range calls {
		if got, ended := failed[c.ID]; !ended || got != want[i] {
			t.Errorf("call %d (%s): ended %t, failed %t", i, c.Tool, ended, got)
		}
		if same := c.Identity == calls[0].Identity; same != (i < 2) {
			t.Errorf("call %d (%s): the same as the first: %t", i, c.Tool, same)
		}
	}
}

// namespacing relays to the mock, and puts calls of spawn_agent in the
// namespace where codex has that tool.
func namespacing(t *testing.T, mock string) string {
	target, err := url.Parse(mock)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(r *http.Response) error {
		defer r.Body.Close()
		body, err := io.ReadAll(r.Body)
		body = bytes.ReplaceAll(body, []byte(`"name":"spawn_agent"`), []byte(`"namespace":"multi_agent_v1","name":"spawn_agent"`))
		r.Body = io.NopCloser(bytes.NewReader(body))
		r.Header.Del("Content-Length")
		return err
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return server.URL
}
