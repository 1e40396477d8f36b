package tokens

import (
	"cmp"
	"slices"
	"strings"

	"swarmforge/adapters/transcript"
	"swarmforge/internal/project"
)

// bill says who pays for a conversation.
type bill struct {
	// role is empty for nobody. It joins several names with + for a
	// conversation that may be any of theirs.
	role string
	// from is when a fork began, in milliseconds, if its origin is unknown.
	// What it holds from before then is a copy of someone else's use.
	from int64
}

// billing returns a bill for each conversation. root is the main checkout.
func billing(conversations []conversation, roles []Role, root string) []bill {
	b := biller{
		known: map[string]string{}, residents: map[string][]*Role{}, titles: map[*Role]string{},
		named: make(map[string]*conversation, 2*len(conversations)), visiting: map[*conversation]bool{},
	}
	if root != "" {
		b.root = transcript.Spellings(root)
	}
	for i := range roles {
		r := &roles[i]
		b.titles[r] = project.Title(r.Name)
		for _, id := range r.Conversations {
			b.known[id] = r.Name
		}
		for _, folder := range transcript.Spellings(r.Folder) {
			b.residents[folder] = append(b.residents[folder], r)
		}
	}
	for i := range conversations {
		if c := &conversations[i]; !c.Void {
			b.named[c.ID], b.named[c.Log] = c, c
		}
	}
	bills := make([]bill, len(conversations))
	for i := range conversations {
		c := &conversations[i]
		if c.Void {
			continue
		}
		bills[i].role = b.owner(c)
		if c.ForkOf != "" && b.named[c.ForkOf] == nil && c.Shares == "" {
			bills[i].from = c.Started.UnixMilli()
		}
	}
	return bills
}

type biller struct {
	root      []string
	known     map[string]string  // role by conversation id
	residents map[string][]*Role // by folder
	titles    map[*Role]string
	named     map[string]*conversation // by id and by log
	visiting  map[*conversation]bool
}

// owner applies the evidence from the strongest down: a known id, the parent
// of a subagent, a title, the origin of a fork, and the folder and agent.
func (b *biller) owner(c *conversation) string {
	if role, ok := b.known[c.ID]; ok {
		return role
	}
	if role, ok := b.known[c.Parent]; ok && c.Parent != "" {
		return role
	}
	if b.visiting[c] { // conversations of the same age share with each other
		return ""
	}
	b.visiting[c] = true
	defer delete(b.visiting, c)
	if parent := b.named[c.Parent]; parent != nil && parent != c {
		return b.owner(parent)
	}

	residents := b.residents[c.Folder]
	inRoot := slices.Contains(b.root, c.Folder)
	if len(residents) == 1 && !inRoot {
		return residents[0].Name // whichever agent the role had at the time
	}
	suspects := filter(residents, func(r *Role) bool { return strings.EqualFold(r.Agent, c.Agent) })
	for _, r := range residents {
		if strings.EqualFold(c.Title, b.titles[r]) {
			return r.Name
		}
	}
	if role := b.forkOwner(c); slices.ContainsFunc(residents, func(r *Role) bool { return r.Name == role }) {
		return role
	}
	// A role whose ids are known would have claimed it. In the main checkout
	// that leaves the person; in a worktree it is still one of the roles'.
	if unknown := filter(suspects, func(r *Role) bool { return len(r.Conversations) == 0 }); len(unknown) > 0 || inRoot {
		suspects = unknown
	} else if len(suspects) == 0 {
		suspects = residents
	}
	names := make([]string, len(suspects))
	for i, r := range suspects {
		names[i] = r.Name
	}
	return strings.Join(names, "+")
}

func (b *biller) forkOwner(c *conversation) string {
	id := cmp.Or(c.ForkOf, c.Shares)
	if origin := b.named[id]; origin != nil {
		return b.owner(origin)
	}
	if id == "" {
		return ""
	}
	return b.known[id]
}

func filter(roles []*Role, keep func(*Role) bool) []*Role {
	return slices.DeleteFunc(slices.Clone(roles), func(r *Role) bool { return !keep(r) })
}
