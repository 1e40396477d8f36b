package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// command judges one program's run. An argument that is not known is "".
func (r Rules) command(dir, program string, args []string) string {
	files := operands(args)
	afterFirst := files[min(len(files), 1):]
	switch program {
	case "git":
		return r.git(dir, args)
	case "sh", "bash", "zsh", "dash":
		if flagged(args, "c", "--command") > 0 {
			return r.script(dir, cmp.Or(files...))
		}
	case "eval":
		return r.script(dir, strings.Join(args, " "))
	case "rm":
		if flagged(args, "r", "--recursive")+flagged(args, "R", "") > 0 {
			return each(dir, files, r.remove)
		}
	case "tee":
		return each(dir, files, r.write)
	case "touch":
		return each(dir, operands(withoutValues(args, "-d", "-r", "-t")), r.write)
	case "cat", "tac", "less", "more", "bat", "head", "tail", "nl", "cut", "sort", "diff", "strings", "xxd", "od", "base64":
		return each(dir, files, r.read)
	case "sed":
		if flagged(args, "i", "--in-place") > 0 { // of its operands, the last is surely a file
			return each(dir, afterFirst[max(len(afterFirst)-1, 0):], r.write)
		}
		return each(dir, afterFirst, r.read)
	case "grep", "egrep", "rg", "awk":
		files = operands(withoutValues(args, "-e", "--regexp", "--exclude", "--exclude-dir", "-g", "--glob", "-t", "--type", "-A", "-B", "-C", "-m"))
		if !slices.Contains(args, "-e") && !slices.Contains(args, "--regexp") {
			files = files[min(len(files), 1):] // the first is the pattern
		}
		return each(dir, files, r.read)
	}
	return ""
}

// withoutValues drops the word that follows each of these flags.
func withoutValues(args []string, flags ...string) []string {
	var rest []string
	for i, a := range args {
		if i == 0 || !slices.Contains(flags, args[i-1]) {
			rest = append(rest, a)
		}
	}
	return rest
}

func (r Rules) git(dir string, args []string) string {
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		switch args[0] {
		case "-C":
			dir = resolve(dir, args[1])
			fallthrough
		case "-c", "--git-dir", "--work-tree":
			args = args[1:]
		}
		args = args[1:]
	}
	words, forced := operands(args), flagged(args, "f", "--force")
	switch {
	case len(words) == 0:
	case words[0] == "push" && (forced > 0 || slices.ContainsFunc(args, overwrites)):
		return "A force push can destroy commits. Leave pushing to the person."
	case words[0] == "clean" && forced > 1 && dir == r.Root && flagged(args, "n", "--dry-run") == 0:
		return keepWorktrees
	case words[0] == "worktree" && len(words) > 2 && (words[1] == "remove" || words[1] == "move"):
		// git also takes the end of a worktree's path for it.
		if slices.ContainsFunc(r.Worktrees, func(w string) bool { return strings.HasSuffix(w, "/"+filepath.Clean(words[2])) }) {
			return keepWorktrees
		}
		return r.remove(resolve(dir, words[2]))
	}
	return ""
}

// overwrites reports whether an argument of git push, other than --force, lets
// it replace history.
func overwrites(arg string) bool {
	return arg == "--mirror" || strings.HasPrefix(arg, "--force-with-lease") || strings.HasPrefix(arg, "+")
}
