package transcript

import (
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"
)

// Kind says what an Event is.
type Kind int

// The kinds of Event.
const (
	Call      Kind = iota // the model called a tool
	Result                // a call ended
	RateLimit             // the provider refused a request for now
)

// Event is a step of a live conversation.
type Event struct {
	Kind         Kind
	Time         time.Time
	Conversation string
	// ID is the same for a Call and its Result.
	ID string

	// Tool and Identity are set for a Call. Calls of one tool with the same
	// arguments, in any order, have the same Identity.
	Tool     string
	Identity uint64
	// Waits is set for a Call that only waits for an earlier one to end.
	Waits bool
	// Failed is set for a Result that is an error.
	Failed bool
}

// eventFinder is an eventRule with its patterns compiled.
type eventFinder struct {
	eventRule
	kind   Kind
	failed map[string]*regexp.Regexp
}

func newEventFinders(s spec) (finders []eventFinder, err error) {
	for kind, rules := range [][]eventRule{Call: s.Call, Result: s.Result, RateLimit: s.RateLimit} {
		for _, r := range rules {
			f := eventFinder{r, Kind(kind), map[string]*regexp.Regexp{}}
			for path, pattern := range r.Failed {
				if f.failed[path], err = regexp.Compile(pattern); err != nil {
					return nil, fmt.Errorf("failed.%s: %w", path, err)
				}
			}
			finders = append(finders, f)
		}
	}
	return finders, nil
}

// find returns the events of a line, without their time and conversation.
func (f eventFinder) find(line gjson.Result) (events []Event) {
	for path, value := range f.When {
		if line.Get(path).String() != value {
			return nil
		}
	}
	items := []gjson.Result{line}
	if f.Each != "" {
		items = line.Get(f.Each).Array()
	}
	for _, item := range items {
		// Cloned, since a substring would keep its whole line in memory.
		e := Event{Kind: f.kind, ID: str([]byte(item.Get(f.ID).Raw))}
		for path, pattern := range f.failed {
			e.Failed = e.Failed || pattern.MatchString(item.Get(path).String())
		}
		switch {
		case f.kind == Call:
			e.Tool = str([]byte(item.Get(f.Name).Raw))
			e.Identity = identity(e.Tool, item.Get(f.Arguments).String())
		case f.kind == RateLimit && len(f.failed) > 0 && !e.Failed:
			continue
		}
		events = append(events, e)
	}
	return events
}

func identity(tool, arguments string) uint64 {
	if json.Valid([]byte(arguments)) {
		arguments = gjson.Get(arguments, `@pretty:{"sortKeys":true,"indent":""}|@ugly`).Raw
	}
	return xxhash.Sum64String(tool + "\x00" + arguments)
}
