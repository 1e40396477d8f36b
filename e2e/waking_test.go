package e2e

import (
	"strings"
	"testing"
	"time"

	"swarmforge/internal/journal"
)

const (
	wakeLine  = "You have mail. Run: swarm next\n"
	onePuppet = "window lead puppet master"
	// impatient limits bring every retry and alarm within a second or so.
	impatient = "[limits]\nretry_after = \"200ms\"\nretries = 2\n"
)

// wakeOnce checks that the role hears just one wake, whole.
func (s stage) wakeOnce(role string) {
	s.t.Helper()
	if heard := s.awaitLines(role, "heard", 1); heard[0] != wakeLine {
		s.t.Fatalf("%s heard %q", role, heard)
	}
}

func (s stage) untouched(role string) {
	s.t.Helper()
	if keys := s.file(role, "keys"); keys != "" {
		s.t.Fatalf("%s was sent %q", role, keys)
	}
}

func TestWakeIsRepaired(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]string{"dropped": "drop 2", "left unsent": "swallow 1"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t, onePuppet+" -work", impatient)
			s.cue("lead", fault)
			s.run("swarm", "send", "lead", "Hello")
			s.awaitLines("lead", "worked", 2)
			s.wakeOnce("lead")
			s.awaitNoAttention()
		})
	}
}

func TestIgnoredWakesEndInAttention(t *testing.T) {
	t.Parallel()
	s := newStage(t, onePuppet, impatient)
	s.run("swarm", "send", "lead", "Hello")
	if a := s.awaitAttention("lead", "does not pick up"); a.Command != "swarm wake lead" {
		t.Errorf("the remedy is %q", a.Command)
	}
	s.awaitLines("lead", "heard", 3)
	s.run("swarm", "retry", "lead")
	s.until("another wake", func() bool { return len(s.lines("lead", "heard")) > 3 })
	s.as("lead", "swarm", "next")
	s.awaitNoAttention()
}

func TestWakeWaitsForAnEmptyPrompt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ cue, attention, release string }{
		"mid-turn":       {"busy", "its screen has not changed", "idle"},
		"dialog":         {"dialog", "asks: Allow it?", "idle"},
		"draft":          {"type half a thought", "behind a draft", "type"},
		"long draft":     {"type " + strings.Repeat("and so on ", 100), "behind a draft", "type"},
		"draft on wake":  {"type You have mail. Run: swarm next, said the", "behind a draft", "type"},
		"unknown screen": {"strange", "not known to be an empty prompt", "idle"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t, onePuppet+" -work", impatient+`stall_after = "1s"`)
			s.awaitState("lead", "idle")
			s.cue("lead", c.cue)
			s.run("swarm", "send", "lead", "Hello")
			if a := s.awaitAttention("lead", c.attention); a.Command != "swarm attach lead" {
				t.Errorf("the remedy is %q", a.Command)
			}
			s.untouched("lead")
			s.cue("lead", c.release)
			s.wakeOnce("lead")
			s.awaitNoAttention()
		})
	}
}

func TestWordsOfADialogAreNoDialog(t *testing.T) {
	t.Parallel()
	s := newStage(t, onePuppet, "")
	s.cue("lead", "say Allow it? 1. Yes 2. No [y/n]")
	s.run("swarm", "send", "lead", "Hello")
	s.wakeOnce("lead")
}

func TestOnlyTheAgentIsWoken(t *testing.T) {
	t.Parallel()
	s := newStage(t, onePuppet, "")
	pane := s.pane("lead").ID
	s.tmux("split-window", "-b", "-t", pane, `cat >"$WORK/shell.keys"`)
	s.tmux("copy-mode", "-t", pane)
	s.run("swarm", "send", "lead", "Hello")
	s.wakeOnce("lead")
	s.untouched("shell")
	if mode := s.tmux("display-message", "-p", "-t", pane, "#{pane_in_mode}"); mode != "1\n" {
		t.Error("the pane has left copy mode")
	}
}

func TestStuckPanesDelayNoOther(t *testing.T) {
	t.Parallel()
	// deaf shows a prompt and reads nothing until it is let go.
	const deaf = "#!/bin/sh\nmkfifo \"$WORK/go\"\nprintf '> '\nstty -echo -icanon\nread go <\"$WORK/go\"\nexec cat >\"$WORK/deaf.keys\"\n"
	s := newStage(t, onePuppet+"\nwindow deaf deaf deaf\nwindow asking puppet asking\nwindow free puppet free", impatient,
		"../bin/deaf", deaf)
	s.cue("lead", "busy")
	s.cue("asking", "dialog")
	s.run("swarm", "send", "lead,deaf,asking,free", "Hello")
	s.until("a wake for the free role", func() bool { return s.file("free", "heard") != "" })

	s.awaitAttention("deaf", "does not pick up")
	s.run("sh", "-c", `echo >"$WORK/go"`)
	s.until("what the deaf role was sent", func() bool { return s.file("deaf", "keys") != "" })
	if keys := s.file("deaf", "keys"); keys+"\n" != wakeLine {
		t.Errorf("a program that showed no echo was sent %q, want the text once and no CR", keys)
	}
}

// Programs that no adapter can read are woken at the prompt learned from them,
// whatever their name.
func TestUnknownPrograms(t *testing.T) {
	t.Parallel()
	const heard = `"$WORK/$SWARMFORGE_ROLE.heard"`
	loop := func(prompt string) string {
		return "while " + prompt + " && IFS= read -r line; do echo \"$line\" >>" + heard + "; done"
	}
	programs := map[string]string{
		"pi":      "exec cat >>" + heard,
		"claude":  "echo Welcome; " + loop(`printf '> '`),
		"codex":   loop(":"),
		"gemini":  "stty -icanon -echo; while read -r line; do echo \"$line\" | sed 's/.\\[20[01]~//g' >>" + heard + "; done",
		"counter": "n=0; " + loop(`printf 'In [%d]: ' $((n += 9))`),
		"slow":    "printf Loading; sleep 1; echo; " + loop(`printf 'you> '`),
		"editor":  "exec bash -c 'while read -erp \"ask> \" line; do echo \"$line\" >>" + heard + "; done'",
	}
	var conf strings.Builder
	var files []string
	for name, script := range programs {
		conf.WriteString("window " + name + " " + name + " " + name + "\n")
		files = append(files, "../bin/"+name, "#!/bin/sh\n"+script+"\n")
	}
	// With no retry in sight, only a first wake can pass.
	s := newStage(t, onePuppet+"\n"+conf.String(), "[limits]\nretry_after = \"1h\"", files...)
	for round := 1; round <= 2; round++ {
		for role := range programs {
			s.run("swarm", "send", role, "Hello")
		}
		for role := range programs {
			if heard := s.awaitLines(role, "heard", round); heard[round-1] != wakeLine {
				t.Errorf("%s heard %q", role, heard)
			}
			s.as(role, "sh", "-c", "swarm next && swarm done")
		}
	}
}

func TestLearnedPromptProtectsThePerson(t *testing.T) {
	t.Parallel()
	const ask = "if [ -e \"$WORK/ask\" ]; then rm \"$WORK/ask\"; printf 'Delete everything? [y/N] '; read answer </dev/tty; echo \"$answer\" >\"$WORK/lead.answer\"; fi\n"
	s := newStage(t, "window lead standin master ask.sh", impatient, "ask.sh", ask, "../ask", "")
	pane := s.pane("lead").ID
	s.tmux("send-keys", "-t", pane, "note:")
	s.killDaemon() // the prompt outlasts it
	s.run("swarm", "send", "lead", "Hello")
	s.awaitAttention("lead", "behind a draft")

	s.tmux("send-keys", "-t", pane, "Enter")
	s.awaitAttention("lead", "asks: Delete everything?")
	s.tmux("send-keys", "-t", pane, "n", "Enter")
	s.until("the wake", func() bool { return strings.HasPrefix(s.file("lead", "heard"), "note:\n"+wakeLine) })
	if answer := s.file("lead", "answer"); answer != "n\n" {
		t.Errorf("the question was answered with %q", answer)
	}
}

func TestMailWhileStarting(t *testing.T) {
	t.Parallel()
	// Like a login script, this throws away what is typed before it ends.
	const late = "#!/bin/bash\nuntil [ -e \"$WORK/go\" ]; do sleep 0.05; done\nread -t 0.01 -N 999 early\necho -n \"$early\" >\"$WORK/early.keys\"\nexec \"$@\"\n"
	s := newStage(t, onePuppet, "[role.lead]\nlazy = true\nwrap = [\"late\"]", "../bin/late", late)
	s.run("swarm", "send", "lead", "Hello")
	s.awaitState("lead", "starting")
	s.linger(500 * time.Millisecond)
	s.check(s.Write("../go", ""))
	s.wakeOnce("lead")
	s.untouched("early")
}

func TestIdleSwarmIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := newStage(t, onePuppet+" -work\nwindow other standin other", impatient+"remind_after = \"100ms\"\nstall_after = \"1s\"")
	s.run("swarm", "send", "lead", "Hello")
	s.awaitLines("lead", "worked", 2)
	s.awaitState("other", "idle")
	s.linger(time.Second)
	keys, states := s.file("lead", "keys"), len(s.events(journal.State))
	s.linger(1500 * time.Millisecond)
	if s.file("lead", "keys") != keys || s.file("other", "heard") != "" || len(s.events(journal.State)) != states {
		t.Error("something happened with nothing queued")
	}
	s.awaitNoAttention()
}
