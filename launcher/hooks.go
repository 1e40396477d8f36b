package launcher

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"swarmforge/internal/project"
	"swarmforge/internal/text"
)

//go:embed hook.sh
var hookScript []byte

// clientHooks get a stand-in whether or not the user has them yet. Any other
// hook, such as the ones git runs at every change of a ref, gets one only if it
// exists.
var clientHooks = []string{
	"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "pre-merge-commit", "post-merge",
	"pre-rebase", "post-rewrite", "post-checkout", "pre-push", "applypatch-msg", "pre-applypatch", "post-applypatch",
}

// installHooks writes the hooks that add the byline. They apply through the
// agents' environment, so the user's hooks and git configuration stay as they are.
func (l *launch) installHooks() error {
	script, dir := l.project.State("hook"), l.project.State("hooks")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(dir)
	if err := l.write(l.project.State("gitconfig"), fmt.Appendf(nil, "[core]\n\thooksPath = \"%s\"\n", quoted)); err != nil {
		return err
	}
	if err := l.write(script, hookScript); err != nil {
		return err
	}
	if err := os.Chmod(script, 0o700); err != nil {
		return err
	}
	names := clientHooks
	entries, _ := os.ReadDir(l.repo.hooksDir) // there may be none
	for _, e := range entries {
		if filepath.Ext(e.Name()) == "" {
			names = append(names, e.Name())
		}
	}
	for _, name := range names {
		if err := os.Symlink("../hook", filepath.Join(dir, name)); err != nil && !os.IsExist(err) {
			return err
		}
	}
	return nil
}

// hooksVariable returns the setting that has git use our hooks in this
// repository, and in no other that an agent's commands may touch.
func (l *launch) hooksVariable() string {
	literal := text.Glob(l.repo.commonDir)
	settings := os.Getenv(gitSettings)
	for _, pattern := range []string{literal, literal + "/worktrees/*"} {
		settings += " " + quote("includeIf.gitdir:"+pattern+".path") + "=" + quote(l.project.State("gitconfig"))
	}
	return gitSettings + "=" + strings.TrimSpace(settings)
}

// OwnHooks returns the setting that undoes hooksVariable, so that git runs just
// the user's hooks. It saves the processes that each stand-in costs.
func OwnHooks(p project.Project, getenv func(string) string) string {
	return gitSettings + "=" + strings.ReplaceAll(getenv(gitSettings), quote(p.State("gitconfig")), quote(os.DevNull))
}

// gitSettings is the variable in which git passes on its -c options.
const gitSettings = "GIT_CONFIG_PARAMETERS"

// quote writes a key or a value as gitSettings holds it.
func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
