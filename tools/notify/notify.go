// Package notify tells the person that something needs them: by the bell of
// attached terminals, on the desktop and through a command of their own.
package notify

import (
	"slices"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/background"
	"swarmforge/internal/journal"
	"swarmforge/internal/text"
)

const (
	// gather is how long news waits for more, and may yet be resolved.
	gather = 250 * time.Millisecond
	// Notices that follow each other are kept apart by a gap, which doubles from
	// the least to the most.
	leastGap = 2 * time.Second
	mostGap  = time.Minute

	never = time.Hour
	// failureKey is the attention for a command that failed. It is not sent.
	failureKey = "notify"
)

// Notifier decides when to send what. Only the sending leaves its goroutine.
type Notifier struct {
	book *ledger.Book
	send func([]ledger.Attention) error
	now  func() time.Time
	poke func()

	// known holds the keys on the attention list, and whether each is yet to be sent.
	known map[string]bool
	// due is when to send next, or zero; rested is when the last gap ends.
	due, rested time.Time
	gap         time.Duration
	sending     background.Job[error]
}

// New returns a Notifier for what comes on the attention list from now on. It
// calls poke, from another goroutine, when it wants a Step.
func New(book *ledger.Book, send func([]ledger.Attention) error, now func() time.Time, poke func()) *Notifier {
	n := &Notifier{book: book, send: send, now: now, poke: poke, known: map[string]bool{}}
	book.Clear(failureKey) // the command may have been mended since
	for key := range book.Attention {
		n.known[key] = false
	}
	book.Subscribe(n.observe)
	return n
}

func (n *Notifier) observe(e journal.Event) {
	switch _, known := n.known[e.ID]; {
	case e.Type == journal.Resolved:
		delete(n.known, e.ID)
	case e.Type == journal.Attention && !known && e.ID != failureKey:
		n.known[e.ID] = true
		if n.due.IsZero() {
			n.due = n.now().Add(gather)
			n.poke()
		}
	}
}

// Step starts to send what is due, and returns how long until more may be.
func (n *Notifier) Step() (time.Duration, error) {
	if err, ended := n.sending.Result(); ended {
		n.finish(err)
	}
	if n.due.IsZero() || n.sending.Running() {
		return never, nil
	}
	now := n.now()
	if wait := max(n.due.Sub(now), n.rested.Sub(now)); wait > 0 {
		return wait, nil
	}
	n.due = time.Time{}
	news := slices.DeleteFunc(n.book.AttentionList(), func(a ledger.Attention) bool { return !n.known[a.Key] })
	if len(news) == 0 {
		return never, nil
	}
	for _, a := range news {
		n.known[a.Key] = false
	}
	if n.gap = min(2*n.gap, mostGap); now.Sub(n.rested) >= n.gap {
		n.gap = leastGap
	}
	n.rested = now.Add(n.gap)
	n.sending.Start(func() error { return n.send(news) }, n.poke)
	return never, nil
}

func (n *Notifier) finish(err error) {
	if err == nil {
		n.book.Clear(failureKey)
		return
	}
	n.book.Flag(ledger.Attention{
		Key: failureKey, Command: "swarm",
		Text: "the [notify] command failed (" + text.Cut(text.Line(err.Error()), 200) + "); mend it in swarmforge.toml",
	})
}
