package post

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/internal/refusal"
)

// Who says who may make a request.
type Who bool

// The values of Who.
const (
	Anyone     Who = false
	PersonOnly Who = true
)

type handler struct {
	who   Who
	serve func(from string, args json.RawMessage) (string, error)
}

// Handle has the office answer requests named op with serve, which gets the
// sender (a role, or handoff.Person) and the arguments. After a crash serve may
// get a request again.
func Handle[Args any](o *Office, op string, who Who, serve func(from string, args Args) (string, error)) {
	o.handlers[op] = handler{who, func(from string, raw json.RawMessage) (string, error) {
		var args Args
		if err := json.Unmarshal(raw, &args); err != nil {
			return "", err
		}
		return serve(from, args)
	}}
}

// serve answers the requests that have come in. The person's come last, since
// they act on what the roles have done.
func (o *Office) serve() error {
	var err error
	for _, b := range slices.Concat(o.boxes[1:], o.boxes[:1]) {
		if !b.asked {
			continue
		}
		b.asked = false
		entries, _ := os.ReadDir(b.Path(handoff.Requests)) // the rescan tries again
		for _, e := range entries {
			if strings.HasSuffix(e.Name(), handoff.RequestExt) && e.Type().IsRegular() {
				err = errors.Join(err, o.answer(b, e.Name()))
			}
		}
	}
	return err
}

func (o *Office) answer(b *box, name string) error {
	var r handoff.Request
	if err := durable.ReadJSON(b.Path(handoff.Requests, name), &r); err != nil {
		return errors.Join(err, os.Remove(b.Path(handoff.Requests, name)))
	}
	// The asker has seen files that the ledger may not show yet, and will look
	// for the effect as soon as it has the reply.
	if err := o.catchUp(r.Reply); err != nil {
		return err
	}
	text, failure := o.call(b, r)
	if err := errors.Join(o.Book.Commit(), o.catchUp(r.Reply)); err != nil {
		return err
	}
	if err := os.Remove(b.Path(handoff.Requests, name)); err != nil || !r.Reply {
		return errors.Join(err, failure)
	}
	reply := handoff.Reply{Text: text}
	if failure != nil {
		reply = handoff.Reply{Text: failure.Error(), Failed: true, Refused: refusal.Is(failure)}
	}
	data, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	return durable.WriteCache(b.Path(handoff.Replies, name), data)
}

func (o *Office) call(b *box, r handoff.Request) (string, error) {
	fromPerson := b == o.boxes[0]
	h, ok := o.handlers[r.Op]
	switch {
	case !ok:
		return "", fmt.Errorf("the running daemon does not know %.40q; run `swarm` to bring it up to date", r.Op)
	case fromPerson:
		return h.serve(handoff.Person, r.Args)
	case h.who == PersonOnly:
		return "", refusal.Errorf("only the person may %s", r.Op)
	case !slices.ContainsFunc(b.members, func(m *handoff.Member) bool { return m.Name == r.From }):
		return "", fmt.Errorf("%.40q does not work in %s", r.From, b.Dir)
	}
	return h.serve(r.From, r.Args)
}

// catchUp, if wanted, carries what the mailboxes hold. It is bounded, so that
// a flood of mail cannot keep a request waiting.
func (o *Office) catchUp(wanted bool) error {
	if !wanted {
		return nil
	}
	o.watch.mark(o.boxes)
	for i := 0; i < 8 && (o.reconsider || slices.ContainsFunc(o.boxes, func(b *box) bool { return b.outgoing || b.inside })); i++ {
		if err := o.carry(); err != nil {
			return err
		}
	}
	return nil
}

// Intercept is Handle for a request that has a handler already, which serve
// gets as next.
func Intercept[Args any](o *Office, op string, serve func(args Args, next func() (string, error)) (string, error)) {
	h := o.handlers[op]
	Handle(o, op, h.who, func(from string, raw json.RawMessage) (string, error) {
		var args Args
		if err := json.Unmarshal(raw, &args); err != nil {
			return "", err
		}
		return serve(args, func() (string, error) { return h.serve(from, raw) })
	})
}
