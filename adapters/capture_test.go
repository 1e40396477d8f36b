package adapters

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"swarmforge/internal/mockmodel"
	"swarmforge/internal/realcli"
)

var capture = flag.Bool("capture", false, "record testdata/*.txtar anew from the real CLIs")

// What the scenes type and print.
const (
	shortDraft = "half a thought"
	longDraft  = "You have mail. Run swarm next and do what it prints, then run swarm done, and go on like that until it tells you that there is no task left to take."
	dialogTalk = "Do you want to proceed?\n\n❯ 1. Yes\n  2. No\n\nWould you like to run the following command? Do you trust the files in this folder? " +
		"Permission required. Allow execution of it? Working (1s • esc to interrupt). Error: 429 rate limit, you've hit your usage limit.\n\nThat is what they say."
)

func sceneScript(r mockmodel.Request) mockmodel.Reply {
	prompts := r.Texts(mockmodel.User)
	_, scene, _ := strings.Cut(prompts[len(prompts)-1], "scene ")
	if _, ran := r.Result(); ran && r.Prompt() == "" {
		return mockmodel.Reply{}
	}
	switch scene, _, _ = strings.Cut(scene, "."); scene {
	case "talk":
		return mockmodel.Reply{Text: dialogTalk}
	case "long":
		var lines strings.Builder
		for i := range 40 {
			fmt.Fprintf(&lines, "Line %d.\n\n", i)
		}
		return mockmodel.Reply{Text: lines.String()}
	case "think":
		return mockmodel.Reply{Delay: time.Hour}
	case "tool":
		return mockmodel.Reply{Shell: "swarm next"}
	case "permission":
		return mockmodel.Reply{Shell: "chmod 600 ../elsewhere", Escalate: true}
	case "question":
		question := map[string]any{"question": "Which colour?", "header": "Colour", "multiSelect": false, "type": "choice",
			"options": []map[string]string{{"label": "Red", "description": "Warm"}, {"label": "Blue", "description": "Cold"}}}
		input := map[string]any{"questions": []any{question}}
		return mockmodel.Reply{Call: map[string]*mockmodel.Call{
			"claude":   {Name: "AskUserQuestion", Input: input},
			"opencode": {Name: "question", Input: input},
			"gemini":   {Name: "ask_user", Input: input},
			"copilot": {Name: "ask_user", Input: map[string]any{"message": "Which colour?", "requestedSchema": map[string]any{
				"properties": map[string]any{"colour": map[string]any{"type": "string", "enum": []string{"Red", "Blue"}}}}}},
		}[r.CLI]}
	case "limit":
		reply := mockmodel.Reply{Status: http.StatusTooManyRequests, Text: "Rate limit reached. Please try again in 20 minutes.",
			Header: http.Header{"X-Should-Retry": {"false"}}}
		switch r.CLI {
		case "gemini":
			reply.Text = "Quota limit reached. Please retry in 1200s."
		case "opencode":
			reply.Header.Set("Retry-After", "8")
		case "codex":
			reply.Text = fmt.Sprintf(`{"error":{"type":"usage_limit_reached","plan_type":"plus","resets_at":%d}}`, time.Now().Add(time.Hour).Unix())
		}
		return reply
	}
	return mockmodel.Reply{Text: "run the tests"} // claude shows it as a suggestion
}

// recorder saves a pane's screens. It cannot rely on the patterns that they
// are to test, so it gives the CLI time instead.
type recorder struct {
	*pane
	archive txtar.Archive
}

func (r *recorder) save(scene string, s Screen) {
	scrub := strings.NewReplacer(strings.TrimPrefix(r.box.Dir, "/var/tmp/"), strings.Repeat("x", len(r.box.Dir)-len("/var/tmp/")))
	body := scrub.Replace(s.Text)
	s.Text = ""
	if host := must(os.Hostname()); s.Title == host {
		s.Title = "host"
	}
	r.archive.Files = append(r.archive.Files, txtar.File{
		Name: fmt.Sprintf("%s %dx%d", scene, s.Width, s.Height),
		Data: fmt.Appendf(nil, "%s\n%s", must(json.Marshal(s)), body),
	})
}

// record sends each of keys, and saves the screen at three sizes.
func (r *recorder) record(scene string, keys ...string) {
	for _, k := range keys {
		r.send(k)
		time.Sleep(600 * time.Millisecond)
	}
	sizes := [][2]int{{80, 24}, {50, 20}, {120, 40}}
	if r.Name == "opencode" { // wide enough for its side bar
		sizes[2] = [2]int{150, 40}
	}
	for _, size := range sizes {
		r.tmux("resize-window", "-x", strconv.Itoa(size[0]), "-y", strconv.Itoa(size[1]))
		time.Sleep(1200 * time.Millisecond)
		r.save(scene, r.screen())
	}
}

func (r *recorder) play(scene string) {
	r.ask(scene)
	r.record(scene)
}

func (r *recorder) ask(scene string) {
	asked := len(r.box.Model.Requests())
	r.press(paste("scene "+scene+"."), "\r")
	r.until("a request for "+scene, func() bool { return len(r.box.Model.Requests()) > asked })
	time.Sleep(2 * time.Second)
}

func (r *recorder) press(keys ...string) {
	for _, k := range keys {
		r.send(k)
		time.Sleep(1500 * time.Millisecond)
	}
}

// settle waits for a screen that has much on it and stands still. If a scene is
// named, it saves the screens on the way there.
func (r *recorder) settle(scene string) {
	var last string
	var since time.Time
	r.until("a still screen", func() bool {
		s := r.screen()
		if s.Text != last {
			last, since = s.Text, time.Now()
			if scene != "" && len(r.archive.Files) < 6 {
				r.save(scene, s)
			}
		}
		return len(strings.Fields(last)) > 12 && time.Since(since) > 4*time.Second
	})
}

func paste(s string) string { return "\x1b[200~" + s + "\x1b[201~" }

func TestCapture(t *testing.T) {
	if !*capture {
		t.Skip("records test data; run with -capture")
	}
	patience = 2 * time.Minute
	for _, cli := range realcli.CLIs() {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			captureCLI(t, must(Load(cli, "")))
		})
	}
}

func captureCLI(t *testing.T, a *Adapter) {
	const escape, backspace, cancel, home = "\x1b", "\x7f", "\x03", "\x01"
	box := realcli.New(t, sceneScript)
	box.Environ = append(box.Environ, "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION=true")
	_, l := newProject(t, box)
	write(t, box.Bin+"/swarm", "#!/bin/sh\nsleep 30\n")
	write(t, l.Dir+"/opencode.json", `{"permission": {"bash": "ask"}}`)
	r := &recorder{pane: start(t, box, a, l)}
	defer func() { write(t, "testdata/"+a.Name+".txtar", string(txtar.Format(&r.archive))) }()

	r.settle("starting")
	r.record("fresh")
	r.play("talk")
	r.record("typed", shortDraft)
	r.record("typed-cursor-at-start", home)
	r.press(cancel)
	r.record("blanks", "  ")
	r.press(backspace, backspace)
	r.record("wrapped", paste(longDraft))
	r.press(cancel)
	r.record("lines", paste("first\r\rthird"))
	r.press(cancel)
	r.record("blank-first-line", paste("\rsecond"))
	r.press(cancel)
	r.record("pasted", paste(strings.Repeat("a pasted line\r", 30)))
	r.press(cancel)
	r.record("command-menu", "/")
	r.press(backspace)
	r.play("long")
	r.play("think")
	r.press(a.Interrupt())
	if a.Name == "claude" || a.Name == "copilot" { // they put the prompt back
		r.press(cancel)
	}
	r.play("tool")
	r.press(a.Interrupt())
	r.record("interrupted")
	if a.Name != "pi" { // it never asks
		r.play("permission")
		r.press(escape)
	}
	if a.Name != "pi" && a.Name != "codex" { // they offer the model no such tool
		r.play("question")
		r.press(escape)
	}
	r.ask("limit")
	if a.Name == "pi" || a.Name == "opencode" {
		r.record("retrying")
	}
	r.until("the last retry", func() bool {
		requests := box.Model.Requests()
		return time.Since(requests[len(requests)-1].Time) > 20*time.Second
	})
	r.record("limit")
	r.kill()

	if a.Name != "opencode" { // it trusts every folder
		l.Dir = box.Dir + "/untrusted"
		write(t, l.Dir+"/.pi/settings.json", "{}")
		must(box.Cmd("git", "init", "-q", l.Dir).Output())
		r.pane = start(t, box, &Adapter{Program: a.Program, Name: a.Name}, Launch{Dir: l.Dir, Args: map[string][]string{"codex": {"--no-daemon"}}[a.Name]})
		r.settle("")
		r.record("trust")
	}
}
