package transcript

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// FuzzLine holds the picker to encoding/json, and runs every CLI's rules.
func FuzzLine(f *testing.F) {
	for _, seed := range []string{
		reply("1", 5), reply("1", 5)[:30], `{}`, `{"type":"\\"}`, ` {"type" : [ {"a":"]"} ] , "message":{"id":null} }`,
		`{"message":{"content":[{"type":"tool_use","id":"1","input":{"s":"a long string with \"quotes\" in it, and a slash \\"}}]},"type":"assistant"}`,
		`{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":99999999999999999999}}}}`,
		`{"type":"gemini","tokens":{"input":1,"cached":5,"output":1},"toolCalls":[{"result":[]}],"timestamp":1e400}`,
	} {
		f.Add([]byte(seed))
	}
	var sources []*Source
	for _, agent := range Builtin() {
		s, err := newHome(f).load(agent)
		must(f, err)
		sources = append(sources, s)
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var p picker
		slots := map[string]slot{"type": p.add("type"), "message": p.add("message")}
		p.add("message.id")
		values := make([][]byte, p.slots+1)
		end := p.pick(line, values, false)
		var want map[string]json.RawMessage
		// The picker compares keys as they are written, and no CLI escapes one.
		if json.Unmarshal(line, &want) == nil && want != nil && !bytes.Contains(line, []byte(`\u`)) {
			for key, slot := range slots {
				if end < 0 || !bytes.Equal(values[slot], want[key]) {
					t.Errorf("%s is %q, want %q (end %d)", key, values[slot], want[key], end)
				}
			}
		}

		for _, s := range sources {
			p := newParser(s.grammar, &State{})
			if !p.load(line) {
				continue
			}
			p.head()
			p.note()
			if rule := p.rule(); rule != nil {
				u, _ := p.usage(rule, 0, time.Time{})
				if min(u.Input, u.Output, u.CacheRead, u.CacheWrite-u.CacheWriteHour) < 0 || u.Total() > 10*maxCount || !(u.Cost >= 0) {
					t.Errorf("%+v", u)
				}
			}
			for _, finder := range s.events {
				finder.find(gjson.ParseBytes(line))
			}
		}
	})
}
