package project

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"swarmforge/internal/durable"
	"swarmforge/internal/text"
)

const (
	rolesFile    = "roles.tsv"
	sessionsFile = "sessions.tsv"
	maxRolesSize = 4 << 20
)

// ErrNoSwarm is wrapped by the error for a project in which no swarm has run.
var ErrNoSwarm = errors.New("No SwarmForge swarm") //nolint:staticcheck // scripts match SwarmForge's spelling

// Row is one line of roles.tsv.
type Row struct {
	Role, Worktree, Dir, Agent string
	Batch                      bool
}

// Session returns the name of a role's tmux session.
func Session(role string) string { return "swarmforge-" + role }

// Display returns a role's name as titles show it: qa-lead is Qa Lead.
func Display(role string) string {
	words := strings.FieldsFunc(role, func(c rune) bool { return c == '-' })
	for i, w := range words {
		words[i] = strings.ToUpper(w[:1]) + w[1:]
	}
	return strings.Join(words, " ")
}

// Title returns the title of a role's window.
func Title(role string) string { return "SwarmForge " + Display(role) }

// Roles reads roles.tsv.
func (p Project) Roles() ([]Row, error) {
	path := p.State(rolesFile)
	content, err := text.ReadFile(path, maxRolesSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w in %s; start one with `swarm`", ErrNoSwarm, p.Root)
	}
	if err != nil {
		return nil, err
	}
	var rows []Row
	for i, line := range strings.Split(content, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		f := append(strings.Split(line, "\t"), make([]string, 6)...)
		if f[0] == "" || f[2] == "" {
			return nil, fmt.Errorf("%s:%d: no role or folder; run `swarm` to write the file again", path, i+1)
		}
		rows = append(rows, Row{Role: f[0], Worktree: f[1], Dir: f[2], Agent: f[5], Batch: strings.EqualFold(f[6], "batch")})
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: no roles; run `swarm` to write the file again", path)
	}
	return rows, nil
}

// WriteRoles writes roles.tsv and sessions.tsv.
func (p Project) WriteRoles(rows []Row) error {
	var roles, sessions []byte
	for i, r := range rows {
		mode := "task"
		if r.Batch {
			mode = "batch"
		}
		session := Session(r.Role) + "\t" + Display(r.Role) + "\t" + r.Agent
		roles = fmt.Appendf(roles, "%s\t%s\t%s\t%s\t%s\n", r.Role, r.Worktree, r.Dir, session, mode)
		sessions = fmt.Appendf(sessions, "%d\t%s\t%s\n", i+1, r.Role, session)
	}
	return errors.Join(durable.WriteCache(p.State(sessionsFile), sessions), durable.WriteFile(p.State(rolesFile), roles))
}
