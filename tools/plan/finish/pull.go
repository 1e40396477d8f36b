package finish

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/refusal"
	"swarmforge/internal/run"
	"swarmforge/internal/text"
)

// remotePatience bounds the push, and the call of gh.
const remotePatience = 5 * time.Minute

// PullRequest pushes the plan's branch, never by force, and opens a pull request
// for it through gh. It returns what gh printed, which is its address.
func (w *Work) PullRequest() (string, error) {
	if _, err := run.LookPath("gh"); err != nil {
		return "", refusal.Errorf("a pull request needs gh, GitHub's CLI, on PATH; install it, or use --merge")
	}
	remote, err := w.remote()
	if err != nil {
		return "", err
	}
	body, err := w.body()
	if err != nil {
		return "", err
	}
	push := w.repo.Cmd("push", "--quiet", "--", remote, w.tip+":"+handoff.PlanRef(w.view.Name))
	push.Timeout = remotePatience
	if err := push.Run(); err != nil {
		return "", fmt.Errorf("push %s to %s: %w; no pull request was opened", w.view.Branch, remote, err)
	}
	args := []string{"gh", "pr", "create", "--head=" + w.view.Branch, "--title=" + text.Cut(text.Line(w.view.Goal), 120), "--body-file=-"}
	if w.run.Onto != "" {
		args = append(args, "--base="+w.run.Onto)
	}
	address, err := run.Cmd{Args: args, Dir: w.project.Root, Stdin: strings.NewReader(body), Timeout: remotePatience}.Output()
	if err != nil {
		return "", fmt.Errorf("%s is pushed, but: %w; mend that and run this again", w.view.Branch, err)
	}
	return strings.TrimSpace(address), nil
}

// remote returns where git would push the branch from which the plan started.
func (w *Work) remote() (string, error) {
	for _, key := range []string{"branch." + w.run.Onto + ".pushRemote", "remote.pushDefault", "branch." + w.run.Onto + ".remote"} {
		if name, _ := w.repo.Output("config", "--get", key); name != "" && name != "." { // one that is not set is an error
			return name, nil
		}
	}
	list, err := w.repo.Output("remote")
	switch remotes := strings.Fields(list); {
	case slices.Contains(remotes, "origin"):
		return "origin", nil
	case len(remotes) == 1:
		return remotes[0], nil
	}
	return "", cmp.Or(err, refusal.Errorf("no remote to push %s to; add one with `git remote add origin URL`, or use --merge", w.view.Branch))
}
