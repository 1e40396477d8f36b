package doctor

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"swarmforge/internal/run"
	"swarmforge/internal/text"
	"swarmforge/launcher"
)

// oldestTmux is the first version with control clients that leave sizes alone.
const oldestTmux = "3.2"

func (e *exam) checkPrograms() {
	for _, p := range []struct{ name, flag, oldest string }{{"git", "--version", launcher.OldestGit}, {"tmux", "-V", oldestTmux}} {
		remedy := fmt.Sprintf("install %s %s or later", p.name, p.oldest)
		switch found, err := version(p.name, p.flag); {
		case err != nil:
			e.add(p.name, Problem, err.Error(), remedy)
		case older(found, p.oldest):
			e.add(p.name, Problem, found+" is too old", remedy)
		default:
			e.add(p.name, OK, found, "")
		}
	}
	for _, name := range e.Siblings {
		_, err := run.Sibling(name)
		e.passes("swarm", err, "install swarm again")
	}
}

// version returns the first line that a program prints when given flag.
func version(program, flag string) (string, error) {
	out, err := run.Cmd{Args: []string{program, flag}, Timeout: 20 * time.Second}.Output()
	line, _, _ := strings.Cut(strings.TrimSpace(out), "\n")
	return text.Cut(line, 80), err
}

// older reports whether the version in found comes before oldest. A build with
// no number, such as "tmux master", is taken to be new.
func older(found, oldest string) bool {
	numbers := func(s string) []int {
		n := make([]int, 2)
		if _, err := fmt.Sscanf(strings.TrimLeftFunc(s, func(c rune) bool { return !unicode.IsDigit(c) }), "%d.%d", &n[0], &n[1]); err != nil {
			return nil
		}
		return n
	}
	return numbers(found) != nil && slices.Compare(numbers(found), numbers(oldest)) < 0
}
