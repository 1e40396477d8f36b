package handoff

import (
	"encoding/json"
	"fmt"
	"time"

	"swarmforge/internal/durable"
)

// Hint is Tell for a request that may be lost, or come out of turn. It does not
// wait for the disk, and reports no failure.
func (b Mailbox) Hint(op string, args any) {
	raw, _ := json.Marshal(args)
	data, _ := json.Marshal(Request{Op: op, From: b.Role, Args: raw})
	_ = durable.WriteCache(b.Path(Requests, fmt.Sprint("hint-", time.Now().UnixNano(), RequestExt)), data)
}
