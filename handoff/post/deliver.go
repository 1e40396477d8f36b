package post

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
)

const (
	// share is the most mail that one step takes from one outbox, so that a
	// flood from one role delays no other.
	share = 32
	// writingTime is how long a script may take to fill a file in the outbox.
	writingTime = time.Second
)

// letter is mail on its way out of a mailbox.
type letter struct {
	handoff.Item
	from *box
	// quote is its words as the journal may have them.
	quote string
}

// deliverSome delivers the first mail of each outbox. The steps are ordered so
// that a crash leaves the mail in the outbox, to be delivered to whoever lacks it.
func (o *Office) deliverSome() error {
	letters := o.collect()
	if len(letters) == 0 {
		return nil
	}
	slices.SortFunc(letters, func(a, b letter) int { return cmp.Compare(a.Name(), b.Name()) })
	o.quote(letters)
	inboxes := map[*box]bool{}
	moves := map[letter]handoff.Folder{}
	for _, l := range letters {
		if to := o.dispose(l, inboxes); to != handoff.Outbox {
			moves[l] = to
		}
	}
	var err error
	for b := range inboxes {
		err = errors.Join(err, durable.SyncDir(b.Path(handoff.New)))
	}
	o.flagTroubles()
	if err = errors.Join(err, o.Book.Commit()); err != nil {
		o.recovering = true
		return err
	}
	for l, to := range moves {
		if failure := durable.Move(l.Path, l.from.Path(to, l.Name())); failure != nil {
			o.recovering, err = true, errors.Join(err, failure)
		}
	}
	return err
}

// collect reads a share of each outbox, failing what is not mail.
func (o *Office) collect() []letter {
	var letters []letter
	for _, b := range o.boxes {
		if !b.outgoing {
			continue
		}
		names, _ := b.Names(handoff.Outbox) // the rescan tries again
		b.outgoing = false
		read := 0
		for _, name := range names {
			path := b.Path(handoff.Outbox, name)
			if t := o.troubled[path]; t != nil && !t.due {
				continue
			}
			if read++; read > share {
				b.outgoing = true
				break
			}
			it, err := b.Read(path)
			if err == nil {
				letters = append(letters, letter{Item: it, from: b})
			} else if info, gone := os.Lstat(it.Path); gone == nil && time.Since(info.ModTime()).Abs() > writingTime {
				o.fail(letter{Item: it, from: b}, err)
			} else {
				o.troubled[it.Path] = &trouble{}
			}
		}
	}
	return letters
}

// dispose does what a letter calls for, and returns the folder it belongs in.
func (o *Office) dispose(l letter, inboxes map[*box]bool) handoff.Folder {
	if l.Get(handoff.From) == "" {
		l.Set(handoff.From, l.from.Role)
	}
	if l.Get(handoff.ID) == "" {
		l.Set(handoff.ID, strings.TrimSuffix(l.Name(), handoff.Ext))
	}
	past := o.troubled[l.Path]
	delete(o.troubled, l.Path)

	if earlier, err := handoff.Read(l.from.Path(handoff.Sent, l.Name())); err == nil {
		if now, err := handoff.Read(l.Path); err == nil && !bytes.Equal(earlier.Bytes(), now.Bytes()) {
			return o.fail(l, errors.New("other mail was sent under this file name; rename it"))
		}
		return handoff.Sent
	}
	if o.archived(l) {
		_ = os.Remove(l.Path) // or else the rescan finds it again
		return handoff.Outbox
	}
	if o.Book.Orders.Cancels(l.Message) {
		o.Book.Add(event(journal.Cancelled, l))
		return handoff.Sent
	}
	again := past != nil || l.from.repeats(l.Name())
	to, err := o.recipients(l, again)
	if err != nil {
		return o.fail(l, err)
	}
	begun := past != nil && past.cause != nil || slices.ContainsFunc(to, func(m *handoff.Member) bool { return o.has(m, copyName(l, m), again) })
	if !begun && o.hold(l) {
		return handoff.Held
	}

	if l.EndsInPlan() {
		return o.conclude(l, inboxes, again)
	}

	t := &trouble{task: l.Get(handoff.Task)}
	if past != nil {
		t.reached = past.reached
	}
	for _, m := range to {
		if slices.Contains(t.reached, m.Name) {
			continue
		}
		if err := o.deliver(l, m, again); err != nil {
			t.role, t.cause = m.Name, err
			continue
		}
		t.reached, inboxes[o.byRole[m.Name]] = append(t.reached, m.Name), true
	}
	if t.cause != nil {
		o.troubled[l.Path] = t
		return handoff.Outbox
	}
	return handoff.Sent
}

// deliver puts a copy of a letter in one inbox, unless it has been there.
func (o *Office) deliver(l letter, to *handoff.Member, again bool) error {
	b, name := o.byRole[to.Name], copyName(l, to)
	if !o.has(to, name, again) {
		m := l.Clone().Set(handoff.Recipient, to.Name).Stamp(handoff.EnqueuedAt, o.Now())
		if o.released(l, HoldRounds) {
			m.Set(handoff.Trail, strings.Join(lastVisits(m.List(handoff.Trail)), " "))
		}
		o.unburden(m, to)
		err := durable.Create(b.Path(handoff.Arriving, name), m.Bytes())
		if errors.Is(err, fs.ErrNotExist) {
			if err = b.Make(); err == nil {
				err = durable.Create(b.Path(handoff.Arriving, name), m.Bytes())
			}
		}
		if err == nil {
			err = durable.Move(b.Path(handoff.Arriving, name), b.Path(handoff.New, name))
		}
		if err != nil {
			return err
		}
	} else if b.inside = true; !o.recovering { // else a crash may have kept it from the journal
		return nil
	}
	o.record(to, name, l)
	return nil
}
