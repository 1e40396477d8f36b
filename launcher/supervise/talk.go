package supervise

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"swarmforge/adapters"
	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
)

// talk is what this daemon has seen of the person's part in a conversation. The
// zero value knows nothing, and so keeps the conversation.
type talk struct {
	// began is set if this daemon began the conversation.
	began time.Time
	// touched is set once the person may have typed in it, and spoken once
	// that is on record.
	touched, spoken bool
	// landed is set from a task's landing until the role next takes a note.
	landed bool
}

// observe follows the events of the watcher's own role.
func (w *watcher) observe(e journal.Event) {
	switch e.Type {
	case journal.Taken:
		w.pickedUp()
		// The person's next note may go on from this one.
		w.talk.landed = w.talk.landed && e.Kind != handoff.Note && e.Kind != handoff.Aside
	case journal.Landed:
		w.talk.landed = true
	}
}

// listen notes whether the person has typed in the agent's pane.
func (w *watcher) listen() {
	t := &w.talk
	keyed := w.pane.Typed.After(t.began)
	// Part of a wake is no draft of theirs.
	drafted := w.sight.state == adapters.Drafting && !strings.Contains(squeeze(w.wakeText()), squeeze(w.sight.draft))
	t.touched = t.touched || keyed || drafted
	// A key alone may only have left the session, or answered a dialog. That is
	// not worth a notice at each task of a fresh role.
	if !t.spoken && keyed && (drafted || !w.member.Fresh) {
		t.spoken = os.MkdirAll(w.spec.Launch.StateDir, 0o700) == nil && durable.WriteCache(w.spokenFile(), nil) == nil
	}
	if keyed && w.pane.Typed.After(w.book.Attention[forgotKey(w.member.Name)].Since) {
		w.book.Clear(forgotKey(w.member.Name))
	}
}

// spokenFile exists while the role's conversation holds the person's typing.
func (w *watcher) spokenFile() string { return filepath.Join(w.spec.Launch.StateDir, "spoken") }

// renewable reports whether the person's next note can begin a new conversation
// of the first role without the loss of anything that they would miss.
func (w *watcher) renewable(in post.Inbox) bool {
	t := w.talk
	if !w.member.Renew || t.began.IsZero() || t.touched || !t.landed || len(w.book.Tasks) > 0 {
		return false
	}
	for _, q := range w.book.Questions {
		if q.Role == w.member.Name {
			return false
		}
	}
	return in.Next.Kind == handoff.Note && in.Next.From == handoff.Person && !in.Aside && !w.waitsOnPerson(in)
}

func forgotKey(role string) string { return attentionKey(role) + "conversation" }

// leave notes that the agent has started in another conversation than old, and
// tells the person if they had typed in that.
func (w *watcher) leave(old ledger.Conversation) {
	w.talk = talk{began: w.now()}
	if name := w.member.Name; os.Remove(w.spokenFile()) == nil {
		w.book.Flag(ledger.Attention{
			Key: forgotKey(name), Role: name, Command: "swarm attach " + name,
			Text: "is in a new conversation, without what you typed in " + cmp.Or(old.ID, "the last") +
				"; tell it what still matters, or dismiss this with `swarm retry " + name + "`",
		})
	}
}
