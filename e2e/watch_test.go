package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"swarmforge/internal/testbed"
	"swarmforge/tools/status"
	"swarmforge/tools/status/fakeswarm"
	"swarmforge/tools/tokens/fakelog"
)

const (
	watchConf     = "window lead standin master\nwindow maker standin maker\nwindow checker standin checker\n"
	watchSettings = "[role.lead]\napprove = true\n"
	// trick would set the title, ring, run a command and change the style, if it
	// were not kept as text.
	trick = "#(touch $WORK/ran) #[bg=red] %H \x1b]0;taken\a <b>"
)

// handOn has the first role commit a file and hand it on as a task.
func (b bed) handOn(task, content string) {
	b.t.Helper()
	b.check(b.Write("spec.txt", content))
	b.as("lead", "sh", "-c", "git add spec.txt && git commit -q -m 'Specify it'")
	b.as("lead", "swarm", "done", "--task", task)
}

// awaitFile waits until a file under $WORK holds a text, and returns all of it.
func (b bed) awaitFile(name, want string) (content string) {
	b.t.Helper()
	b.check(testbed.Await(func() error {
		data, err := os.ReadFile(filepath.Join(b.Work, name))
		if content = string(data); err == nil && !strings.Contains(content, want) {
			err = fmt.Errorf("%s never came to hold %q:\n%s", name, want, content)
		}
		return err
	}))
	return content
}

func wantIn(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Fatalf("no %q in:\n%s", part, got)
		}
	}
}

func TestDashboardSteers(t *testing.T) {
	t.Parallel()
	b := newBed(t, "swarmforge.conf", watchConf, "swarmforge.toml", watchSettings)
	b.run("swarm")
	term := b.openTerminal(80, "swarm", "watch")
	term.shows(`^›. lead `, `maker +idle`, `q quit`, `¬NEEDS YOU`)

	term.press("a")
	term.shows(`No task waits for your approval`)
	term.press("jsmake it\x17fast\r")
	term.shows(`SENT to maker`, `^›. maker .* 1\b`, `── maker`, `^> You have mail`)
	wantIn(t, b.as("maker", "swarm", "next"), "NOTE: make fast\n")

	b.handOn("greet", "first try\n")
	term.shows(`NEEDS YOU\s+! lead: greet awaits your approval`, `greet +held .*\[lead\] › maker › checker`, `^›. maker`)
	term.rings()
	term.press("xtoo short\r")
	term.shows(`Rejected greet`, `greet +rework`, `¬NEEDS YOU`)
	wantIn(t, b.as("lead", "swarm", "next"), "too short")

	b.handOn("greet", "second try "+trick+"\n")
	term.shows(`greet +held`)
	term.press("a")
	term.shows(`^\+first try`, `lines 1–21 of`)
	term.press(" ")
	term.shows(`^\+second try #\(touch .*\\x1b\]0;taken\\a <b>`, `Approve greet\? +y approve`)
	term.press("y")
	term.shows(`Approved greet`, `greet +queued .*lead › \[maker\] › checker`)

	b.as("checker", "swarm", "ask", "Which port? "+trick)
	term.shows(`! checker: asks: Which port\? #\(touch`)
	term.press("r")
	term.shows(`^checker asks:`, `^Answer checker:`)
	term.press("\x1b[200~80\r80\x1b[201~\r") // a paste, whose line break sends nothing
	term.shows(`Answered checker`, `¬NEEDS YOU`)
	wantIn(t, b.as("checker", "swarm", "next"), "Answer: 80")

	b.check(os.Remove(filepath.Join(b.Work, "maker.env")))
	term.press("R")
	term.shows(`Restart maker\?`)
	term.press("y")
	b.awaitFile("maker.env", "SWARMFORGE_ROLE")
	if _, raw, _ := term.state(); strings.Contains(raw, "\x1b]0;taken") {
		t.Error("an agent's escape sequence reached the terminal")
	}

	term.shows(`maker +idle`)
	term.press("\r")
	term.shows(`C-b g dashboard`, `¬q quit`)
	term.press("\x02d")
	term.shows(`^›. maker`, `q quit`)

	b.run("close-swarm")
	term.shows(`not running`)
	term.press("q")
	b.check(<-term.done)
}

func TestDashboardScrollsWithoutColour(t *testing.T) {
	t.Parallel()
	b := newBed(t, "swarmforge.conf", "window lead standin master\n"+numbered("window idle%02d standin none\n", 63),
		"swarmforge.toml", numbered("[role.idle%02d]\nlazy = true\n", 63))
	b.run("swarm")
	term := b.openTerminal(80, "NO_COLOR=yes", "swarm", "watch")
	term.shows(`^›. lead `, `63 stopped`, ` 1–\d+/64`, `── lead`, `q quit`)
	b.as("lead", "swarm", "ask", "Is it red?")
	term.shows(`NEEDS YOU`)
	term.press("G")
	term.shows(`^›. idle63 +stopped`, `–64/64`, `NEEDS YOU`, `q quit`, `¬ lead +needs`)
	term.resize(160, 70)
	term.shows(`lead +needs you`, `^›. idle63`, `│ ── idle63`)
	if _, raw, _ := term.state(); regexp.MustCompile(`\x1b\[([0-9]+;)*(3[0-8]|4[0-8]|9[0-7])([;:][0-9]*)*m`).MatchString(raw) {
		t.Error("colour was used despite NO_COLOR")
	}

	attached := b.openTerminal(80, "swarm", "attach")
	attached.shows(`^ lead +! 1 +· 63 .* ! 1 for you +C-b g dashboard`)
	attached.resize(120, 24)
	attached.shows(`^ lead +!·{63} .* ! 1 for you`)
}

func TestViewsShowThePlan(t *testing.T) {
	t.Parallel()
	b := newBed(t, "swarmforge.conf", watchConf, "plan.toml", `name = "login"
goal = "Users <i>can</i> log in"
[[task]]
id = "hash"
change = "Passwords are stored as hashes"
files = ["hash.txt"]
done_when = "test -f hash.txt"
[[task]]
id = "form"
change = "A form takes the password"
files = ["form.txt"]
done_when = "test -f form.txt"
after = ["hash"]
`)
	b.run("swarm")
	term := b.openTerminal(80, "swarm", "watch")
	b.as("lead", "swarm", "plan", "start", "plan.toml")
	term.shows(`the plan login awaits your approval`, `login +awaiting approval +░+ 0/2 +Users <i>can`)
	term.press("a")
	term.shows(`Passwords are stored`, `Approve login\?`)
	term.press("y")
	term.shows(`login +running`, `login/hash +queued`)
	term.press("\t")
	term.shows(`^›login`, `hash: Passwords .*with maker`, `form: .*waiting for hash`)
	term.press("\r")
	term.shows(`^Phase 1`, `^login: running, 0 of 2 landed`)
	wantIn(t, b.run("swarm", "report", "--out", "-"), "Users &lt;i&gt;can", "0 of 2 landed on swarm/login", "waiting for hash")
}

func TestViewsShowTokens(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	team, err := fakeswarm.Write(b.Project, fakeswarm.Size{Roles: 2, Finished: 4})
	b.check(err)
	used, err := fakelog.Dense.Claude(filepath.Join(b.Work, "home", ".claude"), []string{team.Members[1].Dir}, 1, 1)
	b.check(err)
	amount := status.Amount(used[0].Total())
	b.openTerminal(80, "swarm", "watch").shows(amount+` tokens +\$\d`, `role2 .* `+amount+` +\$\d`, `¬role1 .*\$`)
	wantIn(t, b.run("swarm", "report", "--out", "-"), "<dt>Tokens</dt><dd>"+amount, fmt.Sprintf("<title>output %d<", used[0].Output))
}

func numbered(format string, n int) (all string) {
	for i := range n {
		all += fmt.Sprintf(format, i+1)
	}
	return all
}

func TestStatusLineKeysAndNotices(t *testing.T) {
	t.Parallel()
	b := newBed(t, "swarmforge.conf", watchConf,
		"swarmforge.toml", "[notify]\ncommand = 'cat >>$WORK/events'\n[role.maker]\nlazy = true\n",
		// tmux takes keys that come within a millisecond for a paste.
		"../home/.tmux.conf", "set -g assume-paste-time 0\nset -g prefix C-a\nset -g default-command sh\nbind g set -g @mine pressed\n",
		"../bin/notify-send", "#!/bin/sh\nprintf '%s\\n' \"$@\" >>$WORK/desktop\n")
	b.run("swarm")
	term := b.openTerminal(160, "swarm", "attach")
	term.shows(`○ lead +· maker +○ checker .* C-a G dashboard +C-a Tab next +C-a d detach`, `¬for you`)

	term.press("\x01\tone\r") // past the role that is not running
	b.awaitFile("checker.heard", "one")
	term.press("\x01\x1b[Ztwo\r")
	b.awaitFile("lead.heard", "two")

	b.as("checker", "swarm", "ask", trick)
	term.shows(`! checker .* ! 1 for you checker: asks: #\(touch \$WORK/ran\) #\[bg=red\] %H `)
	term.rings()
	wantIn(t, b.awaitFile("desktop", "asks"), "--\nswarm: project\n", `\\x1b]0;taken\\a &lt;b&gt;`)
	wantIn(t, b.awaitFile("events", "\n"), `"role":"checker"`, `"command":"swarm answer 1 TEXT"`, `"more":[]`)

	term.press("\x01G")
	term.shows(`NEEDS YOU`, `›! checker: asks`)
	term.press("\r")
	term.shows(`¬NEEDS YOU`, `^> one`)
	term.press("\x01G")
	term.shows(`NEEDS YOU`)
	term.press("q")
	term.shows(`¬NEEDS YOU`, `^> one`)

	// In a window of the swarm's tmux the dashboard stays, and tmux's own key returns to it.
	term.press("\x01cswarm watch\r")
	term.shows(`NEEDS YOU`, `0:SwarmForge`)
	term.press("j\r")
	term.shows(`¬NEEDS YOU`, `^> two`)
	term.press("\x01L")
	term.shows(`^›. lead`)

	// A daemon that starts again keeps its keys, and still leaves the person's.
	b.check(b.Write("swarmforge.toml", ""))
	b.run("swarm")
	term.shows(`○ maker .* C-a G dashboard`)
	term.press("\x01g")
	b.check(testbed.Await(func() error {
		return b.Cmd("sh", "-c", `tmux -S "$(cat .swarmforge/tmux-socket)" show -g @mine | grep -q pressed`).Run()
	}))

	if heard := b.awaitFile("lead.heard", "") + b.awaitFile("checker.heard", ""); heard != "two\none\n" {
		t.Errorf("the agents were sent %q", heard)
	}
	if _, err := os.Stat(filepath.Join(b.Work, "ran")); err == nil {
		t.Error("tmux ran a command from an agent's question")
	}
}
