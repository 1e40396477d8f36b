// Package consult puts a question to a role, which answers as it finishes the note.
package consult

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/internal/git"
	"swarmforge/internal/refusal"
	"swarmforge/launcher/daemon"
)

// patience is how long the person's command waits for an answer.
const patience = 15 * time.Minute

// Question is a consultation that is ready to be sent.
type Question struct {
	// Role is the role or pool that is asked.
	Role string

	team  *handoff.Team
	asker *handoff.Member
	pool  []*handoff.Member
	text  string
}

// New returns a question from asker, who is nil for the person.
func New(team *handoff.Team, asker *handoff.Member, role, text string) (Question, error) {
	pool, err := team.Pool(role)
	switch {
	case err != nil:
		return Question{}, refusal.Errorf("%w", err)
	case asker != nil && pool[0].Base == asker.Base:
		return Question{}, refusal.Errorf("%s is your own role; consult another", pool[0].Base)
	case asker != nil && consults(pool, asker):
		return Question{}, refusal.Errorf("%s waits for your answer, so it cannot give one; answer as well as you can", pool[0].Base)
	}
	q := Question{Role: pool[0].Base, team: team, asker: asker, pool: pool, text: text}
	if len(pool) == 1 {
		q.Role = pool[0].Name
	}
	return q, nil
}

// consults reports whether a member of pool has a question in m's inbox.
func consults(pool []*handoff.Member, m *handoff.Member) bool {
	items := inProcess(m)
	for it, err := range m.Mailbox.Waiting("") {
		if err == nil {
			items = append(items, it)
		}
	}
	for _, it := range items {
		for _, other := range pool {
			if it.Get(handoff.Kind) == handoff.Consult && it.Get(handoff.From) == other.Name {
				return true
			}
		}
	}
	return false
}

func inProcess(m *handoff.Member) (items []handoff.Item) {
	all, _ := m.Mailbox.InProcess() // the role's own commands report a damaged inbox
	for _, w := range all {
		items = append(items, w.Items...)
	}
	return items
}

// Ask sends the question, with the commit that the asker has before it. For a
// role it returns what to do next. For the person it waits, and returns the answer.
func (q Question) Ask(now time.Time) (string, error) {
	box, repo := q.team.Office(), git.Repo{Dir: q.team.Project.Root}
	if q.asker != nil {
		box, repo = q.asker.Mailbox, q.asker.Repo()
	} else if !daemon.Running(q.team.Project) {
		return "", refusal.Errorf("the swarm is not running; start it with `swarm`")
	}
	head, err := repo.Head()
	if err != nil {
		return "", err
	}
	note := handoff.NewNote(box.Role, []string{q.Role}, q.text).Set(handoff.Kind, handoff.Consult).Set(handoff.Priority, handoff.Early).Set(handoff.Checkout, head)
	if q.asker != nil {
		if items := inProcess(q.asker); len(items) > 0 {
			note.Set(handoff.Task, items[0].Get(handoff.Task))
		}
	}
	if err := box.Make(); err != nil {
		return "", err
	}
	path, err := box.Send(note, now)
	if err != nil || q.asker != nil {
		return "ASKED. End your turn; the answer will wake you.", err
	}
	return q.await(filepath.Base(path))
}

func (q Question) await(name string) (string, error) {
	for start := time.Now(); time.Since(start) < patience; time.Sleep(min(10*time.Millisecond+time.Since(start)/20, time.Second)) {
		for _, m := range q.pool {
			if it, err := handoff.Read(m.Mailbox.Path(handoff.Completed, name)); err == nil {
				if _, answer, ok := strings.Cut(it.Body, desk.AnswerMark); ok {
					return answer, nil
				}
				return "", fmt.Errorf("%s gave no answer; see `swarm attach %[1]s`", m.Name)
			} else if !os.IsNotExist(err) {
				return "", err
			}
		}
	}
	return "", fmt.Errorf("%s has not answered in %v; see `swarm status`", q.Role, patience)
}
