package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"swarmforge/internal/testbed"
)

// manual returns the text of each page of the manual, by its path.
func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../README.md") {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(content)
	}
	return pages
}

// scenes brings about what the manual takes for granted before a command, by
// how the command starts. A page that shows a new task or file needs one here.
var scenes = map[string]func(bed){
	"swarm approve login":    func(b bed) { b.specify("login") },
	"swarm reject login":     func(b bed) { b.specify("login") },
	"swarm log --task greet": func(b bed) { b.specify("greet") },
	"swarm next":             func(b bed) { b.assign("login") },
	"swarm done": func(b bed) {
		if strings.HasPrefix(b.as("coder", "swarm", "next"), "NO_TASK") {
			b.assign("login")
		}
		b.as("coder", "sh", "-c", "swarm next && echo form >form.txt && git add form.txt && git commit -qm Form")
	},
	"swarm answer": func(b bed) {
		b.as("coder", "swarm", "ask", "Which port?")
		b.check(settle(b.Bed))
	},
	"swarm plan check login.toml": func(b bed) {
		b.check(b.Write("login.toml", `name = "login"
goal = "Users can log in"
task = [{ id = "hash", change = "Passwords are hashed", files = ["hash.txt"], done_when = "test -f hash.txt" }]`))
	},
	"swarm plan finish": func(b bed) {
		b.awaitOutput("with coder", "swarm", "plan", "show")
		b.as("coder", "sh", "-c", "swarm next && echo hash >hash.txt && git add hash.txt && git commit -qm Hash && swarm done")
		b.awaitOutput("1 of 1 landed", "swarm", "plan", "show")
	},
	"swarm clean": func(b bed) { b.run("close-swarm") },
}

// specify has the specifier hand on a task, which then waits for approval.
func (b bed) specify(task string) {
	b.t.Helper()
	b.as("specifier", "sh", "-c", `echo more >>spec.txt && git add spec.txt && git commit -qm Specify && swarm done --task "$0"`, task)
	b.check(settle(b.Bed))
}

// assign brings a task to the coder's inbox.
func (b bed) assign(task string) {
	b.t.Helper()
	b.specify(task)
	b.run("swarm", "approve", task)
	b.check(settle(b.Bed))
}

// awaitOutput repeats a command until it prints a text.
func (b bed) awaitOutput(want string, args ...string) {
	b.t.Helper()
	b.check(testbed.Await(func() error {
		if out := b.run(args...); !strings.Contains(out, want) {
			return fmt.Errorf("%s never printed %q:\n%s", args, want, out)
		}
		return nil
	}))
}

// TestDocumentedCommands runs the commands that each page shows, in its order,
// and each must succeed. A page that does not show `swarm init` gets a
// running swarm of stand-ins.
func TestDocumentedCommands(t *testing.T) {
	t.Parallel()
	shown := regexp.MustCompile(`(?m)^    (?:\./|\$ )?((?:swarm|close-swarm|sf-queue|sf-tokens|mkdir|echo)(?: .*)?)$`)
	for path, page := range manual(t) {
		lines := shown.FindAllStringSubmatch(page, -1)
		if len(lines) == 0 {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			b := newBed(t, "../bin/claude", "#!/bin/sh\n[ \"$1\" = --version ] || exec standin\n")
			if !strings.Contains(page, "\n    swarm init") {
				b.check(b.Write("swarmforge.conf", "window specifier standin master\nwindow coder standin coder\nwindow explorer standin explorer\n"))
				b.check(b.Write("swarmforge.toml", "[role.explorer]\nroute = false\n"))
				b.run("swarm")
			}
			for _, line := range lines {
				b.follow(line[1])
			}
		})
	}
}

// follow runs a line of the manual in its scene, as the one that it is meant for.
func (b bed) follow(line string) {
	b.t.Helper()
	b.t.Log(line)
	for start, scene := range scenes {
		if strings.HasPrefix(line, start) {
			scene(b)
		}
	}
	switch words := append(strings.Fields(line), ""); words[1] {
	case "next", "done", "ask", "consult", "reserve", "release":
		b.as("coder", "bash", "-c", line)
	case "watch":
		term := b.openTerminal(80, "bash", "-c", line)
		term.shows(`specifier`, `q quit`)
		term.press("q")
		b.check(<-term.done)
	default:
		b.run("bash", "-c", line)
	}
}

// TestCommandsInTheText checks the commands that the manual names in passing:
// each exists, and has the options given with it.
func TestCommandsInTheText(t *testing.T) {
	t.Parallel()
	named := regexp.MustCompile("`(swarm(?: plan)?(?: [a-z]+)?|close-swarm|sf-queue|sf-tokens)((?: [^`]*)?)`")
	option := regexp.MustCompile(`--[a-z][a-z-]*`)
	b, helps := newBed(t), map[string]string{}
	for path, page := range manual(t) {
		for _, m := range named.FindAllStringSubmatch(page, -1) {
			command := m[1]
			if helps[command] == "" {
				helps[command] = b.run(append(strings.Fields(command), "--help")...)
			}
			if !strings.Contains(helps[command], "Usage:\n  "+command) {
				t.Errorf("%s: there is no command %s", path, command)
			}
			for _, name := range option.FindAllString(m[2], -1) {
				if !regexp.MustCompile(name + `[ \n\[]`).MatchString(helps[command]) {
					t.Errorf("%s: %s has no option %s", path, command, name)
				}
			}
		}
	}
}

func TestEveryCommandIsDocumented(t *testing.T) {
	t.Parallel()
	b, page := newBed(t), manual(t)["../docs/commands.md"]
	for _, parent := range [][]string{{"swarm"}, {"swarm", "plan"}} {
		help := b.run(append(parent, "--help")...)
		for _, m := range regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(help, -1) {
			command := append(slices.Clone(parent), m[1])
			if m[1] == "help" || m[1] == "completion" {
				continue
			}
			if name := strings.Join(command, " "); !strings.Contains(page, "`"+name) {
				t.Errorf("docs/commands.md lacks %s", name)
			}
			if !strings.Contains(b.run(append(command, "--help")...), "Examples:") {
				t.Errorf("%s --help has no example", command)
			}
		}
	}
}

func TestLinksOfTheManual(t *testing.T) {
	t.Parallel()
	pages, punctuation := manual(t), regexp.MustCompile(`[^\w#\n-]`)
	for path, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(?:#([\w-]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := filepath.Join(filepath.Dir(path), link[1])
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			}
			headings := punctuation.ReplaceAllString(strings.ToLower(strings.ReplaceAll(pages[target], " ", "-")), "")
			if link[2] != "" && !strings.Contains(headings, "#-"+link[2]+"\n") {
				t.Errorf("%s: %s has no heading %s", path, link[1], link[2])
			}
		}
	}
}
