package keeper

import (
	"log"
	"slices"
	"strings"
	"time"

	"swarmforge/handoff/post"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/tools/memory"
	"swarmforge/tools/memory/learn"
	"swarmforge/tools/plan"
	"swarmforge/tools/plan/draft"
)

const (
	similarTasks = 3
	similarWidth = 160
)

// Advice tells whoever drafts a plan how each strategy has fared, and cites the
// finished tasks that are like the goal.
func Advice(p project.Project, goal string, now time.Time) (draft.Advice, error) {
	outcomes, err := Outcomes(p)
	if err != nil {
		return draft.Advice{}, err
	}
	store, err := memory.Open(p.Root)
	if err != nil {
		return draft.Advice{}, err
	}
	defer store.Close()
	var advice draft.Advice
	for _, s := range learn.Strategies(outcomes, now) {
		if advice.Lines = append(advice.Lines, s.String()); s.Avoid() {
			advice.Avoid = append(advice.Avoid, s.Name)
		}
	}
	for _, e := range store.SimilarTasks(goal, similarTasks) {
		line := "similar task " + e.Task + ": " + text.Cut(e.Text, similarWidth)
		if len(e.Files) > 0 {
			line += " (" + text.List(e.Files, similarTasks) + ")"
		}
		advice.Lines = append(advice.Lines, text.Line(line))
	}
	return advice, nil
}

// Lookback carries each phase's retrospective into the next.
type Lookback struct {
	project project.Project
	known   map[phase]string
}

// NewLookback returns the Lookback of an office's plans.
func NewLookback(office *post.Office) *Lookback {
	l := &Lookback{office.Team.Project, map[phase]string{}}
	office.Book.Subscribe(func(e journal.Event) {
		if e.Type == plan.Event {
			clear(l.known)
		}
	})
	return l
}

// Lessons returns the retrospective of the phase before a task's, if that has
// anything to teach. The task is sent out as the phase ends, so this cannot wait
// for the background; it reads the outcomes once for each phase.
func (l *Lookback) Lessons(p *plan.Plan, t plan.Task) string {
	phases := p.Phases()
	at := slices.Index(phases, t.Phase)
	if at < 1 {
		return ""
	}
	key := phase{p.Name, phases[at-1]}
	lessons, ok := l.known[key]
	if !ok {
		var err error
		if lessons, err = lookBack(l.project, p, key.number); err != nil {
			log.Printf("look back on phase %d of %s: %v", key.number, p.Name, err)
		}
		l.known[key] = lessons
	}
	return lessons
}

type phase struct {
	plan   string
	number int
}

func lookBack(home project.Project, p *plan.Plan, number int) (string, error) {
	h, err := presentHistory(home)
	if err != nil {
		return "", err
	}
	var tasks []string
	for _, t := range p.Tasks {
		if t.Phase == number {
			tasks = append(tasks, p.TaskName(t.ID))
		}
	}
	r, err := review(home, h.Tracker.Stretch(p.Name, number, tasks), h.Outcomes)
	if err != nil || !r.Teaches() {
		return "", err
	}
	return strings.TrimSpace(r.String()), nil
}

func review(p project.Project, s learn.Stretch, outcomes []learn.Outcome) (learn.Retrospective, error) {
	store, err := memory.Open(p.Root)
	if err != nil {
		return learn.Retrospective{}, err
	}
	defer store.Close()
	var lessons []string
	for _, e := range store.Lessons(s.Tasks...) {
		lessons = append(lessons, e.Text)
	}
	return learn.Review(s, outcomes, lessons), nil
}

// storeReview keeps the retrospective of a stretch. All that it quotes has been
// searched for secrets already.
func (k *pass) storeReview(s learn.Stretch, outcomes []learn.Outcome) error {
	if outcomes = s.Of(outcomes); len(outcomes) == 0 {
		return nil
	}
	if err := AddUsage(k.team, k.getenv, outcomes); err != nil {
		log.Printf("count the tokens of the plan %s: %v", s.Plan, err) // the rest is still worth keeping
	}
	r, err := review(k.team.Project, s, outcomes)
	if err == nil {
		entry := memory.Entry{Kind: memory.Retrospective, Text: r.String(), Task: s.Plan, Date: k.now}
		_, err = memory.Writer{Root: k.team.Project.Root}.Add(entry)
	}
	return err
}
