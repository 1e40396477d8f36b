package adapters

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"swarmforge/internal/mockmodel"
	"swarmforge/internal/realcli"
)

// wakeText is long, because some CLIs submit only a short message that is typed at once.
const wakeText = "You have mail in your inbox. Run swarm next, and do the work that it prints, then run swarm done."

// fakeNext stands in for an agent command: it writes in the role's own folder,
// and reads the main checkout's.
const fakeNext = `#!/bin/sh -e
[ "$1" = next ] || exit 0 # the guard
env >.swarmforge/env
cat "$(git rev-parse --git-common-dir)/../.swarmforge/task"
`

// liveScript answers a wake with a task's commands, and anything else with words.
func liveScript(r mockmodel.Request) mockmodel.Reply {
	if strings.Contains(r.Prompt(), "Think long") {
		return mockmodel.Reply{Delay: time.Hour}
	}
	if _, ran := r.Result(); !ran && !strings.Contains(r.Prompt(), wakeText) {
		return mockmodel.Reply{}
	}
	steps := []string{"swarm next --quietly", "go vet ./...", `git add -A && git commit -m "Do the work"`}
	if done := len(r.Texts(mockmodel.Tool)); done < len(steps) {
		return mockmodel.Reply{Shell: steps[done]}
	}
	return mockmodel.Reply{}
}

func TestLive(t *testing.T) {
	for _, cli := range realcli.CLIs() {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			a := throughJSON(must(Load(cli, "")))
			box := realcli.New(t, liveScript)
			main, linked := newProject(t, box)
			write(t, box.Bin+"/swarm", fakeNext)
			write(t, box.Project+"/.swarmforge/task", "TASK: add")
			write(t, linked.Dir+"/opencode.json", `{"permission": {"bash": "ask"}}`)
			if !a.PicksID() {
				main.Conversation, linked.Conversation = "", ""
			}

			// In a worktree it is woken, after a crash that left nothing to resume.
			if a.PicksID() {
				p := start(t, box, a, linked)
				p.awaitIdle()
				p.crash()
			}
			linked.Resume = true
			p := start(t, box, a, linked)
			p.work(func() { p.enter(wakeText) })
			p.crash()

			// After a crash it has its conversation, and the current rules.
			env := string(must(os.ReadFile(linked.Dir + "/.swarmforge/env")))
			seen := vars{Environ: strings.Split(env, "\n")}.Env(a.Conversation.Env)
			if a.Conversation.Env != "" && (!IsID(seen) || a.PicksID() && seen != linked.Conversation) {
				t.Fatalf("its commands see conversation %q, not %q", seen, linked.Conversation)
			} else if seen != "" {
				linked.Conversation = seen
			}
			linked.FirstMessage = "-Carry on."
			linked.Prompt = "You are the coder, with new rules."
			write(t, linked.PromptFile, linked.Prompt)
			p = start(t, box, a, linked)
			r := p.request(func() {
				if !p.prompted {
					p.enter(linked.FirstMessage)
				}
			})
			for _, want := range []string{linked.FirstMessage, linked.Prompt, "TASK: add"} {
				if !strings.Contains(r.Body, want) {
					t.Errorf("resumed without %q: %.60q", want, r.Messages)
				}
			}
			p.awaitIdle()
			p.kill()

			// In the main checkout it starts with mail waiting.
			main.FirstMessage = wakeText
			p = start(t, box, a, main)
			p.work(func() {})
			if cli == "copilot" {
				p.interruptBesideADraft()
			}
		})
	}
}

// interruptBesideADraft checks that copilot keeps a draft, whether the keys meet
// the turn or come just after its end.
func (p *pane) interruptBesideADraft() {
	p.t.Helper()
	const draft = "half a thought"
	await := func(state State, draft string, stashed bool) {
		p.t.Helper()
		want := Reading{State: state, Draft: draft, Stashed: stashed}
		p.until(fmt.Sprintf("%+v", want), func() bool { return p.state() == want })
	}
	p.request(func() { p.enter("Think long") })
	p.send(draft)
	await(Busy, draft, false)
	keys := p.InterruptOn(p.screen())
	p.send(keys)
	await(Drafting, draft, false)

	p.send(keys)
	await(Unknown, "", false) // its list of points to rewind to
	p.send("\x1b[27u")
	await(Drafting, draft, false)

	p.send(p.Keys.Stash)
	await(Idle, "", true)
	p.send("another")
	await(Drafting, "another", true)
	if keys := p.InterruptOn(p.screen()); keys != "" {
		p.t.Errorf("%q would overwrite the stash", keys)
	}
}

// state reads the screen, on which no dialog is allowed.
func (p *pane) state() Reading {
	p.t.Helper()
	s := p.screen()
	r := p.Read(s, time.Now())
	if r.State == Dialog {
		p.t.Fatalf("a dialog is open:\n%s", PlainText(s))
	}
	return r
}

func (p *pane) awaitIdle() {
	p.t.Helper()
	p.until("an empty prompt", func() bool { return p.state().State == Idle })
}

// enter sends a message as a wake is sent.
func (p *pane) enter(message string) {
	p.t.Helper()
	p.awaitIdle()
	keys, submitted := p.Wake(message)
	p.send(keys)
	if submitted {
		return
	}
	// gemini drops a paste that meets the loading of a resumed conversation,
	// which the screen does not announce. The supervisor tries again, too.
	retry := time.Now().Add(3 * time.Second)
	p.until("the wake in the prompt", func() bool {
		r := p.state()
		if p.launch.Resume && r.State == Idle && time.Now().After(retry) {
			p.send(keys)
			retry = time.Now().Add(patience)
		}
		return r.State == Drafting && r.Draft == message
	})
	time.Sleep(p.SubmitDelay())
	p.send("\r")
	// The same goes for Enter.
	retry = time.Now().Add(3 * time.Second)
	p.until("the wake leave the prompt", func() bool {
		r := p.state()
		stands := r.Draft == message
		if stands && p.launch.Resume && time.Now().After(retry) {
			p.send("\r")
			retry = time.Now().Add(patience)
		}
		return !stands && (r.State == Idle || r.State == Busy) // and not a screen that is half drawn
	})
}

// request returns the first request that follows cause.
func (p *pane) request(cause func()) mockmodel.Request {
	p.t.Helper()
	before := len(p.box.Model.Requests())
	cause()
	p.until("a request", func() bool { return len(p.box.Model.Requests()) > before })
	return p.box.Model.Requests()[before]
}

// work checks that cause makes the agent do liveScript's task by its rules.
func (p *pane) work(cause func()) {
	p.t.Helper()
	dir := p.launch.Dir
	write(p.t, dir+"/go.mod", "module m\n")
	// New source, so that the build cache must be written to.
	write(p.t, dir+"/m.go", "package m\n\nconst dir = \""+dir+"\"\n")

	first := p.request(cause)
	rules := first.System + strings.Join(first.Texts(mockmodel.User), "")
	if !strings.Contains(rules, strings.TrimSpace(p.launch.Prompt)) {
		p.t.Errorf("the rules are missing from %q", rules)
	}
	var results []string
	p.until("the task's end", func() bool {
		requests := p.box.Model.Requests()
		results = requests[len(requests)-1].Texts(mockmodel.Tool)
		return p.state().State == Idle && len(results) == 3
	})
	if p.Status.File != "" {
		p.until("its own idle signal", func() bool {
			state, ok := p.Signal(p.pid, p.launch)
			return ok && state == Idle
		})
	}

	failed := func(result string) bool { return strings.Contains(strings.ToLower(result), "read-only") }
	subject := must(p.box.Cmd("git", "-C", dir, "log", "-1", "--format=%s").Output())
	if !strings.Contains(results[0], "TASK: add") || slices.ContainsFunc(results, failed) || subject != "Do the work\n" {
		p.t.Errorf("HEAD is %q after %q", subject, results)
	}
}
