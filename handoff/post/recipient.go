package post

import (
	"slices"
	"strings"

	"swarmforge/handoff"
)

// recipients returns the members who get a letter. Work for a pool goes to one
// member, and anything else to all of them.
func (o *Office) recipients(l letter, again bool) ([]*handoff.Member, error) {
	if l.EndsInPlan() {
		return nil, nil
	}
	names, err := o.Team.Address(l.Get(handoff.From), l.List(handoff.To))
	if err == nil && l.InPlan() {
		err = o.Team.CheckPlanRecipients(names)
	}
	if err != nil {
		return nil, err
	}
	var to []*handoff.Member
	for _, name := range names {
		pool, _ := o.Team.Pool(name) // Address has checked the names
		if len(pool) > 1 && (l.IsGit() && l.Get(handoff.Kind) != handoff.Copy || l.Get(handoff.Kind) == handoff.Consult) {
			pool = []*handoff.Member{o.pick(l, pool, again)}
		}
		for _, m := range pool {
			if !slices.Contains(to, m) && !o.wouldLeak(l, m) && (len(pool) == 1 || m.Name != l.Get(handoff.From)) {
				to = append(to, m)
			}
		}
	}
	return to, nil
}

// pick returns the member that has the letter already, else the least loaded.
func (o *Office) pick(l letter, pool []*handoff.Member, again bool) *handoff.Member {
	for _, m := range pool {
		if o.has(m, copyName(l, m), again) {
			return m
		}
	}
	return slices.MinFunc(pool, func(a, b *handoff.Member) int { return o.load(a) - o.load(b) })
}

// load counts the mail ahead of a member, who is passed over if it needs the person.
func (o *Office) load(m *handoff.Member) int {
	n := 0
	for _, mail := range o.Book.Role(m.Name).Mail {
		if !mail.Quiet {
			n++
		}
	}
	for _, a := range o.Book.Attention {
		if a.Role == m.Name && (!strings.HasPrefix(a.Key, QuestionKey("")) || o.Book.Waits(m.Name)) {
			return n + 1000
		}
	}
	return n
}

// copyName returns the name of a member's copy. It is the letter's own, unless
// another copy may lie in the same folder.
func copyName(l letter, to *handoff.Member) string {
	if !to.Mailbox.Shared || l.Get(handoff.To) == to.Name {
		return l.Name()
	}
	return strings.TrimSuffix(l.Name(), handoff.Ext) + "_for_" + to.Name + handoff.Ext
}
