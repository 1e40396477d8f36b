package mockmodel

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Crew plays a swarm's roles as obedient models would. When woken, a role runs
// the command that the wake names, and then does as Work says until it is told
// NO_TASK. Its rules must name it as the built-in ones do: "You are coder,".
type Crew struct {
	// Work returns the steps for an item, the command that finishes it included.
	// With none, the role ends its turn. Nil finishes each item with `swarm done`.
	Work func(Item) []Reply
	// Pace, if set, may alter each reply, say to delay it.
	Pace func(role string, r *Reply)
	// Impatient roles go on without the result of a command that is still running.
	Impatient bool

	mu    sync.Mutex
	plans map[string][]Reply // by role; the first step is under way
	steps []Step
}

// Item is the output of the last step that a role had planned: work to do, or
// else a refusal.
type Item struct {
	Role    string
	Output  string
	Tasks   []string // the names of its tasks
	Note    string   // the first line of a note, or of the reason for rework
	Request Request  // which holds the conversation so far
}

// Step is something that a role did, and what came of it.
type Step struct {
	Role, CLI string
	Reply
	Output string
}

// Shell returns one step for each command.
func Shell(commands ...string) []Reply {
	steps := make([]Reply, len(commands))
	for i, c := range commands {
		steps[i].Shell = c
	}
	return steps
}

// Role returns the role whose rules came with the request, or "".
func (r Request) Role() string {
	return cmp.Or(append(captures(`You are ([\w-]+), one agent`, r.Body), "")...)
}

// Steps returns the finished steps of a role, or of all if role is "".
func (c *Crew) Steps(role string) []Step {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.steps), func(s Step) bool { return role != "" && s.Role != role })
}

// Script is the crew's Script.
func (c *Crew) Script(r Request) Reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	role, reply := r.Role(), Reply{}
	output, _ := r.Result()
	// codex returns from a slow command early, and leaves it to the model to wait.
	if running := captures(`Process running with session ID (\d+)`, output); len(running) > 0 && !c.Impatient {
		id, _ := strconv.Atoi(running[0])
		return Reply{Call: &Call{"write_stdin", object{"session_id": id, "chars": "", "yield_time_ms": 30000}}}
	}
	if c.plans == nil {
		c.plans = map[string][]Reply{}
	}
	if c.plans[role] = c.plan(role, r); len(c.plans[role]) > 0 {
		reply = c.plans[role][0]
	}
	if c.Pace != nil {
		c.Pace(role, &reply)
	}
	return reply
}

// plan returns what a role has left to do, now that r has come.
func (c *Crew) plan(role string, r Request) []Reply {
	if wake := captures(`You have .*mail.*[Rr]un:? (swarm next|ready_for_next\.sh)`, r.Prompt()); len(wake) > 0 {
		return Shell(wake[0])
	}
	plan := c.plans[role]
	output, ran := r.Result()
	if !ran || len(plan) == 0 {
		return nil
	}
	c.steps = append(c.steps, Step{role, r.CLI, plan[0], output})
	switch {
	case len(plan) > 1 || strings.Contains(output, "NO_TASK"):
		return plan[1:]
	case c.Work == nil:
		return Shell("swarm done")
	}
	return c.Work(Item{
		Role: role, Output: output, Request: r,
		Tasks: captures(`TASK_NAME: ([\w./-]+)`, output),
		Note:  cmp.Or(append(captures(`(?:NOTE|REWORK): ([^\n\\"]*)`, output), "")...),
	})
}

// captures returns the group of each match of pattern. Some CLIs wrap a
// command's output, so patterns cannot rely on where lines start.
func captures(pattern, s string) []string {
	var groups []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(s, -1) {
		groups = append(groups, match[1])
	}
	return groups
}
