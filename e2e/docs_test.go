package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"swarmforge/internal/run"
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

// TestDocumentedCommands runs the commands that each page shows, in its order, on
// a swarm of stand-ins. One may be refused for want of a task or a file that the
// page only imagines, but never for how it is spelled.
func TestDocumentedCommands(t *testing.T) {
	t.Parallel()
	shown := regexp.MustCompile(`(?m)^    (?:\./)?((?:swarm|close-swarm|sf-queue|sf-tokens)(?: .*)?)$`)
	misspelt := regexp.MustCompile(`Usage:|no such folder|unknown (command|flag)|panic`)
	forAgents := regexp.MustCompile(`^swarm (next|done|ask|consult|reserve|release)\b`)
	for path, page := range manual(t) {
		lines := shown.FindAllStringSubmatch(page, -1)
		if len(lines) == 0 {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			b := newBed(t, "swarmforge.conf", "window specifier standin master\nwindow coder standin coder\nwindow explorer standin explorer\n")
			b.run("swarm")
			worked := 0
			for _, line := range lines {
				cmd := b.Cmd("sh", "-c", line[1])
				if forAgents.MatchString(line[1]) {
					var err error
					cmd, err = b.As("coder", "sh", "-c", line[1])
					b.check(err)
				}
				switch _, err := cmd.Output(); {
				case err == nil:
					worked++
				case run.ExitCode(err) > 2 || run.ExitCode(err) < 0 || misspelt.MatchString(err.Error()):
					t.Errorf("%s: %v", line[1], err)
				}
			}
			t.Logf("%d of %d commands succeeded", worked, len(lines))
		})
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
