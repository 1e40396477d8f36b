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

// talk is what is known of the person's part in a conversation. The zero value
// knows nothing, and so keeps the conversation.
type talk struct {
	Began time.Time `json:"began"`
	// Touched is set once the person may have typed in it.
	Touched bool `json:"touched,omitempty"`
	// Landed is set from a task's landing until the role next takes a note.
	Landed bool `json:"landed,omitempty"`
}

// turn is what is known of who began the agent's last turn.
type turn struct {
	woken time.Time // by a wake or a start
	// theirs is set if the person may have typed since.
	theirs bool
}

// talkFile holds the talk of a role that may be renewed, for a later daemon.
func (w *watcher) talkFile() string { return filepath.Join(w.spec.Launch.StateDir, "talk.json") }

// recallTalk takes over what an earlier daemon knew.
func (w *watcher) recallTalk() {
	if !w.member.Renew || durable.ReadJSON(w.talkFile(), &w.talk) != nil {
		w.talk = talk{}
		_ = os.Remove(w.talkFile()) // it would not be kept true
	}
	w.turn.theirs = w.talk.Touched
}

func (w *watcher) setTalk(t talk) {
	if t == w.talk {
		return
	}
	w.talk = t
	if w.member.Renew && (os.MkdirAll(w.spec.Launch.StateDir, 0o700) != nil || durable.WriteJSON(w.talkFile(), t) != nil) {
		_ = os.Remove(w.talkFile()) // a later daemon then keeps the conversation
	}
}

// observe follows the events of the watcher's own role.
func (w *watcher) observe(e journal.Event) {
	t := w.talk
	switch e.Type {
	case journal.Taken:
		w.pickedUp()
		// The person's next note may go on from this one.
		t.Landed = t.Landed && e.Kind != handoff.Note && e.Kind != handoff.Aside
	case journal.Landed:
		t.Landed = true
	}
	w.setTalk(t)
}

// listen notes whether the person has typed in the agent's pane.
func (w *watcher) listen() {
	t := w.talk
	keyed := w.pane.Typed.After(t.Began)
	// Part of a wake is no draft of theirs.
	drafted := w.sight.state == adapters.Drafting && !strings.Contains(squeeze(w.wakeText()), squeeze(w.sight.draft))
	t.Touched = t.Touched || keyed || drafted
	w.setTalk(t)
	w.turn.theirs = w.turn.theirs || drafted || w.pane.Typed.After(w.turn.woken)
	if !keyed {
		return
	}
	// A key alone may only have left the session, or answered a dialog. That is
	// not worth a notice at each task of a fresh role.
	if !w.spoken && (drafted || !w.member.Fresh) {
		w.spoken = os.MkdirAll(w.spec.Launch.StateDir, 0o700) == nil && durable.WriteCache(w.spokenFile(), nil) == nil
	}
	for _, key := range []string{forgotKey(w.member.Name), cutKey(w.member.Name)} {
		if w.pane.Typed.After(w.book.Attention[key].Since) {
			w.book.Clear(key)
		}
	}
}

// spokenFile exists while the role's conversation holds the person's typing.
func (w *watcher) spokenFile() string { return filepath.Join(w.spec.Launch.StateDir, "spoken") }

// renewable reports whether the person's next note can begin a new conversation
// of the first role without the loss of anything that they would miss.
func (w *watcher) renewable(in post.Inbox) bool {
	t := w.talk
	if !w.member.Renew || t.Began.IsZero() || t.Touched || !t.Landed || len(w.book.Tasks) > 0 {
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
func cutKey(role string) string    { return attentionKey(role) + "request" }

// remark tells the person what has become of their typing, until they type again.
func (w *watcher) remark(key, text string) {
	name := w.member.Name
	w.book.Flag(ledger.Attention{Key: key, Role: name, Command: "swarm attach " + name, Text: text + ", or dismiss this with `swarm retry " + name + "`"})
}

// leave notes that the agent has started in another conversation than old, and
// tells the person if they had typed in that.
func (w *watcher) leave(old ledger.Conversation) {
	w.setTalk(talk{Began: w.now()})
	w.spoken = false
	if os.Remove(w.spokenFile()) == nil {
		w.remark(forgotKey(w.member.Name), "is in a new conversation, without what you typed in "+cmp.Or(old.ID, "the last")+"; tell it what still matters")
	}
}
