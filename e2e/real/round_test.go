package real

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"swarmforge/adapters"
	"swarmforge/internal/journal"
	"swarmforge/internal/mockmodel"
	"swarmforge/internal/testbed"
)

var fourPack = []string{"specifier", "coder", "refactorer", "architect"}

// goProject returns the files of a small Go project whose four-pack runs on clis.
func goProject(clis ...any) []string {
	return []string{
		"go.mod", "module greet\n\ngo 1.22\n",
		"greet.go", "// Package greet greets.\npackage greet\n\n// Hello returns a greeting.\nfunc Hello() string { return \"hello\" }\n",
		"swarmforge.conf", fmt.Sprintf("window specifier %s master\nwindow coder %s coder\n"+
			"window refactorer %s refactorer batch\nwindow architect %s architect batch\n", clis...),
		"swarmforge.toml", "[role.specifier]\napprove = false\n\n[gates]\nbuild = \"go build ./...\"\ntest = \"go test ./...\"\n",
	}
}

// write is the step by which a role writes a file with its CLI's own tool.
func (s *swarm) write(role, path, content string) mockmodel.Reply {
	return mockmodel.Reply{Write: &mockmodel.File{Path: filepath.Join(s.dir(role), path), Content: content}}
}

// contribute returns the steps by which a role adds a test to the Go project,
// runs the tests and commits. The architect adds its review.
func (s *swarm) contribute(role, task string) []mockmodel.Reply {
	const test = "package greet\n\nimport \"testing\"\n\nfunc Test_%s(t *testing.T) {\n\tif Hello() == %[1]q {\n\t\tt.Fatal(Hello())\n\t}\n}\n"
	name := role + "_" + task
	steps := []mockmodel.Reply{s.write(role, name+"_test.go", fmt.Sprintf(test, name))}
	if role == "architect" {
		steps = append(steps, s.write(role, "docs/reviews/"+task+"-summary.md", "Reviewed "+task+". The tests pass.\n"))
	}
	return append(steps, mockmodel.Shell("go test ./...", `git add -A && git commit -m "Test the greeting as `+role+`"`)...)
}

func TestFourPack(t *testing.T) {
	t.Parallel()
	crew := &mockmodel.Crew{}
	s := newSwarm(t, crew, goProject("codex", "claude", "pi", "codex")...)
	crew.Work = func(it mockmodel.Item) []mockmodel.Reply {
		switch {
		case it.Note != "":
			return append(s.contribute(it.Role, "greet"), mockmodel.Shell("swarm done --task greet")...)
		case len(it.Tasks) > 0:
			return append(s.contribute(it.Role, it.Tasks[0]), mockmodel.Shell("swarm done")...)
		}
		return nil
	}
	s.run("swarm")
	s.run("swarm", "send", "specifier", "Test the greeting")
	s.awaitEvents(1, journal.Landed)
	s.checkRound()
	s.checkTokens()

	for _, role := range fourPack {
		want := []string{"swarm next", "swarm done"}
		if role == "specifier" {
			want = []string{"swarm next", "swarm done --task greet", "swarm next"}
		}
		var got []string
		for _, step := range crew.Steps(role) {
			if strings.HasPrefix(step.Shell, "swarm ") {
				got = append(got, step.Shell)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s ran %q, want %q", role, got, want)
		}
	}
}

func TestOwnConstitution(t *testing.T) {
	t.Parallel()
	files := append(goProject("claude", "codex", "pi", "claude"), "swarmforge/constitution.prompt", "Use only the helper scripts.\n", ".gitignore", "draft.txt\n")
	for _, role := range fourPack {
		files = append(files, "swarmforge/roles/"+role+".prompt", "You are "+role+", one agent of four.\n")
	}
	crew := &mockmodel.Crew{}
	s := newSwarm(t, crew, files...)
	crew.Work = func(it mockmodel.Item) []mockmodel.Reply {
		if !strings.Contains(it.Output, "PAYLOAD:") {
			return nil
		}
		steps := mockmodel.Shell(regexp.MustCompile(`merge_and_process \w+ \w+`).FindAllString(it.Output, -1)...)
		if it.Role != "specifier" || len(it.Tasks) == 0 {
			to := fourPack[(slices.Index(fourPack, it.Role)+1)%len(fourPack)]
			draft := s.write(it.Role, "draft.txt", "type: git_handoff\nto: "+to+"\npriority: 50\ntask: greet\n")
			steps = slices.Concat(steps, s.contribute(it.Role, "greet"), []mockmodel.Reply{draft, {Shell: "swarm_handoff.sh draft.txt"}})
		}
		return append(steps, mockmodel.Reply{Shell: "done_with_current.sh"})
	}
	s.run("swarm")
	s.run("swarm", "send", "specifier", "Test the greeting")
	s.awaitEvents(1+len(fourPack), journal.Completed)
	s.checkRound()

	for _, r := range s.box.Model.Requests() {
		if strings.Contains(r.Body, "swarm next") && !strings.Contains(r.Body, "Bash(swarm next") {
			t.Fatalf("%s was told of `swarm next`, which its constitution does not know: %q", r.Role(), r.Messages)
		}
	}
}

// checkTokens holds sf-tokens to what the model served each role. No CLI logs a
// request for a title.
func (s *swarm) checkTokens() {
	s.t.Helper()
	s.check(testbed.Await(func() error { // a CLI may write its log a little late
		served := map[string]int{}
		for _, e := range s.box.Model.Exchanges() {
			if e.Served && !e.Aside {
				served[e.Request.Role()] += e.Usage.Total()
			}
		}
		out := s.run("sf-tokens")
		for role, total := range served {
			if !regexp.MustCompile(fmt.Sprintf(`(?m)^%s .* TOTAL=%d `, role, total)).MatchString(out) {
				return fmt.Errorf("the model served %v, and sf-tokens says\n%s", served, out)
			}
		}
		return nil
	}))
}

// checkRound checks that the task greet went round with nobody at the keyboard.
func (s *swarm) checkRound() {
	s.t.Helper()
	s.until("the last turn's end", func() bool {
		steps := s.crew.Steps("specifier")
		return len(s.ledger().Tasks) == 0 && len(steps) > 0 && strings.Contains(steps[len(steps)-1].Output, "NO_TASK") &&
			s.ledger().Role("specifier").State == string(adapters.Idle)
	})
	s.run("git", "cat-file", "-e", "HEAD:docs/reviews/greet-summary.md")
	if dirty := s.run("git", "status", "--porcelain"); dirty != "" {
		s.t.Errorf("the main checkout is not clean:\n%s", dirty)
	}
	log := s.run("git", "log", "--format=%B")
	for _, role := range fourPack {
		if !strings.Contains(log, "Test the greeting as "+role+"\n\nBy "+role+".") {
			s.t.Errorf("the commit of %s has not landed:\n%s", role, log)
		}
		passed := regexp.MustCompile(`ok\s+greet`)
		if !slices.ContainsFunc(s.crew.Steps(role), func(step mockmodel.Step) bool {
			return step.Shell == "go test ./..." && passed.MatchString(step.Output)
		}) {
			s.t.Errorf("%s did not see the tests pass", role)
		}
		args, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", s.pane(role).PID))
		s.check(err)
		if flag := regexp.MustCompile(`\x00(--dangerously[\w-]*|--yolo|bypassPermissions|danger-full-access)`).Find(args); flag != nil {
			s.t.Errorf("%s runs with %s", role, flag)
		}
	}
	for _, e := range s.events(journal.State, journal.Attention) {
		if e.Type == journal.Attention || e.Kind == string(adapters.Dialog) || e.Kind == "crashed" {
			s.t.Errorf("%s needed the person: %s %s", e.Role, e.Kind, e.Text)
		}
	}
}
