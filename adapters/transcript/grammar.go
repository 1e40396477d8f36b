package transcript

import (
	"fmt"
	"strings"
)

// grammar is a spec's rules for counting, with each path turned into a slot.
type grammar struct {
	picker
	time   slot
	heads  []head
	notes  []note
	usages []usage
}

type condition struct {
	slot  slot
	value string
}

type conditions []condition

func (cs conditions) hold(values [][]byte) bool {
	for _, c := range cs {
		if !is(values[c.slot], c.value) {
			return false
		}
	}
	return true
}

type head struct {
	when                                       conditions
	id, folder, title, parent, forkOf, started slot
}

type note struct {
	when                        conditions
	title, model, scope, forkOf slot
}

type usage struct {
	when                      conditions
	key                       []slot
	in, model, cost           slot
	scoped, fallback, running bool

	input, output, cacheRead, cacheWrite, cacheWriteHour sum
}

// sum is an expression such as "input_tokens - cached_input_tokens".
type sum []term

type term struct {
	slot slot
	sign int64
}

// of returns the sum's value, which is never negative.
func (s sum) of(values [][]byte) (n int64) {
	for _, t := range s {
		n += t.sign * count(values[t.slot])
	}
	return max(n, 0)
}

func newGrammar(s spec) (*grammar, error) {
	g := &grammar{}
	g.time = g.add(s.Time)
	for _, r := range s.Head {
		g.heads = append(g.heads, head{
			when: g.conditions(r.When), id: g.add(r.ID), folder: g.add(r.Folder), title: g.add(r.Title),
			parent: g.add(r.Parent), forkOf: g.add(r.ForkOf), started: g.add(r.Started),
		})
	}
	var whens []when
	for _, r := range s.Note {
		whens = append(whens, r.When)
		g.notes = append(g.notes, note{g.conditions(r.When), g.add(r.Title), g.add(r.Model), g.add(r.Scope), g.add(r.ForkOf)})
	}
	for i, r := range s.Usage {
		whens = append(whens, r.When)
		u, err := g.usage(r)
		if err != nil {
			return nil, fmt.Errorf("[[usage]] number %d: %w", i+1, err)
		}
		g.usages = append(g.usages, u)
	}
	for _, w := range whens {
		kind, ok := w[kindKey]
		if !ok { // this rule may match a line of any kind
			g.kinds = nil
			break
		}
		g.kinds = append(g.kinds, kind)
	}
	return g, nil
}

func (g *grammar) conditions(w when) (cs conditions) {
	for path, value := range w {
		cs = append(cs, condition{g.add(path), value})
	}
	return cs
}

func (g *grammar) usage(r usageRule) (u usage, err error) {
	u = usage{
		when: g.conditions(r.When), in: g.add(r.In), model: g.add(r.Model), cost: g.add(r.Cost),
		scoped: r.Scoped, fallback: r.Fallback, running: r.Running,
	}
	for _, path := range r.Key {
		u.key = append(u.key, g.add(path))
	}
	for into, expression := range map[*sum]string{
		&u.input: r.Input, &u.output: r.Output,
		&u.cacheRead: r.CacheRead, &u.cacheWrite: r.CacheWrite, &u.cacheWriteHour: r.CacheWriteHour,
	} {
		if *into, err = g.sum(r.In, expression); err != nil {
			return u, err
		}
	}
	return u, nil
}

func (g *grammar) sum(in, expression string) (s sum, err error) {
	if expression == "" {
		return nil, nil
	}
	for words := strings.Fields("+ " + expression); len(words) > 0; words = words[2:] {
		sign := map[string]int64{"+": 1, "-": -1}[words[0]]
		if sign == 0 || len(words) < 2 {
			return nil, fmt.Errorf(`%q is not a sum; write it like "a + b - c"`, expression)
		}
		s = append(s, term{g.add(strings.TrimPrefix(in+"."+words[1], ".")), sign})
	}
	return s, nil
}
