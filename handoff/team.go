package handoff

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/constitution"
	"swarmforge/internal/durable"
	"swarmforge/internal/git"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
)

// ConfigFile is the state file that holds the Config which a swarm started with.
const ConfigFile = "config.json"

// Team is the roles of a project's swarm, with their folders.
type Team struct {
	Project project.Project
	Config  *constitution.Config
	Members []*Member
}

// Member is one role of a team.
type Member struct {
	constitution.Role
	Dir     string
	Mailbox Mailbox
}

// Repo returns the member's checkout.
func (m *Member) Repo() git.Repo { return git.Repo{Dir: m.Dir} }

// LoadTeam reads a project's team. It needs only roles.tsv: a role that the
// stored configuration lacks gets the defaults.
func LoadTeam(p project.Project) (*Team, error) {
	rows, err := p.Roles()
	if err != nil {
		return nil, err
	}
	config := &constitution.Config{}
	if err := durable.ReadJSON(p.State(ConfigFile), config); errors.Is(err, fs.ErrNotExist) {
		// SwarmForge wrote this state, so the conf is the best there is.
		if config, err = constitution.Load(p.Root, os.LookupEnv); err != nil {
			config = &constitution.Config{Gates: constitution.DefaultGates(), Limits: constitution.DefaultLimits()}
		}
	} else if err != nil {
		return nil, fmt.Errorf("%w; run `swarm` to write it again", err)
	}
	return NewTeam(p, config, rows), nil
}

// NewTeam joins the rows of roles.tsv with the settings of their roles.
func NewTeam(p project.Project, config *constitution.Config, rows []project.Row) *Team {
	t := &Team{Project: p, Config: config}
	users := map[string]int{}
	for _, row := range rows {
		users[row.Dir]++
	}
	for i, row := range rows {
		role, ok := config.Role(row.Role)
		if !ok {
			role = constitution.Role{Name: row.Role, Base: row.Role, Gates: config.Gates, Limits: config.Limits}
			if i+1 < len(rows) {
				role.Next = []string{rows[i+1].Role}
			}
		}
		role.Agent, role.Worktree, role.Batch = row.Agent, row.Worktree, row.Batch
		box := Mailbox{Dir: filepath.Join(row.Dir, project.StateName, "handoffs"), Role: row.Role, Shared: users[row.Dir] > 1}
		box.last = rows[len(rows)-1].Role
		t.Members = append(t.Members, &Member{Role: role, Dir: row.Dir, Mailbox: box})
	}
	return t
}

// Office returns the mailbox of the person and of the daemon itself.
func (t *Team) Office() Mailbox { return Mailbox{Dir: t.Project.State("office"), Role: Person} }

// Mailboxes returns each mailbox folder once, the office first.
func (t *Team) Mailboxes() []Mailbox {
	boxes := []Mailbox{t.Office()}
	for _, m := range t.Members {
		if !m.Mailbox.Shared || !slices.ContainsFunc(boxes, func(b Mailbox) bool { return b.Dir == m.Mailbox.Dir }) {
			boxes = append(boxes, m.Mailbox)
		}
	}
	return boxes
}

// Names returns the members' names.
func (t *Team) Names() []string {
	names := make([]string, len(t.Members))
	for i, m := range t.Members {
		names[i] = m.Name
	}
	return names
}

// Member returns the member with that name, in any letter case.
func (t *Team) Member(name string) (*Member, error) {
	for _, m := range t.Members {
		if strings.EqualFold(m.Name, name) {
			return m, nil
		}
	}
	return nil, fmt.Errorf("unknown role %.60q%s", name, text.Suggest(name, t.Names()))
}

// Pool returns the member with that name, or every member of that pool.
func (t *Team) Pool(name string) ([]*Member, error) {
	var pool []*Member
	for _, m := range t.Members {
		if strings.EqualFold(m.Name, name) || strings.EqualFold(m.Base, name) {
			pool = append(pool, m)
		}
	}
	if pool == nil {
		_, err := t.Member(name)
		return nil, err
	}
	return pool, nil
}

// Address spells the recipients that a sender named as the conf does, once
// each. `all` and `everyone` stand for every other role.
func (t *Team) Address(from string, names []string) ([]string, error) {
	var to []string
	var problems []error
	add := func(name string) {
		if !slices.Contains(to, name) {
			to = append(to, name)
		}
	}
	for _, name := range names {
		switch pool, err := t.Pool(name); {
		case err == nil && strings.EqualFold(pool[0].Name, name):
			add(pool[0].Name)
		case err == nil:
			add(pool[0].Base)
		case strings.EqualFold(name, "all"), strings.EqualFold(name, "everyone"):
			for _, m := range t.Members {
				if m.Name != from {
					add(m.Name)
				}
			}
		default:
			problems = append(problems, err)
		}
	}
	if len(to) == 0 && len(problems) == 0 {
		return nil, errors.New("no recipient; name a role")
	}
	return to, errors.Join(problems...)
}
