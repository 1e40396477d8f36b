package handoff

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"swarmforge/internal/durable"
	"swarmforge/internal/refusal"
)

// RequestExt ends the name of a request and of its reply.
const RequestExt = ".json"

// Request is mail for the daemon: the way to change shared state from a
// person's command or from inside an agent's sandbox. After a crash the daemon
// may see one twice.
type Request struct {
	Op   string          `json:"op"`
	From string          `json:"from"`
	Args json.RawMessage `json:"args"`
	// Reply is set if the sender waits for one.
	Reply bool `json:"reply,omitempty"`
}

// Reply is the daemon's answer to a Request.
type Reply struct {
	Text    string `json:"text"`
	Failed  bool   `json:"failed,omitempty"`
	Refused bool   `json:"refused,omitempty"`
}

// Tell leaves a request for the daemon and does not wait for it.
func (b Mailbox) Tell(op string, args any) error {
	_, err := b.request(op, args, false)
	return err
}

// Ask leaves a request for the daemon, and returns the name to Await.
func (b Mailbox) Ask(op string, args any) (string, error) { return b.request(op, args, true) }

func (b Mailbox) request(op string, args any, reply bool) (string, error) {
	data, err := json.Marshal(args)
	if err != nil {
		return "", err
	}
	if err := b.Make(); err != nil {
		return "", err
	}
	serial, err := b.serial("requests.serial", time.Now())
	if err != nil {
		return "", err
	}
	name := serial + RequestExt
	return name, durable.WriteJSON(b.Path(Requests, name), Request{Op: op, From: b.Role, Args: data, Reply: reply})
}

// ErrNoReply is wrapped by the error of a request that is still queued.
var ErrNoReply = errors.New("the daemon has not answered")

// Await returns the answer to a request, waiting at most patience for it.
func (b Mailbox) Await(name string, patience time.Duration) (string, error) {
	path := b.Path(Replies, name)
	var r Reply
	for start := time.Now(); ; time.Sleep(time.Millisecond + time.Since(start)/20) {
		err := durable.ReadJSON(path, &r)
		if err == nil {
			break
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		if time.Since(start) >= patience {
			return "", fmt.Errorf("%w; the request stays queued until it runs, see `swarm status`", ErrNoReply)
		}
	}
	_ = os.Remove(path) // a reply left behind is harmless
	switch {
	case r.Refused:
		return "", refusal.Errorf("%s", r.Text)
	case r.Failed:
		return "", errors.New(r.Text)
	}
	return r.Text, nil
}

// Hint is Tell for a request that may be lost, or come out of turn. It does not
// wait for the disk, and reports no failure.
func (b Mailbox) Hint(op string, args any) {
	raw, _ := json.Marshal(args)
	data, _ := json.Marshal(Request{Op: op, From: b.Role, Args: raw})
	_ = durable.WriteCache(b.Path(Requests, fmt.Sprint("hint-", time.Now().UnixNano(), RequestExt)), data)
}
