package adapters

import (
	"reflect"
	"strings"
	"testing"
)

func TestBuiltinsLoadInAnyCaseAndSurviveJSON(t *testing.T) {
	if got := strings.Join(Names(), " "); got != "claude codex copilot gemini grok opencode pi" {
		t.Errorf("names: %s", got)
	}
	for _, name := range Names() {
		a := must(Load(strings.ToUpper(name), ""))
		if a.Name != name || a.Program != name || !a.HasSystemPrompt() || !a.CanResume() || a.Generic() != (name == "grok") {
			t.Errorf("%s: loaded %+v", name, a)
		}
		if b := throughJSON(a); !reflect.DeepEqual(a, b) {
			t.Errorf("%s: became %+v", name, b)
		}
	}
}

func TestOverrideChangesOnlyItsKeys(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/Claude.TOML", "\ufeffprogram = 'claude-beta'\r\n[launch.options.mode]\r\nargs = []\r\n[screen]\r\nbusy.title = 'x'\r\n")
	want := must(Load("claude", ""))
	want.Program, want.Screen.Busy.Title = "claude-beta", "x"
	want.Launch.Options["mode"] = Option{Args: []Template{}, Unless: want.Launch.Options["mode"].Unless}
	if got := must(Load("claude", dir)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestFileAddsACLI(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/repl.toml", "[keys]\nsubmit_delay_ms = 0\n[screen]\nprompt = '^repl> '\ndialog.instead = '\\[y/n\\]$'\n")
	a := must(Load("repl", dir))
	for _, tt := range []struct {
		line string
		x    int
		want State
	}{{"repl>", 6, Idle}, {"repl>", 7, Drafting}, {"repl> a", 6, Drafting}, {"Sure? [y/n]", 12, Dialog}, {"...", 3, Unknown}} {
		if got := a.Read(Screen{Text: "hello\n" + tt.line + "\n", CursorX: tt.x, CursorY: 1, Width: 80}, noon); got.State != tt.want {
			t.Errorf("%+v: got %+v", tt, got)
		}
	}
}

func TestBadOverrideIsExplained(t *testing.T) {
	for content, want := range map[string]string{
		"\n[screen]\npromt = '>'":         `pi.toml:3: unknown key "screen.promt"; did you mean "prompt"?`,
		"[screen]\nprompt = '('":          "pi.toml:2: screen.prompt: error parsing regexp",
		"[launch]\nargs = ['{{']":         "pi.toml:2: launch.args",
		"[signal]\nstates = {a = 'bsuy'}": `did you mean "busy"?`,
		"program = ''":                    "program is empty",
		"screen.pad_top = -1":             "negative",
	} {
		dir := t.TempDir()
		write(t, dir+"/pi.toml", content)
		if _, err := Load("pi", dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestWake(t *testing.T) {
	for agent, want := range map[string]string{
		"claude": "\x1b[200~a\\x1b[201~ b\x1b[201~\r",
		"gemini": "\x1b[200~a\\x1b[201~ b\x1b[201~",
		"other":  "a\\x1b[201~ b",
	} {
		if keys, submitted := must(Load(agent, "")).Wake("a\x1b[201~\rb"); keys != want || submitted != (agent == "claude") {
			t.Errorf("%s: got %q, %v", agent, keys, submitted)
		}
	}
}

func TestSignal(t *testing.T) {
	a, l := must(Load("claude", "")), someLaunch(t)
	for content, want := range map[string]State{`{"status":"waiting"}`: Dialog, `{"status":"new"}`: Unknown, `{"sta`: Unknown} {
		write(t, l.Root+"/home/.claude/sessions/7.json", content)
		if got, ok := a.Signal(7, l); got != want || ok != (want != Unknown) {
			t.Errorf("%s: got %s, %v", content, got, ok)
		}
	}
	if got, ok := a.Signal(8, l); ok {
		t.Errorf("another process is %s", got)
	}
}
