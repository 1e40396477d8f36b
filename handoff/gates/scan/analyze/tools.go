package analyze

import (
	_ "embed"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"swarmforge/handoff/gates/scan"
	"swarmforge/internal/run"
)

// tool is a language's own program, used only to parse.
type tool struct {
	// commands are tried in turn, and a file passes if one accepts it.
	commands [][]string
	// batch tools take many file names; the others read standard input.
	batch bool
	// includes tools are told where the project's headers may be.
	includes bool
	// errors finds the groups file, line and message in the output.
	errors string
	// syntactic, if set, tells syntax errors from those that come of not
	// knowing the project's flags and headers.
	syntactic string
}

const (
	toolTimeout = time.Minute
	batchSize   = 500
	gccErrors   = `(?m)^(?P<file>[^:\n]+):(?P<line>\d+):(?:\d+:)? (?:fatal )?error: (?P<message>.*)`
	unbalanced  = `at end of input|^expected '}'$|^unterminated|^missing terminating|^extraneous closing|^expected declaration before '}'|without #if`
)

//go:embed parse.py
var parsePython string

var (
	python = tool{commands: [][]string{{"python3", "-I", "-S", "-c", parsePython}}, batch: true, errors: gccErrors}
	java   = tool{
		commands: [][]string{{
			"javac", "-J-XX:TieredStopAtLevel=1", "-J-Duser.language=en", "-proc:none", "-encoding", "UTF-8", "-Xmaxerrs", "100000",
			"-XDshould-stop.ifError=PARSE", "-XDshould-stop.ifNoError=PARSE",
		}},
		batch: true, errors: gccErrors, syntactic: `expected|illegal|unclosed|end of file|not a statement|without`,
	}
	ruby = tool{commands: [][]string{{"ruby", "--disable-gems", "-c"}}, errors: `(?m)(?:^| )-:(?P<line>\d+): (?P<message>.*)`}
	php  = tool{commands: [][]string{{"php", "-n", "-l"}}, errors: `(?:Parse|Fatal) error: +(?P<message>.*) in .* on line (?P<line>\d+)`}
	rust = tool{
		commands: [][]string{{"rustfmt", "--color=never", "--edition=2021"}, {"rustfmt", "--edition=2024"}, {"rustfmt", "--edition=2015"}},
		errors:   `(?m)^error(?:\[\w+\])?: (?P<message>.*)\n *--> <stdin>:(?P<line>\d+)`,
	}
	c   = compiler(`^expected|`+unbalanced, "cc", "-xc")
	cpp = compiler(`^expected|`+unbalanced, "c++", "-xc++", "-std=gnu++2a")
	// A header may lean on macros of the file that includes it.
	header = compiler(unbalanced, "c++", "-xc++", "-std=gnu++2a")
)

func compiler(syntactic string, args ...string) tool {
	return tool{commands: [][]string{append(args, "-fsyntax-only", "-w", "-")}, includes: true, errors: gccErrors, syntactic: syntactic}
}

func (t tool) check(files []scan.File, dir string) []*scan.Fault {
	faults := make([]*scan.Fault, len(files))
	if len(files) == 0 {
		return faults
	}
	if _, err := run.LookPath(t.commands[0][0]); err != nil {
		return unchecked(len(files), t.commands[0][0]+" is not installed")
	}
	if !t.batch {
		each(len(files), func(i int) { faults[i] = t.checkOne(files[i], dir) })
		return faults
	}
	faults = faults[:0]
	for batch := range slices.Chunk(files, batchSize) {
		found, err := t.checkBatch(batch, dir)
		if err != nil {
			found = unchecked(len(batch), err.Error())
		}
		faults = append(faults, found...)
	}
	return faults
}

func (t tool) checkOne(f scan.File, dir string) (first *scan.Fault) {
	for _, args := range t.commands {
		if t.includes {
			args = slices.Concat(args, []string{"-I./" + path.Dir(f.Path), "-I.", "-Iinclude", "-Isrc"})
		}
		out, err := output(args, dir, f.Text)
		if err == nil {
			return nil
		}
		if first == nil {
			first = &scan.Fault{Message: err.Error(), Unchecked: true}
			if faults, names := t.parse(out); len(faults) > 0 {
				first = faults[0]
				first.Unchecked = first.Unchecked || t.includes && names[0] != "<stdin>"
			}
		}
	}
	return first
}

func (t tool) checkBatch(files []scan.File, dir string) ([]*scan.Fault, error) {
	scratch, err := os.MkdirTemp("", "swarm-scan-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = filepath.Join(scratch, fmt.Sprint("f", i, strings.ToLower(path.Ext(f.Path))))
		if err := os.WriteFile(names[i], []byte(f.Text), 0o600); err != nil {
			return nil, err
		}
	}
	out, err := output(slices.Concat(t.commands[0], names), dir, "")
	found, in := t.parse(out)
	if err != nil && len(found) == 0 {
		return nil, err
	}
	faults := make([]*scan.Fault, len(files))
	for i, name := range names {
		if k := slices.Index(in, name); k >= 0 {
			faults[i] = found[k]
		}
	}
	return faults, nil
}

// output runs a tool in the worktree, where version managers find the
// project's choice of it.
func output(args []string, dir, stdin string) (string, error) {
	var out strings.Builder
	err := run.Cmd{
		Args: args, Dir: dir, Env: []string{"LC_ALL=C"}, Timeout: toolTimeout,
		Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &out,
	}.Run()
	return out.String(), err
}

// parse returns the errors in a tool's output, and the file of each.
func (t tool) parse(out string) (faults []*scan.Fault, files []string) {
	errors, syntactic := regexp.MustCompile(t.errors), regexp.MustCompile(t.syntactic)
	for _, m := range errors.FindAllStringSubmatchIndex(out, -1) {
		group := func(name string) string { return string(errors.ExpandString(nil, "${"+name+"}", out, m)) }
		line, _ := strconv.Atoi(group("line"))
		faults = append(faults, &scan.Fault{Line: line, Message: group("message"), Unchecked: !syntactic.MatchString(group("message"))})
		files = append(files, group("file"))
	}
	return faults, files
}

func unchecked(n int, why string) []*scan.Fault {
	faults := make([]*scan.Fault, n)
	for i := range faults {
		faults[i] = &scan.Fault{Message: why, Unchecked: true}
	}
	return faults
}
