package history

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/checkpoint"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/tools/evidence"
	"swarmforge/tools/memory/course"
)

// Story is all that happened to the tasks of one name.
type Story struct {
	Task string `json:"task"`
	// State is "open", the type of the event that ended it, or "none" if nothing was handed on.
	State  string `json:"state"`
	Hops   []Hop  `json:"hops"`
	Notes  []Note `json:"notes"`
	Events Log    `json:"events"`

	ended, now time.Time
}

// Hop is the way of one handoff through its recipient's hands.
type Hop struct {
	From      string    `json:"from"`
	To        string    `json:"to"`
	Kind      string    `json:"kind"`
	Delivered time.Time `json:"delivered"`
	Taken     time.Time `json:"taken,omitzero"`
	Completed time.Time `json:"completed,omitzero"`

	event int
	ended time.Time // of its task
}

// Note is one note of the task's thread, however many got it.
type Note struct {
	Time time.Time `json:"time"`
	From string    `json:"from"`
	To   []string  `json:"to"`
	Text string    `json:"text"`

	event int
}

// Tell returns a task's story up to now.
func Tell(p project.Project, task string, now time.Time) (*Story, error) {
	events, err := Read(p, Query{Task: task, Last: math.MaxInt})
	if err != nil {
		return nil, err
	}
	if len(events) == 0 {
		recent, err := evidence.ReadRecent(p)
		if err != nil {
			return nil, err
		}
		return nil, refusal.Errorf("no task was ever named %.80q%s", task, text.Suggest(task, recent.Names()))
	}
	return newStory(task, events, now), nil
}

func newStory(task string, events Log, now time.Time) *Story {
	s := &Story{Task: task, State: "none", Hops: []Hop{}, Notes: []Note{}, Events: events, now: now}
	hops, notes := map[string]int{}, map[string]int{}
	for i, e := range events {
		hop, isHop := hops[e.Role+"/"+e.ID]
		switch {
		case e.Type == journal.Delivered && e.Commit != "":
			hops[e.Role+"/"+e.ID] = len(s.Hops)
			s.Hops = append(s.Hops, Hop{From: e.From, To: e.Role, Kind: e.Kind, Delivered: e.Time, event: i})
			if ledger.IsWork(e.Kind) || s.State == "none" {
				s.State = "open"
			}
		case e.Type == journal.Delivered && (e.Kind != handoff.Aside || e.From != handoff.Person): // an answer has its own event
			if _, seen := notes[letterOf(e.ID)]; !seen {
				notes[letterOf(e.ID)] = len(s.Notes)
				s.Notes = append(s.Notes, Note{Time: e.Time, From: e.From, Text: e.Text, event: i})
			}
			n := &s.Notes[notes[letterOf(e.ID)]]
			n.To = append(n.To, e.Role)
		case e.Type == journal.Held && e.Commit != "":
			s.State = "open"
		case e.Type == journal.Taken && isHop:
			s.Hops[hop].Taken = e.Time
		case e.Type == journal.Completed && isHop:
			s.Hops[hop].Completed = e.Time
		case e.Type == journal.Landed, e.Type == journal.Ended, e.Type == journal.Cancelled:
			s.State, s.ended = string(e.Type), e.Time
			for i := len(s.Hops) - 1; i >= 0 && s.Hops[i].ended.IsZero(); i-- {
				s.Hops[i].ended = e.Time
			}
		}
	}
	return s
}

// Print writes a line for each step, and then the sum of them.
func (s *Story) Print(out io.Writer) error {
	lines := make([]string, len(s.Events))
	since := map[string]time.Time{} // of each hold and question
	for i, e := range s.Events {
		lines[i] = sentence(e, since)
	}
	for _, h := range s.Hops {
		e := s.Events[h.event]
		lines[h.event] = saying(fmt.Sprintf("%s → %s: %s %s%s", h.From, h.To, h.Kind, git.Short(e.Commit), s.timing(h)), e.Text)
	}
	for _, n := range s.Notes {
		lines[n.event] = saying(fmt.Sprintf("%s → %s: note", n.From, text.List(n.To, 4)), n.Text)
	}
	w := bufio.NewWriter(out)
	for i, line := range lines {
		if line != "" {
			fmt.Fprintln(w, s.Events[i].Time.Local().Format(time.DateTime), text.Line(line))
		}
	}
	fmt.Fprintln(w)
	for _, line := range s.summary() {
		fmt.Fprintln(w, text.Line(line))
	}
	return w.Flush()
}

// sentence tells an event other than the moves of mail, or returns "".
func sentence(e journal.Event, since map[string]time.Time) string {
	after := " after " + span(e.Time.Sub(cmp.Or(since[e.ID], e.Time)))
	switch e.Type {
	case journal.Delivered, journal.Taken, journal.Completed:
		return ""
	case journal.Held:
		since[e.ID] = e.Time
		return saying("held on its way from "+e.From, e.Text)
	case journal.Released:
		if e.Kind == post.HoldApproval {
			return "approved" + after
		}
		return "let go on" + after
	case journal.Dropped:
		return e.Text + after
	case journal.Asked:
		since[e.ID] = e.Time
		return saying(e.Role+" asked", e.Text)
	case journal.Answered:
		return saying("answered"+after, e.Text)
	case journal.Attention:
		if strings.HasPrefix(e.ID, "held/") || strings.HasPrefix(e.ID, post.QuestionKey("")) {
			return ""
		}
		return saying("needed you", ledger.Attention{Role: e.Role, Text: e.Text}.String())
	case journal.Landed:
		return saying("landed at "+git.Short(e.Commit), e.Text)
	case journal.Overridden:
		gate, _, _ := strings.Cut(e.Kind, " ") // a waiver opens with its gate
		return saying("you overrode "+gate, e.Text)
	case checkpoint.Reviewed:
		return saying(fmt.Sprintf("%s reviewed %s, and %s it", e.Role, git.Short(e.Commit), e.Kind), e.Text)
	case course.Shown:
		return e.Role + " was shown notes from memory"
	case checkpoint.Gated:
		return saying(fmt.Sprintf("gates %s %s for %s", e.Kind, git.Short(e.Commit), cmp.Or(e.Role, e.From)), e.Text)
	}
	e.Task = ""
	return Describe(e)
}

func saying(what, words string) string {
	if words == "" {
		return what
	}
	return what + ": " + text.Cut(words, maxText)
}

func (s *Story) timing(h Hop) string {
	waited, worked := s.times(h)
	over := !cmp.Or(h.Completed, h.ended).IsZero()
	switch {
	case h.Kind == handoff.Copy:
		return ""
	case h.Taken.IsZero() && over:
		return " (not taken)"
	case h.Taken.IsZero():
		return " (waiting for " + span(waited) + ")"
	case !over:
		return fmt.Sprintf(" (waited %s, working for %s)", span(waited), span(worked))
	}
	return fmt.Sprintf(" (waited %s, worked %s)", span(waited), span(worked))
}

func (s *Story) times(h Hop) (waited, worked time.Duration) {
	taken := cmp.Or(h.Taken, s.now)
	return taken.Sub(h.Delivered), cmp.Or(h.Completed, h.ended, s.now).Sub(taken)
}

func (s *Story) summary() []string {
	count := func(typ journal.Type, kind string) (n int) {
		for _, e := range s.Events {
			if e.Type == typ && (kind == "" || e.Kind == kind) {
				n++
			}
		}
		return n
	}
	end := s.now
	if s.State != "open" {
		end = s.ended
	}
	facts := []string{plural(len(s.Hops)-count(journal.Delivered, handoff.Copy), "hop")}
	for _, c := range []struct {
		n    int
		what string
	}{
		{count(journal.Delivered, handoff.Rework), "rework"}, {count(checkpoint.Gated, "refused"), "gate refusal"},
		{count(journal.Overridden, ""), "override"}, {count(journal.Released, post.HoldApproval), "approval"}, {count(journal.Asked, ""), "question"},
	} {
		if c.n > 0 {
			facts = append(facts, plural(c.n, c.what))
		}
	}
	lines := []string{fmt.Sprintf("%s: %s after %s; %s", s.Task, s.State, span(end.Sub(s.Events[0].Time)), strings.Join(facts, ", "))}
	if s.State == "none" { // the name of a plan, or of notes alone
		lines[0] = s.Task + ": nothing was handed on under this name"
	}

	var work sums[time.Duration]
	for _, h := range s.Hops {
		if _, worked := s.times(h); ledger.IsWork(h.Kind) && !h.Taken.IsZero() {
			work.add(h.To, worked)
		}
	}
	if len(work.names) > 0 {
		lines = append(lines, "Work: "+work.list(span))
	}
	var writers sums[int]
	for _, n := range s.Notes {
		writers.add(n.From, 1)
	}
	if len(s.Notes) > 0 {
		last := s.Notes[len(s.Notes)-1]
		lines = append(lines, saying(fmt.Sprintf("Notes: %s. The last, from %s", writers.list(strconv.Itoa), last.From), last.Text))
	}
	return lines
}
