package gates

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"swarmforge/internal/run"
)

// notFound is the shell's exit status for a program that it cannot find.
const notFound = 127

// execute runs a command on the commit.
func (cs *commands) execute(cmd command) (Result, error) {
	w, err := cs.place()
	if err != nil {
		return Result{}, err
	}
	return cs.shell(cmd, w), nil
}

// shell runs a command in a workspace and judges how it ended.
func (c *check) shell(cmd command, w workspace) Result {
	if cmd.Needs != "" {
		if _, err := run.LookPath(cmd.Needs); err != nil {
			return missing(cmd.Needs + " is not installed")
		}
	}
	out, stdout := &capture{limit: c.Settings.OutputKB << 10}, &capture{limit: maxArtifact}
	process := run.Cmd{
		Args: []string{"sh", "-c", cmd.Run}, Dir: w.dir,
		Env:    []string{"SWARM_OUT=" + c.store.dir, "SWARM_BASE=" + c.set.Base, "NO_COLOR=1"},
		Stdout: out, Stderr: out, Timeout: cmp.Or(cmd.Timeout.Duration, c.Settings.Timeout.Duration),
	}
	sarif := func() (string, error) { return stdout.String(), nil }
	if cmd.SARIF == "-" {
		process.Stdout = stdout
	} else if cmd.SARIF != "" {
		sarif = watch(w.dir, cmd.SARIF)
	}
	err := process.Run()

	r := Result{output: w.relative(out.String())}
	fail := func(reason, fix string) { r.Findings = []Finding{{Reason: cmd.label() + " " + reason, Fix: fix}} }
	switch code := run.ExitCode(err); {
	case errors.Is(err, run.ErrTimeout):
		fail(fmt.Sprint("was stopped after ", process.Timeout), "find what hangs, or ask the person to raise gates.timeout")
		return r
	case code == notFound && cmd.vital:
		r.Missing = true
		fail("needs a program that is not installed", "restore it if you removed it; otherwise tell the person")
		return r
	case code == notFound:
		r.Status, r.Missing, r.Note = Skipped, true, cmd.label()+" needs a program that is not installed"
		return r
	case cmd.SARIF != "":
		findings, readErr := readSARIF(sarif, w)
		if r.Findings = findings; readErr != nil && err == nil {
			fail("left no SARIF to read: "+readErr.Error(), "tell the person")
		}
		if err == nil || len(findings) > 0 {
			return r
		}
	case err == nil:
		return r
	}
	if code := run.ExitCode(err); code > 0 {
		fail(fmt.Sprint("exited with status ", code), "correct what it reports")
	} else {
		fail("ended: "+err.Error(), "correct what it reports")
	}
	if r.Sandbox = sandboxCause(r.output); r.Sandbox != "" {
		r.Findings[0].Reason += ", probably because of the sandbox (" + r.Sandbox + ")"
		r.Findings[0].Fix = "if so, leave the code as it is and ask for that access with `swarm ask`"
	}
	return r
}

// relative takes the workspace's own path out of a command's output.
func (w workspace) relative(s string) string {
	if resolved, err := filepath.EvalSymlinks(w.dir); err == nil {
		s = strings.ReplaceAll(s, resolved+"/", "")
	}
	return strings.ReplaceAll(s, w.dir+"/", "")
}

// sandboxCause names the restriction that a failed command's output points to.
func sandboxCause(output string) string {
	output = strings.ToLower(output)
	for _, sign := range []struct{ cause, words string }{
		{"read-only file system", "read-only file system|erofs:"},
		{"no network", "network is unreachable|temporary failure in name resolution|could not resolve host|" +
			"eai_again|enetunreach|socket: operation not permitted|connect: operation not permitted|listen eperm"},
		{"operation not permitted", "operation not permitted"},
	} {
		for words := range strings.SplitSeq(sign.words, "|") {
			if strings.Contains(output, words) {
				return sign.cause
			}
		}
	}
	return ""
}
