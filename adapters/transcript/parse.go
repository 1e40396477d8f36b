package transcript

import (
	"cmp"
	"encoding/binary"
	"time"

	"github.com/cespare/xxhash/v2"
)

// State is what the lines of a log so far mean for the next.
type State struct {
	Conversation Conversation `json:"conversation"`
	// Known is set once the head of the log has been read.
	Known bool   `json:"known,omitempty"`
	Model string `json:"model,omitempty"`
	Scope string `json:"scope,omitempty"`
	// Exact is set once a rule other than a fallback has matched.
	Exact bool `json:"exact,omitempty"`
	// Running is the last running total.
	Running Tokens `json:"running,omitzero"`
}

// parser applies a grammar to the lines of one conversation.
type parser struct {
	*grammar
	*State
	values [][]byte
	key    []byte
	model  string // the last one seen, so that most lines allocate nothing
}

func newParser(g *grammar, state *State) *parser {
	return &parser{grammar: g, State: state, values: make([][]byte, g.slots+1)}
}

// load picks a line's values, and reports whether a rule may apply to them.
func (p *parser) load(line []byte) bool { return p.pick(line, p.values, p.Known) >= 0 }

// head fills in what the conversation lacks, and reports whether the line
// has named its folder, which ends the head.
func (p *parser) head() bool {
	c, v := &p.Conversation, p.values
	for _, h := range p.heads {
		if !h.when.hold(v) {
			continue
		}
		c.ID = cmp.Or(c.ID, str(v[h.id]))
		c.Folder = cmp.Or(c.Folder, str(v[h.folder]))
		c.Title = cmp.Or(c.Title, str(v[h.title]))
		c.Parent = cmp.Or(c.Parent, str(v[h.parent]))
		c.ForkOf = cmp.Or(c.ForkOf, str(v[h.forkOf]))
		c.Started = cmp.Or(c.Started, instant(v[h.started]))
	}
	c.Started = cmp.Or(c.Started, instant(v[p.time]))
	return c.Folder != ""
}

func (p *parser) note() {
	for _, n := range p.notes {
		if v := p.values; n.when.hold(v) {
			p.Conversation.Title = cmp.Or(str(v[n.title]), p.Conversation.Title)
			p.Conversation.ForkOf = cmp.Or(str(v[n.forkOf]), p.Conversation.ForkOf)
			p.Model = cmp.Or(str(v[n.model]), p.Model)
			p.Scope = cmp.Or(str(v[n.scope]), p.Scope)
		}
	}
}

// rule returns the first usage rule that applies to the line, if any.
func (p *parser) rule() *usage {
	for i := range p.usages {
		u := &p.usages[i]
		in := p.values[u.in]
		if u.when.hold(p.values) && (u.in == 0 || len(in) > 0 && in[0] == '{') && (!u.fallback || !p.Exact) {
			return u
		}
	}
	return nil
}

// usage returns the response that the line holds, unless it used nothing. A
// line with no key of its own is known by its place in the log, and one with
// no time gets the time given.
func (p *parser) usage(u *usage, place int64, otherwise time.Time) (Usage, bool) {
	v := p.values
	p.Exact = p.Exact || !u.fallback
	t := Tokens{u.input.of(v), u.output.of(v), u.cacheRead.of(v), u.cacheWrite.of(v), u.cacheWriteHour.of(v)}
	if u.running {
		t, p.Running = t.since(p.Running), t
	}
	t.CacheWriteHour = min(t.CacheWriteHour, t.CacheWrite)
	if t.Total() == 0 {
		return Usage{}, false
	}
	if raw := v[u.model]; !is(raw, p.model) {
		p.model = str(raw)
	}
	return Usage{
		Key:    p.keyOf(u, place),
		Time:   cmp.Or(instant(v[p.time]), otherwise),
		Model:  cmp.Or(p.model, p.Model),
		Tokens: t,
		Cost:   number(v[u.cost], maxCost),
	}, true
}

func (p *parser) keyOf(u *usage, place int64) uint64 {
	key := p.key[:0]
	if len(u.key) == 0 || len(bare(p.values[u.key[0]])) == 0 || string(p.values[u.key[0]]) == "null" {
		key = binary.AppendVarint(append(append(key, p.Conversation.Folder...), p.Conversation.ID...), place)
	} else if u.scoped {
		key = append(key, cmp.Or(p.Scope, p.Conversation.ID)...)
	}
	for _, s := range u.key {
		key = append(append(key, 0), p.values[s]...)
	}
	p.key = key
	return xxhash.Sum64(key)
}

// since returns how far running totals have grown. Totals that fell have been
// started again.
func (t Tokens) since(old Tokens) Tokens {
	if t.Total() < old.Total() {
		return t
	}
	return Tokens{
		max(t.Input-old.Input, 0), max(t.Output-old.Output, 0), max(t.CacheRead-old.CacheRead, 0),
		max(t.CacheWrite-old.CacheWrite, 0), max(t.CacheWriteHour-old.CacheWriteHour, 0),
	}
}
