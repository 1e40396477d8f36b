package status

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/text"
)

// mostTasks is how many tasks the text shows; the JSON has them all.
const mostTasks = 20

// Print writes the status for a person.
func (s *Status) Print(out io.Writer) error {
	w := bufio.NewWriter(out)
	switch d := s.Daemon; {
	case !d.Running:
		fmt.Fprintln(w, "daemon: not running; `swarm` starts it")
	case d.Paused:
		fmt.Fprintf(w, "daemon: running (pid %d), paused; `swarm resume` goes on\n", d.PID)
	default:
		fmt.Fprintf(w, "daemon: running (pid %d)\n", d.PID)
	}
	PrintAttention(w, s.Attention, s.now)

	roles := text.Table{{"ROLE", "AGENT", "STATE", "FOR", "QUEUE", "WORKING ON"}}
	for _, r := range s.Roles {
		roles.Add(r.Name, r.Agent, r.State, Age(r.Since, s.now), r.New, cmp.Or(text.List(r.Tasks, 3), text.Cut(r.Detail, 60)))
	}
	fmt.Fprint(w, "\n", roles)
	tasks := text.Table{{"TASK", "AGE", "ROLE", "STAGE"}}
	for _, t := range s.Tasks[:min(len(s.Tasks), mostTasks)] {
		tasks.Add(t.Name, Age(t.Started, s.now), t.Role, strings.TrimSuffix(t.Stage+": "+t.Detail, ": "))
	}
	if len(s.Tasks) > 0 {
		fmt.Fprint(w, "\n", tasks)
	}
	if more := len(s.Tasks) - mostTasks; more > 0 {
		fmt.Fprintf(w, "and %d more\n", more)
	}
	return w.Flush()
}

// PrintAttention writes what needs the person, if anything does.
func PrintAttention(w io.Writer, list []ledger.Attention, now time.Time) {
	if len(list) > 0 {
		fmt.Fprintln(w, "\nNEEDS YOU")
	}
	for _, a := range list {
		fmt.Fprintf(w, "  %s (%s)\n    → %s\n", text.Line(a.String()), Age(a.Since, now), text.Plain(a.Command))
	}
}

// Age says in a few characters how long ago t was.
func Age(t, now time.Time) string {
	switch d := max(now.Sub(t), 0); {
	case t.IsZero():
		return "-"
	case d < time.Minute:
		return fmt.Sprintf("%ds", int(d.Seconds()))
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh%02dm", int(d.Hours()), int(d.Minutes())%60)
	default:
		return fmt.Sprintf("%dd", int(d.Hours())/24)
	}
}

// Amount says in a few characters how large n is: 950, 12.3k, 4.1M.
func Amount(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	size, units := float64(n)/1000, "kMGTPE"
	for size >= 999.5 {
		size, units = size/1000, units[1:]
	}
	if size >= 99.95 {
		return fmt.Sprintf("%.0f%c", size, units[0])
	}
	return fmt.Sprintf("%.1f%c", size, units[0])
}
