package gates

import (
	"strings"

	"swarmforge/internal/durable"
	"swarmforge/internal/git"
	"swarmforge/internal/text"
)

// fixPatch is the file that holds what the fix command would change.
const fixPatch = "fix.patch"

// fix runs the fix command on a copy, so that it rewrites nobody's files, and
// offers what it did to the role's files as a patch.
func (cs *commands) fix(cmd command) (Result, error) {
	w, err := cs.copyOfCommit()
	if err != nil {
		return Result{}, err
	}
	defer w.remove()
	r := cs.shell(cmd, w)
	if r.Status == Skipped {
		return r, nil
	}
	// A fixer may exit with an error for what it could not fix. That is for lint to judge.
	for i := range r.Findings {
		r.Findings[i].Advisory = true
	}

	diff := func(args ...string) (string, error) {
		return git.Repo{Dir: w.dir}.Cmd(append([]string{"--literal-pathspecs", "diff-index"}, args...)...).Output()
	}
	// Unlike --name-only, --numstat leaves out the files that were only touched.
	stats, err := diff("--numstat", "-z", cs.set.Commit)
	if err != nil {
		return r, err
	}
	var fixed []string
	for _, f := range cs.files {
		if strings.Contains(stats, "\t"+f.Path+"\x00") {
			fixed = append(fixed, f.Path)
		}
	}
	if len(fixed) == 0 {
		return r, nil
	}
	patch, err := diff(append([]string{"--patch", "--binary", cs.set.Commit, "--"}, fixed...)...)
	if err != nil {
		return r, err
	}
	name := cs.store.path(fixPatch)
	r.Findings = []Finding{{
		Reason: cmd.label() + " would change " + text.List(fixed, 3),
		Fix:    "run `" + text.Shell("git", "apply", name) + "` and commit",
	}}
	return r, durable.WriteCache(name, []byte(patch))
}
