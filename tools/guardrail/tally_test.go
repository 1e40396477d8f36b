package guardrail

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"swarmforge/adapters/transcript"
	"swarmforge/constitution"
)

func TestTally(t *testing.T) {
	// A step is a call (a letter; w waits), a result (+ or -), a minute of work
	// (.) or of rest (_), or a turn to the other conversation (/).
	for steps, want := range map[string]string{
		"a+a+a+":          "3 3 0 0",
		"a+a+b+":          "1 3 0 0",
		"a+w+w+w+a+":      "2 2 0 0",
		"a-b-c-":          "1 3 3 0",
		"a-b-c+":          "1 3 0 0",
		"a-/b+/a-/c+":     "2 4 2 0",
		"a.........+":     "1 1 0 9",
		"a+.........b+..": "1 2 0 7",
		"a..______..+":    "1 1 0 4",
	} {
		now, conversation := time.Unix(0, 0), false
		count := newTally(now)
		for _, step := range steps {
			e := transcript.Event{Time: now, Conversation: fmt.Sprint(conversation), Identity: uint64(step), Waits: step == 'w', Failed: step == '-'}
			switch step {
			case '/':
				conversation = !conversation
			case '.', '_':
				now = now.Add(time.Minute)
				count.pass(now, step == '.')
			case '+', '-':
				e.Kind = transcript.Result
				fallthrough
			default:
				count.add(e)
			}
		}
		var used []string
		for _, r := range count.rails(constitution.DefaultLimits()) {
			used = append(used, fmt.Sprint(r.used))
		}
		if got := strings.Join(used, " "); got != want {
			t.Errorf("%s: repeats, calls, errors and minutes are %s, want %s", steps, got, want)
		}
	}
}

func TestScale(t *testing.T) {
	for budgets, want := range map[string][3]int{
		"":                           {200, 30, 10},
		";;":                         {600, 90, 10},
		"minutes=5 tool_calls=7;":    {207, 35, 10},
		"minutes=-1 tool_calls=x y=": {200, 30, 10},
	} {
		l := scale(constitution.DefaultLimits(), strings.Split(budgets, ";"))
		if got := [3]int{l.ToolCalls, l.Minutes, l.Repeats}; got != want {
			t.Errorf("%q: got %v, want %v", budgets, got, want)
		}
	}
}
