// Package e2e tests the built programs as their users run them. See README.md.
package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/testbed"
	"swarmforge/launcher/agent"
)

func TestScripts(t *testing.T) {
	t.Parallel()
	areas, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		files, _ := filepath.Glob(filepath.Join("testdata", area.Name(), "*.txtar"))
		if len(files) == 0 {
			continue
		}
		t.Run(area.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{Files: files, Setup: setUp, Cmds: scriptCommands, RequireUniqueNames: true})
		})
	}
}

// scriptCommands are those of README.md.
var scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
	"repo":   func(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(bedOf(ts).Init()) },
	"settle": func(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(settle(bedOf(ts))) },
	"as": func(ts *testscript.TestScript, neg bool, args []string) {
		expect(ts, neg, append([]string{"as"}, args...))
	},
	"tmux": func(ts *testscript.TestScript, neg bool, args []string) {
		expect(ts, neg, append([]string{"tmux"}, args...))
	},
	"commit": func(ts *testscript.TestScript, _ bool, args []string) {
		const script = `mkdir -p "$(dirname "$1")" && echo "${2:-$1}" >"$1" && git add "$1" && git commit -q -m "Write $1"`
		expect(ts, false, append([]string{"as", args[0], "sh", "-c", script, "sh"}, args[1:]...))
	},
	"exits": func(ts *testscript.TestScript, _ bool, args []string) {
		if got := execute(ts, args[1:]).show(ts); strconv.Itoa(got) != args[0] {
			ts.Fatalf("exit status %d, want %s", got, args[0])
		}
	},
	"await": func(ts *testscript.TestScript, neg bool, args []string) {
		want, err := regexp.Compile("(?m)" + args[0])
		ts.Check(err)
		var last outcome
		err = testbed.Await(func() error {
			if last = execute(ts, args[1:]); want.MatchString(last.stdout) == neg {
				return fmt.Errorf("the output never came to what was awaited: %s", want)
			}
			return nil
		})
		last.show(ts)
		ts.Check(err)
	},
}

type bedKey struct{}

func setUp(env *testscript.Env) error {
	bed, err := testbed.Open(env.WorkDir)
	if err != nil {
		return err
	}
	env.Defer(func() {
		if err := bed.Close(); err != nil {
			env.T().Fatal(err)
		}
	})
	programs, _ := filepath.Glob(filepath.Join(bed.Work, "bin", "*"))
	for _, path := range programs {
		if err := os.Chmod(path, 0o755); err != nil {
			return err
		}
	}
	testdata, err := filepath.Abs("testdata")
	env.Setenv("TESTDATA", testdata)
	env.Vars, env.Cd, env.Values[bedKey{}] = append(env.Vars, bed.Environ...), bed.Project, bed
	return err
}

// bedOf returns the script's bed, aimed at the project that the script is in.
func bedOf(ts *testscript.TestScript) *testbed.Bed {
	bed := *ts.Value(bedKey{}).(*testbed.Bed)
	if p, err := project.Find(ts.MkAbs(".")); err == nil && p.Started() {
		bed.Project = p.Root
	} else {
		bed.Project = ts.MkAbs(".")
	}
	return &bed
}

type outcome struct {
	stdout, stderr string
	status         int
}

func (o outcome) show(ts *testscript.TestScript) (status int) {
	fmt.Fprint(ts.Stdout(), o.stdout)
	fmt.Fprint(ts.Stderr(), o.stderr)
	return o.status
}

func expect(ts *testscript.TestScript, failure bool, args []string) {
	if status := execute(ts, args).show(ts); (status != 0) != failure {
		ts.Fatalf("unexpected exit status %d", status)
	}
}

// execute runs `[as ROLE] PROGRAM ARG...`.
func execute(ts *testscript.TestScript, args []string) outcome {
	bed := bedOf(ts)
	if args[0] == "tmux" {
		args = append([]string{"tmux", "-u", "-S", agent.StoredSocket(project.Project{Root: bed.Project})}, args[1:]...)
	}
	if args[0] != "as" { // through the script, for the variables that it has set
		err := ts.Exec(args[0], args[1:]...)
		status := 0
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			status = exit.ExitCode()
		} else {
			ts.Check(err)
		}
		return outcome{ts.ReadFile("stdout"), ts.ReadFile("stderr"), status}
	}
	cmd, err := bed.As(args[1], args[2:]...)
	ts.Check(err)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	return outcome{stdout, stderr.String(), run.ExitCode(err)}
}
