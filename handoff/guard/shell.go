package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxScript is the size of the longest command line that is judged.
const maxScript = 256 << 10

// script judges each command of a command line that starts in dir.
func (r Rules) script(dir, line string) string {
	if len(line) > maxScript {
		return ""
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return "" // the shell will say what is wrong
	}
	return r.statements(dir, file.Stmts)
}

func (r Rules) statements(dir string, list []*syntax.Stmt) (why string) {
	visit := func(node syntax.Node) bool {
		if why != "" {
			return false
		}
		switch n := node.(type) {
		case *syntax.Subshell: // its cd ends with it
			why = r.statements(dir, n.Stmts)
			return false
		case *syntax.CmdSubst:
			why = r.statements(dir, n.Stmts)
			return false
		case *syntax.Redirect:
			why = r.redirect(n.Op, resolve(dir, literal(n.Word)))
		case *syntax.CallExpr:
			words := make([]string, len(n.Args))
			for i, w := range n.Args {
				words[i] = literal(w)
			}
			if words = unwrap(words); len(words) > 0 && (words[0] == "cd" || words[0] == "pushd" || words[0] == "popd") {
				dir = resolve(dir, cmp.Or(operands(words[1:])...))
			} else if len(words) > 0 {
				why = r.command(dir, filepath.Base(words[0]), words[1:])
			}
		}
		return true
	}
	for _, stmt := range list {
		syntax.Walk(stmt, visit)
	}
	return why
}

func (r Rules) redirect(op syntax.RedirOperator, path string) string {
	switch op.String() {
	case "<":
		return r.read(path)
	case ">", ">>", ">|", "&>", "&>>":
		return r.write(path)
	}
	return ""
}

// literal returns a word without its quotes, or "" if only the shell can tell.
func literal(w *syntax.Word) string {
	var b strings.Builder
	known := true
	syntax.Walk(w, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Lit:
			b.WriteString(strings.ReplaceAll(n.Value, `\`, ""))
		case *syntax.SglQuoted:
			b.WriteString(n.Value)
		case nil, *syntax.Word, *syntax.DblQuoted:
		default:
			known = false
		}
		return known
	})
	if !known {
		return ""
	}
	return b.String()
}

// unwrap drops the programs that only run another, with their flags, variables
// and durations.
func unwrap(words []string) []string {
	for len(words) > 0 && slices.Contains([]string{"env", "command", "exec", "sudo", "nohup", "nice", "timeout", "xargs"}, words[0]) {
		words = words[1:]
		for len(words) > 0 && (strings.IndexAny(words[0], "-0123456789") == 0 || strings.Contains(words[0], "=")) {
			words = words[1:]
		}
	}
	return words
}

// operands leaves out the flags.
func operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(a string) bool { return strings.HasPrefix(a, "-") })
}

// flagged counts the uses of a flag, in its short form, alone or in a group, or
// its long one.
func flagged(args []string, short, long string) (n int) {
	for _, a := range args {
		if strings.HasPrefix(a, "--") {
			if name, _, _ := strings.Cut(a, "="); name == long {
				n++
			}
		} else if strings.HasPrefix(a, "-") {
			n += strings.Count(a, short)
		}
	}
	return n
}
