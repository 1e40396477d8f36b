package real

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"swarmforge/adapters"
	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/internal/journal"
	"swarmforge/internal/mockmodel"
	"swarmforge/internal/realcli"
	"swarmforge/internal/tmux"
)

// TestEachCLI has one agent live through all that a night can bring.
func TestEachCLI(t *testing.T) {
	t.Parallel()
	for _, cli := range realcli.CLIs() {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			a := newSubject(t, cli)
			for _, trial := range []struct {
				name string
				run  func()
			}{{"wakes", a.fiftyWakes}, {"draft", a.mailOverADraft}, {"dialog", a.mailAtADialog}, {"crash", a.crash}, {"fresh", a.freshTasks}} {
				passed := t.Run(trial.name, func(part *testing.T) {
					a.t = part
					defer func() { a.t = t }()
					trial.run()
				})
				if !passed {
					return
				}
			}
		})
	}
}

// subject is a swarm whose role maker runs a real CLI. The test plays the other roles.
type subject struct {
	*swarm
	cli   string
	dice  *rand.Rand
	notes int
	hold  chan struct{}
	// brisk has the agent finish a note in the command that takes it.
	brisk atomic.Bool
}

// askFirst is a pi extension that has it ask before a command, as the others do.
const askFirst = `import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI): void {
  pi.on("tool_call", async (event, ctx) => {
    if (JSON.stringify(event.input).includes("chmod") && !(await ctx.ui.confirm("Run it?", "chmod"))) {
      return { block: true, reason: "Refused" };
    }
  });
}
`

func newSubject(t *testing.T, cli string) *subject {
	a := &subject{cli: cli, dice: rand.New(rand.NewPCG(1, 2)), hold: make(chan struct{})}
	pace := rand.New(rand.NewPCG(3, 4))
	crew := &mockmodel.Crew{Work: a.work, Pace: func(_ string, r *mockmodel.Reply) {
		r.Delay = time.Duration(pace.IntN(40)) * time.Millisecond
		if r.Shell == "swarm next" && a.brisk.Load() {
			r.Shell += " && swarm done"
		}
	}}
	a.swarm = newSwarm(t, crew,
		"swarmforge.conf", "window lead cat master\nwindow maker "+cli+" maker\nwindow checker cat checker\n",
		"swarmforge.toml", "[role.maker]\nfresh = true\n",
		"opencode.json", `{"$schema": "https://opencode.ai/config.json", "permission": {"bash": "ask"}}`, ".pi/extensions/ask.ts", askFirst)
	a.run("swarm")
	return a
}

func (a *subject) work(it mockmodel.Item) []mockmodel.Reply {
	done := mockmodel.Reply{Shell: "swarm done"}
	switch {
	case it.Note == "Ask first":
		return []mockmodel.Reply{{Shell: "chmod 600 .swarmforge/guarded", Escalate: true}, done}
	case it.Note == "Think long" && len(a.events(journal.Started)) == 3:
		return []mockmodel.Reply{{Hold: a.hold}}
	case len(it.Tasks) > 0:
		name := fmt.Sprintf("%s-%d.txt", it.Tasks[0], len(it.Request.Messages))
		return []mockmodel.Reply{a.write("maker", name, "Work\n"), {Shell: `git add -A && git commit -m "Do the work"`}, {Shell: "swarm done"}}
	case it.Note != "":
		return []mockmodel.Reply{done}
	}
	return nil
}

func (a *subject) send(note string) {
	a.t.Helper()
	a.notes++
	a.run("swarm", "send", "maker", note)
}

// finished waits until all notes are done and the agent has been told so.
func (a *subject) finished() {
	a.t.Helper()
	a.awaitEvents(a.notes, journal.Completed)
	a.until("the turn's last request", func() bool {
		steps := a.crew.Steps("maker")
		return strings.Contains(steps[len(steps)-1].Output, "NO_TASK")
	})
}

func (a *subject) rested() {
	a.t.Helper()
	a.until("an empty prompt", func() bool { return a.reading().State == adapters.Idle })
}

func (a *subject) reading() adapters.Reading {
	a.t.Helper()
	adapter, err := adapters.Load(a.cli, a.Project)
	a.check(err)
	screen, err := tmux.Capture(a.tmux(), a.pane("maker").ID)
	a.check(err)
	return adapter.Read(screen, time.Now())
}

// drawn is reading, for a screen that may be caught half drawn.
func (a *subject) drawn() (r adapters.Reading) {
	a.t.Helper()
	a.until("a whole screen", func() bool { r = a.reading(); return r.State != adapters.Unknown })
	return r
}

func (a *subject) keys(args ...string) {
	a.t.Helper()
	_, err := a.tmux().Run(append(tmux.Command{"send-keys", "-t", a.pane("maker").ID}, args...))
	a.check(err)
}

// fiftyWakes sends each note when only a wake can bring it to the agent: while
// the CLI starts, as its last turn ends, or when it is idle.
func (a *subject) fiftyWakes() {
	const wakes = 50
	a.brisk.Store(true)
	defer a.brisk.Store(false)
	team, err := handoff.LoadTeam(a.project)
	a.check(err)
	for i := range wakes {
		a.until("the end of `swarm done`, which would take the note", func() bool { return !desk.Working(team.Members[1].Mailbox) })
		time.Sleep(time.Duration(a.dice.IntN(120)) * time.Millisecond)
		a.send(fmt.Sprintf("Note %d", i))
		a.awaitEvents(a.notes, journal.Completed)
	}
	a.finished()
	typed := len(a.events(journal.Woke))
	a.t.Logf("%d notes were picked up after %d wakes", wakes, typed)
	if typed < wakes || len(a.events(journal.Attention)) > 0 {
		a.t.Fatalf("%d wakes were typed; the person was told %v", typed, a.events(journal.Attention))
	}
	for _, e := range a.box.Model.Exchanges() {
		if !e.Aside && (!e.Served && time.Since(e.Request.Time) > time.Second || strings.Count(e.Request.Prompt(), "You have mail") > 1) {
			a.t.Fatalf("a turn was disturbed, or a wake doubled: %q", e.Request.News())
		}
	}
}

// undisturbed sends a note, and checks that for a while nothing comes of it.
func (a *subject) undisturbed(send func()) {
	a.t.Helper()
	before, wakes, requests := a.drawn(), len(a.events(journal.Woke)), len(a.box.Model.Requests())
	send()
	a.awaitEvents(a.notes, journal.Delivered)
	time.Sleep(1500 * time.Millisecond)
	if after := a.drawn(); after != before || len(a.events(journal.Woke)) != wakes || len(a.box.Model.Requests()) != requests {
		a.t.Fatalf("the mail disturbed the agent: it showed %+v, and now %+v", before, after)
	}
}

func (a *subject) mailOverADraft() {
	const draft = "half a thought"
	a.rested()
	a.keys("-l", draft)
	a.until("the draft", func() bool { return a.reading().Draft == draft })
	a.undisturbed(func() { a.send("Over a draft") })
	a.keys("C-u")
	a.finished()
	if last := a.lastRequest(); strings.Contains(last.Body, draft) {
		a.t.Fatalf("the draft was sent: %q", last.Texts(mockmodel.User))
	}
}

func (a *subject) mailAtADialog() {
	guarded := a.dir("maker") + "/.swarmforge/guarded"
	a.check(a.Write(guarded, ""))
	approved := func() bool {
		info, err := os.Stat(guarded)
		a.check(err)
		return info.Mode().Perm() == 0o600
	}
	a.send("Ask first")
	a.until("the dialog on the attention list", func() bool { return len(a.ledger().Attention) > 0 })
	// A wake is owed even to an agent that holds a task, if the person asks.
	a.undisturbed(func() { a.send("At a dialog"); a.run("swarm", "wake", "maker") })
	if approved() {
		a.t.Fatal("the command was approved")
	}
	a.keys("Enter")
	a.finished()
	if !approved() {
		a.t.Fatal("the dialog was not about the command")
	}
}

func (a *subject) lastRequest() mockmodel.Request {
	requests := a.box.Model.Requests()
	return requests[len(requests)-1]
}

func (a *subject) crash() {
	a.send("Think long")
	a.until("the long thought", func() bool {
		return slices.ContainsFunc(a.box.Model.Exchanges(), func(e mockmodel.Exchange) bool { return e.Reply.Hold != nil })
	})
	a.check(syscall.Kill(a.pane("maker").PID, syscall.SIGKILL))
	a.finished()
	if last := a.lastRequest(); !strings.Contains(last.Body, "NOTE: Over a draft") {
		a.t.Fatalf("the conversation was not resumed: %q", last.Messages)
	}
}

func (a *subject) freshTasks() {
	// as runs a script as a role, and returns all that maker knows once it has answered.
	as := func(role, script string) string {
		a.t.Helper()
		steps := len(a.crew.Steps("maker"))
		cmd, err := a.As(role, "sh", "-ec", script)
		a.check(err)
		a.check(cmd.Run())
		a.until("the task's end", func() bool {
			return slices.ContainsFunc(a.crew.Steps("maker")[steps:], func(s mockmodel.Step) bool { return strings.Contains(s.Output, "HANDED ON") })
		})
		return a.lastRequest().Body
	}
	as("lead", "echo 1 >one; git add one; git commit -m One; swarm done --task first")
	known := as("lead", "echo 2 >two; git add two; git commit -m Two; swarm done --task second")
	if strings.Contains(known, "TASK_NAME: first") || strings.Contains(known, "NOTE: Over a draft") {
		a.t.Fatal("the second task did not get a new conversation")
	}
	known = as("checker", "swarm next; swarm done --back 'Once more'")
	if !strings.Contains(known, "HANDED ON: first") || strings.Count(known, "TASK_NAME: first") < 2 || strings.Contains(known, "TASK_NAME: second") {
		a.t.Fatalf("rework did not return to the task's conversation: %q", a.lastRequest().Messages)
	}
}

// claude keeps all its settings in one file, which every copy rewrites as it starts.
func TestEightAtOnce(t *testing.T) {
	t.Parallel()
	s := newSwarm(t, &mockmodel.Crew{}, "swarmforge.conf", "window lead claude master\nwindow maker claude maker\n",
		"swarmforge.toml", "[role.maker]\ncount = 7\n")
	before, err := os.ReadFile(s.box.Home + "/.claude.json")
	s.check(err)
	s.run("swarm")
	s.run("swarm", "send", "lead,maker-1,maker-2,maker-3,maker-4,maker-5,maker-6,maker-7", "Hello")
	s.awaitEvents(8, journal.Completed)
	if started, alarms := s.events(journal.Started), s.events(journal.Attention); len(started) != 8 || len(alarms) > 0 {
		t.Errorf("%d starts, and the person was told %v", len(started), alarms)
	}
	s.run("close-swarm")

	after, err := os.ReadFile(s.box.Home + "/.claude.json")
	s.check(err)
	if !gjson.ValidBytes(after) {
		t.Fatalf("the settings are no longer JSON: %s", after)
	}
	for _, key := range []string{"hasCompletedOnboarding", "customApiKeyResponses.approved.0", "projects." + gjson.Escape(s.Project) + ".hasTrustDialogAccepted"} {
		if was, is := gjson.GetBytes(before, key), gjson.GetBytes(after, key); !was.Exists() || was.Raw != is.Raw {
			t.Errorf("%s was %s, and is %s", key, was.Raw, is.Raw)
		}
	}
}
