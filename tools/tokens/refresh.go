package tokens

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"swarmforge/adapters/transcript"
)

const (
	// stageSize is how many responses are gathered before they are posted. It
	// bounds the memory of a first count.
	stageSize = 1 << 15
	// maxReaders is how many logs are read at once.
	maxReaders = 4
)

// refresh posts what the roles' logs have gained, and returns notices.
func (c *Counter) refresh(roles []Role) (notices []string, err error) {
	folders := map[string][]string{}
	for _, r := range roles {
		agent := strings.ToLower(r.Agent)
		folders[agent] = append(folders[agent], transcript.Spellings(r.Folder)...)
	}
	for _, agent := range slices.Sorted(maps.Keys(folders)) {
		if c.sources[agent] == nil {
			c.sources[agent], err = transcript.Load(agent, c.opts.Logs)
			if errors.Is(err, transcript.ErrUnknown) {
				notices = append(notices, NotCounted+err.Error())
				continue
			} else if err != nil {
				return nil, err
			}
		}
		slices.Sort(folders[agent])
		r := reader{ledger: &c.ledger, agent: agent, source: c.sources[agent], folders: slices.Compact(folders[agent])}
		if err := r.run(); err != nil {
			return nil, err
		}
		slices.Sort(r.notices)
		notices = append(notices, r.notices...)
	}
	return notices, nil
}

// reader is one pass over the logs of one CLI.
type reader struct {
	agent   string
	source  *transcript.Source
	folders []string

	mu      sync.Mutex // guards what follows
	ledger  *ledger
	staged  []entry
	notices []string
	err     error
}

func (r *reader) run() error {
	logs, err := r.source.Find(r.folders)
	if err != nil {
		r.notices = append(r.notices, NotCounted+err.Error())
	}
	known := r.ledger.progress(r.agent, r.source.Fingerprint(), logs).Cursors
	cursors := make([]*transcript.Cursor, len(logs))
	for i, log := range logs {
		if cursors[i] = known[log.Path]; cursors[i] == nil {
			cursors[i] = &transcript.Cursor{}
			known[log.Path] = cursors[i]
		}
	}
	if len(known) > len(logs) {
		maps.DeleteFunc(known, func(path string, _ *transcript.Cursor) bool {
			_, err := os.Stat(path)
			return errors.Is(err, fs.ErrNotExist)
		})
	}

	// A subagent may run in another folder. It is wanted for its parent's sake,
	// which takes another pass if the parent is new too.
	for parents := r.parents(); ; {
		strays := r.readAll(logs, cursors, parents)
		if len(strays) == 0 {
			break
		}
		if parents = r.parents(); !slices.ContainsFunc(strays, func(parent string) bool { return parents[parent] }) {
			break
		}
	}
	return errors.Join(r.err, r.ledger.post(r.staged))
}

// parents returns the ids of the conversations in the ledger.
func (r *reader) parents() map[string]bool {
	ids := make(map[string]bool, len(r.ledger.Conversations))
	for _, c := range r.ledger.Conversations {
		ids[c.ID] = true
	}
	return ids
}

// readAll reads the logs side by side. It returns the parents of the subagents
// that it passed over.
func (r *reader) readAll(logs []transcript.Log, cursors []*transcript.Cursor, parents map[string]bool) (strays []string) {
	wanted := func(c transcript.Conversation) bool {
		if slices.Contains(r.folders, c.Folder) || parents[c.Parent] {
			return true
		}
		if c.Parent != "" {
			r.mu.Lock()
			defer r.mu.Unlock()
			strays = append(strays, c.Parent)
		}
		return false
	}
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxReaders, len(logs)) {
		wg.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(logs)); i = next.Add(1) - 1 {
				r.read(logs[i], cursors[i], wanted)
			}
		})
	}
	wg.Wait()
	return strays
}

func (r *reader) read(log transcript.Log, cursor *transcript.Cursor, wanted transcript.Wanted) {
	before := *cursor
	err := r.source.Read(log, cursor, wanted, func(b transcript.Batch) { r.stage(log, b) })

	r.mu.Lock()
	defer r.mu.Unlock()
	r.ledger.dirty = r.ledger.dirty || *cursor != before
	if err != nil {
		r.notices = append(r.notices, NotCounted+err.Error())
	}
	if cursor.Skipped > 0 {
		r.notices = append(r.notices, fmt.Sprintf(NotCounted+"%d lines of %s, each over the limit of %d MB",
			cursor.Skipped, log.Path, transcript.MaxLine>>20))
	}
}

func (r *reader) stage(log transcript.Log, b transcript.Batch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	n := r.ledger.register(b.Conversation, r.agent, log.Path)
	if len(r.staged)+len(b.Usage) > stageSize {
		r.err = errors.Join(r.err, r.ledger.post(r.staged))
		r.staged = r.staged[:0]
	}
	for _, u := range b.Usage {
		r.staged = append(r.staged, entry{
			key: u.Key, time: u.Time.UnixMilli(), conversation: n, model: r.ledger.model(u.Model),
			Tokens: u.Tokens, cost: Dollars(u.Cost),
		})
	}
}
