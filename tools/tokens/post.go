package tokens

import (
	"cmp"
	"slices"
)

// post adds responses to the ledger, each once however often it was logged.
//
// It looks for their keys in one pass over the entries. That is quicker than
// keeping an index of keys on disk, and spares a daemon one in memory.
func (l *ledger) post(staged []entry) error {
	if len(staged) == 0 {
		return nil
	}
	places := make(map[uint64]int32, len(staged))
	var filter keyFilter
	for i, e := range staged {
		places[e.key] = int32(i)
		filter.add(e.key)
	}
	// held[places[key]] is where the ledger's word on key is, counted from 1.
	held := make([]int32, len(staged))
	var old []entry
	err := l.each(0, func(s *stored) {
		if !filter.mayHave(s.key()) {
			return
		}
		if i, ok := places[s.key()]; ok {
			if e := s.entry(); !e.reversal && l.live(&e) {
				old = append(old, e)
				held[i] = int32(len(old))
			}
		}
	})
	if err != nil {
		return err
	}

	l.pending = slices.Grow(l.pending, len(staged)*entrySize)
	posted := len(l.pending)
	latest := make([]int32, len(staged)) // like held, for what this call adds
	for _, e := range staged {
		i := places[e.key]
		if held[i] != 0 || latest[i] != 0 {
			var prior entry
			if latest[i] != 0 {
				prior = (*stored)(l.pending[posted+int(latest[i]-1)*entrySize:]).entry()
			} else {
				prior = old[held[i]-1]
			}
			if e = l.reconcile(prior, e); e == prior {
				continue
			}
			prior.reversal = true
			l.pending = prior.appendTo(l.pending)
		}
		l.pending = e.appendTo(l.pending)
		latest[i] = int32((len(l.pending) - posted) / entrySize)
	}
	l.spill()
	return nil
}

// reconcile returns the entry for a response that was seen twice. Within a
// conversation the later line wins. Otherwise one is a fork's copy: the
// response is the origin's, with the counts of whichever saw more of it.
func (l *ledger) reconcile(prior, next entry) entry {
	if prior.conversation == next.conversation {
		return next
	}
	a, b := &l.Conversations[prior.conversation], &l.Conversations[next.conversation]
	order := seniority(a, b)
	if order <= 0 {
		b.Shares = cmp.Or(b.Shares, a.ID)
	}
	if order >= 0 {
		a.Shares = cmp.Or(a.Shares, b.ID)
	}
	origin, other := prior, next
	if order > 0 {
		origin, other = next, prior
	}
	if other.Total() > origin.Total() {
		origin.Tokens, origin.cost = other.Tokens, other.cost
	}
	return origin
}

// seniority is negative if a came before b, positive if after, and zero if
// that cannot be told.
func seniority(a, b *conversation) int {
	from := func(c, origin *conversation) bool {
		return c.ForkOf == origin.ID || c.ForkOf == origin.Log || c.Parent == origin.ID
	}
	switch {
	case from(b, a):
		return -1
	case from(a, b):
		return 1
	}
	return a.Started.Compare(b.Started)
}

// keyFilter rules out most keys without a look-up in a map. Keys are hashes.
type keyFilter [1 << 12]uint64

func (f *keyFilter) add(key uint64)          { f[key>>6%uint64(len(f))] |= 1 << (key % 64) }
func (f *keyFilter) mayHave(key uint64) bool { return f[key>>6%uint64(len(f))]&(1<<(key%64)) != 0 }
