package adapters

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
)

const someID = "0cb916db-26aa-40f2-86b5-1ba81b225fd2"

// someLaunch has awkward characters wherever a user could put them.
func someLaunch(t *testing.T) Launch {
	dir := filepath.Join(t.TempDir(), `a "b" [c] é`)
	return Launch{
		Role: "coder", Title: "Coder", Dir: dir + "/wt", Root: dir, GitCommonDir: dir + "/.git", GitDir: dir + "/.git/worktrees/wt",
		StateDir: dir + "/state", PromptFile: dir + "/prompt", Prompt: "Rules \"\\\n\t\x7f😀 {{.Dir}}",
		Allow: []string{"swarm next", "go test"}, Environ: []string{"HOME=" + dir + "/home", "GOCACHE=" + dir + "/gocache"},
	}
}

func TestCommandLines(t *testing.T) {
	for _, tt := range []struct{ agent, conf, has, lacks string }{
		{"claude", "", "--permission-mode acceptEdits", "--session-id"},
		{"claude", "", "--allowedTools=Bash(swarm next *) --allowedTools=Bash(go test *)", " -- "},
		{"claude", "--permission-mode=plan", "--permission-mode=plan", "acceptEdits"},
		{"claude", "--dangerously-skip-permissions", "--name Coder", "acceptEdits"},
		{"claude", "--settings own.json", "--plugin-dir", "hooks.json"},
		{"pi", "-na", "-na", "--approve"},
		{"codex", "", "default_permissions", "writable_roots"},
		{"codex", "-s read-only", "--no-daemon", "permissions"},
		{"codex", "--sandbox=workspace-write", "writable_roots", "permissions"},
		{"gemini", "--yolo", "--skip-trust", "auto_edit"},
		{"copilot", "", "shell(swarm:*) --allow-tool=shell(go test:*)", "--allow-all"},
		{"grok", "", "--permission-mode acceptEdits", "bypass"},
		{"grok", "--yolo", "--permission-mode bypassPermissions", "acceptEdits"},
	} {
		l := someLaunch(t)
		l.Args = strings.Fields(tt.conf)
		line := strings.Join(must(must(Load(tt.agent, "")).Command(l)).Args, " ")
		if !strings.Contains(line, tt.has) || strings.Contains(line, tt.lacks) || !strings.HasSuffix(line, tt.conf) {
			t.Errorf("%s %s: want %q and not %q in %s", tt.agent, tt.conf, tt.has, tt.lacks, line)
		}
	}
}

func TestAdaptersKeepPermissionChecks(t *testing.T) {
	const bypass Pattern = `(?i)bypass|danger|yolo|allow.all|always-approve|--auto\b`
	for _, name := range Names() {
		c := must(must(Load(name, "")).Command(Launch{StateDir: t.TempDir(), FirstMessage: "go"}))
		if word, found := bypass.find(strings.Join(slices.Concat(c.Args, c.Env), " ")); found {
			t.Errorf("%s is started with %q", name, word)
		}
	}
}

func TestGenericGetsOnlyTheConfsArguments(t *testing.T) {
	l := someLaunch(t)
	l.Args, l.FirstMessage, l.Conversation, l.Resume = []string{"--x", "", "{{.Dir}}"}, "go", someID, true
	c := must(must(Load("MyAgent", "")).Command(l))
	if !slices.Equal(c.Args, append([]string{"MyAgent"}, l.Args...)) || c.Env != nil || c.Prompted {
		t.Errorf("got %+v", c)
	}
}

func TestCodexIsGrantedGitAndCachesOnly(t *testing.T) {
	l := someLaunch(t)
	args := must(must(Load("codex", "")).Command(l)).Args
	var config struct {
		Instructions string `toml:"developer_instructions"`
		Permissions  map[string]struct{ Filesystem map[string]string }
	}
	for i, arg := range args {
		if arg == "-c" {
			must(toml.Decode(args[i+1], &config))
		}
	}
	want := map[string]string{
		l.GitCommonDir: "write", l.GitDir: "write", l.Root + "/gocache": "write",
		l.GitCommonDir + "/hooks": "read", l.GitCommonDir + "/config": "read",
	}
	if got := config.Permissions["swarm"].Filesystem; string(must(json.Marshal(got))) != string(must(json.Marshal(want))) {
		t.Errorf("got %v, want %v", got, want)
	}
	if config.Instructions != l.Prompt {
		t.Errorf("the rules became %q", config.Instructions)
	}
}

func TestCaches(t *testing.T) {
	for allow, want := range map[string]string{
		"git commit":        "",
		"env CI=1 npm test": "/.npm",
		"cargo test":        "/.cargo/registry /.cargo/git",
		"./mvnw verify":     "/.npm /.m2/repository", // a script, in a project with a package.json
		"make test":         "/.npm",
	} {
		home, root := t.TempDir(), t.TempDir()
		write(t, root+"/package.json", "{}")
		folders := must(vars{Root: root, Allow: []string{allow}, Environ: []string{"HOME=" + home}}.Caches())
		if got := strings.ReplaceAll(strings.Join(folders, " "), home, ""); got != want {
			t.Errorf("%s: got %q, want %q", allow, got, want)
		}
		for _, dir := range folders {
			must(os.Stat(dir))
		}
	}
}

func TestResumesOnlyWhatWasSaved(t *testing.T) {
	for _, tt := range []struct {
		agent, saved string
		resume       bool
		want         string
	}{
		{"claude", "other", true, "--session-id"},
		{"claude", ".claude/projects/p/" + someID + ".jsonl", true, "--resume"},
		{"claude", ".claude/projects/p/" + someID + ".jsonl", false, "--resume"},
		{"codex", "other", true, "-C"},
		{"codex", ".codex/sessions/2027/01/02/rollout-1-" + someID + ".jsonl", true, "resume"},
		{"codex", ".codex/sessions/2027/01/02/rollout-1-" + someID + ".jsonl", false, "-C"},
	} {
		l := someLaunch(t)
		l.Conversation, l.Resume = someID, tt.resume
		write(t, l.Root+"/home/"+tt.saved, "")
		if got := must(must(Load(tt.agent, "")).Command(l)).Args[1]; got != tt.want {
			t.Errorf("%+v: got %s", tt, got)
		}
	}
}

func TestRulesAreRepeatedOnlyWhenChanged(t *testing.T) {
	a := &Adapter{Program: "x", Launch: LaunchSpec{Message: []Template{"{{.FirstMessage}}"}}}
	a.Conversation.Resume = []Template{"-r"}
	l := Launch{StateDir: t.TempDir(), Conversation: someID}
	for i, step := range []struct{ rules, want string }{
		{"Old.", "x Old."}, {"Old.", "x -r"}, {"New.", "x -r These rules replace your earlier ones.\n\nNew."}, {"New.", "x -r"},
	} {
		l.Prompt, l.Resume = step.rules, i > 0
		if got := strings.Join(must(a.Command(l)).Args, " "); got != step.want {
			t.Errorf("start %d: got %q, want %q", i, got, step.want)
		}
	}
}

func TestCommandRefuses(t *testing.T) {
	for want, spoil := range map[string]func(*Adapter, *Launch){
		"not a conversation id":     func(_ *Adapter, l *Launch) { l.Conversation = "--yolo" },
		"shorten the role's prompt": func(_ *Adapter, l *Launch) { l.Prompt = strings.Repeat("x", MaxArgSize) },
		"outside the role's folder": func(a *Adapter, _ *Launch) { a.Launch.Files = map[string]Template{"../x": ""} },
		"Nonsense":                  func(a *Adapter, _ *Launch) { a.Launch.Args = []Template{"{{.Nonsense}}"} },
	} {
		a, l := must(Load("codex", "")), someLaunch(t)
		spoil(a, &l)
		if _, err := a.Command(l); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEmptyConversationGetsOneSuccessor(t *testing.T) {
	a, l := must(Load("gemini", "")), someLaunch(t)
	l.Conversation, l.Resume = someID, true
	save := func(id, text string) {
		write(t, l.Root+"/home/.gemini/tmp/wt/chats/session-1-"+id[:8]+".jsonl", `{"type":"user","content":[{"text":"`+text+`"}]}`)
	}
	save(someID, "<session_context>")
	first := must(a.Command(l))
	if id := first.Conversation; id == someID || len(id) != len(someID) || !slices.Equal(first.Args[1:3], []string{"--session-id", id}) {
		t.Fatalf("got %+v", first)
	}
	must(0, os.RemoveAll(l.Root+"/home")) // gemini sweeps empty ones away
	save(first.Conversation, "hello")
	if again := must(a.Command(l)); !again.Resumed || !slices.Equal(again.Args[1:3], []string{"--resume", first.Conversation}) {
		t.Errorf("got %+v", again)
	}
}
