package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/run"
)

// A stop is one command of the tour. TASK and N stand for the round's task and number.
type stop struct {
	role string // "" for the person
	line string
	// untimed marks what only prepares another stop, and whole what must go through
	// all the history, since it prints or moves it.
	untimed, whole bool
	// refused is set if the command must be.
	refused bool
	// draws, if set, is the text that ends the wait for a command that holds a terminal.
	draws string
}

// At these stops a role commits a new file, which in the second fails the syntax gate.
const commit, commitBroken = "commit .txt", "commit .json"

// tourRoles is how many roles the tour needs.
const tourRoles = 4

// tourSettings hold the first role's handoffs.
const tourSettings = "[role.r1]\napprove = true\n"

// tour takes a task through every command that needs no plan, and
// leaves the swarm as it found it.
var tour = []stop{
	{role: "r1", line: commit, untimed: true},
	{role: "r1", line: "swarm check"},
	{role: "r1", line: "swarm done --task TASK"},
	{line: "swarm reject TASK Again"},
	{role: "r1", line: "swarm next", untimed: true},
	{role: "r1", line: commit, untimed: true},
	{role: "r1", line: "swarm done", untimed: true},
	{line: "swarm approve TASK"},
	{role: "r2", line: "swarm next"},
	{role: "r2", line: "git status --porcelain"}, // a floor for the commands of a hop
	{role: "r2", line: "swarm send r4 Hello"},
	{role: "r4", line: "ready_for_next.sh"},
	{role: "r4", line: "done_with_current.sh"},
	{role: "r2", line: "swarm ask --default yes Which?"},
	{line: "swarm answer yes"},
	{role: "r2", line: "swarm consult r4 --anew Where are sessions expired?"},
	{role: "r4", line: "swarm next", untimed: true},
	{role: "r4", line: "swarm done --note Hourly"},
	{role: "r2", line: "swarm reserve docs/"},
	{role: "r2", line: "swarm release"},
	{role: "r2", line: "swarm remember Lesson N is that logins expire"},
	{role: "r2", line: "swarm recall login"},
	{role: "r2", line: "swarm map"},
	{role: "r2", line: commitBroken, untimed: true},
	{role: "r2", line: "swarm done", refused: true, untimed: true},
	{role: "r2", line: "swarm done", refused: true, untimed: true},
	{line: "swarm retry r2"},
	{role: "r2", line: "swarm next", untimed: true},
	{role: "r2", line: "swarm done", refused: true, untimed: true},
	{line: "swarm override TASK syntax Fine"},
	{role: "r2", line: "swarm next", untimed: true},
	{role: "r2", line: "swarm done"},

	{line: "swarm status"},
	{line: "swarm watch", draws: "r4"},
	{line: "swarm attach r3", draws: "r3"},
	{line: "sf-queue"},
	{line: "sf-tokens"},
	{line: "swarm stats"},
	{line: "swarm log"},
	{line: "swarm log --task t7"},
	{line: "swarm log --role person"},
	{line: "swarm log t7 flaky"},
	{line: "swarm evidence"},
	{line: "swarm evidence t7"},
	{line: "swarm report --out ../report.html"},
	{line: "swarm config"},
	{line: "swarm init"},
	{line: "swarm doctor"},
	{line: "swarm plan draft Login"},
	{line: "swarm __complete cancel t"},
	{line: "swarm export", whole: true},
	{line: "swarm archive --dry-run", whole: true},

	{line: "swarm cancel TASK"},
	{line: "swarm pause"},
	{line: "swarm resume"},
	{line: "swarm wake r3"},
	{line: "swarm restart r3"},
	{line: "swarm"},
	{line: "close-swarm"},
	{line: "swarm clean --force"},
	{line: "swarm ."},
}

// visit runs a stop in a round of the tour, and returns how long it took.
func (b *bench) visit(team *handoff.Team, s stop, round int) (time.Duration, error) {
	words := strings.Fields(strings.NewReplacer("TASK", fmt.Sprint("tour", round), " N ", fmt.Sprint(" ", round, " ")).Replace(s.line))
	if words[0] == "commit" {
		words = []string{"sh", "-c", `echo "$0" >"$0" && git add "$0" && git commit -q -m Work`, fmt.Sprint(s.role, time.Now().UnixNano(), words[1])}
	}
	cmd := b.direct(words[0], words[1:]...)
	if s.role != "" {
		cmd = b.directAs(s.role, ".worktrees/"+s.role, words[0], words[1:]...)
	}
	if s.line == "swarm next" || s.line == "ready_for_next.sh" {
		if err := awaitMail(team, s.role); err != nil {
			return 0, err
		}
	}
	time.Sleep(30 * time.Millisecond) // for the daemon to finish with the last
	if s.draws != "" {
		return untilDrawn(cmd, s.draws)
	}
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if s.refused && err == nil {
		err = errors.New("it was not refused")
	}
	if err != nil && (!s.refused || run.ExitCode(err) != 2) {
		return 0, fmt.Errorf("%s as %q: %w", s.line, s.role, err)
	}
	return took, nil
}
