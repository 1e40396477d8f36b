package handoff

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestParseDraft(t *testing.T) {
	long := strings.Repeat("é", MaxLine)
	for _, c := range []struct {
		name, draft string
		want        Draft
		problems    []string
	}{
		{name: "defaults", draft: "type: git_handoff\nto: a\ntask: t\n", want: Draft{Type: GitHandoff, To: []string{"a"}, Task: "t", Priority: "50"}},
		{name: "loose", draft: " TYPE : Note \n\nTo: a , b,\npriority: 5\nmessage: see: this", want: Draft{Type: Note, To: []string{"a", "b"}, Priority: "05", Message: "see: this"}},
		{name: "characters, not bytes", draft: "type: note\nto: a\nmessage: " + long, want: Draft{Type: Note, To: []string{"a"}, Priority: "50", Message: long}},
		{name: "empty", problems: []string{"Missing required header 'type'", "Missing required header 'to'"}},
		{name: "too long", draft: "type: note\nto: a\nmessage: x" + long, problems: []string{"line 3: the message has 81 characters"}},
		{name: "priority", draft: "type: note\nto: a\nmessage: m\npriority: 100", problems: []string{"line 4: the priority"}},
		{name: "twice", draft: "type: note\nto: a\nto: b\nmessage: m", problems: []string{"line 3: Header 'to' was given on line 2"}},
		{name: "body", draft: "type: note\nto: a\nmessage: m\n\nDear coder", problems: []string{"line 5: "}},
		{name: "commit on a note", draft: "type: note\nto: a\nmessage: m\ncommit: abcd", problems: []string{"line 4: a note carries no commit"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, problems := ParseDraft(c.draft)
			if len(problems) != len(c.problems) {
				t.Fatalf("problems %q, want %q", problems, c.problems)
			}
			for i, p := range problems {
				if !strings.HasPrefix(p, c.problems[i]) {
					t.Errorf("problem %q, want %q", p, c.problems[i])
				}
			}
			if len(problems) == 0 && !reflect.DeepEqual(got, c.want) {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

// FuzzParseDraft checks that a draft which is accepted is complete, and means the
// same when written out in the plainest form.
func FuzzParseDraft(f *testing.F) {
	f.Add("type: git_handoff\nto: a,b\ntask: t\ncommit: abcdef\npriority: 7\n")
	f.Add("type: note\nto:\nmessage: \x1b[31m\n:\n")
	f.Fuzz(func(t *testing.T, content string) {
		d, problems := ParseDraft(content)
		if len(problems) > 0 {
			return
		}
		if len(d.To) == 0 || len(d.Priority) != 2 || d.Task+d.Message == "" {
			t.Errorf("accepted as %+v", d)
		}
		again, problems := ParseDraft(fmt.Sprintf("type: %s\nto: %s\npriority: %s\ntask: %s\ncommit: %s\nmessage: %s\n",
			d.Type, strings.Join(d.To, ","), d.Priority, d.Task, d.Commit, d.Message))
		if len(problems) > 0 || !reflect.DeepEqual(d, again) {
			t.Errorf("%+v became %+v, %q", d, again, problems)
		}
	})
}

// FuzzParse checks that mail which is read and written again stays the same.
func FuzzParse(f *testing.F) {
	f.Add("id: 1\nfrom: a\nto: b\ntype: git_handoff\ncommit: 3fa9c01d7e\nx-custom: kept\n\nmerge_and_process a 3fa9c01d7e\n")
	f.Add("type: note\nmessage:\n\n\n\nbody: not a header\n")
	f.Add("type: note")
	f.Fuzz(func(t *testing.T, content string) {
		m, err := Parse(content)
		if err != nil {
			return
		}
		again, err := Parse(string(m.Bytes()))
		if err != nil || !reflect.DeepEqual(m, again) {
			t.Errorf("%+v became %+v, %v", m, again, err)
		}
	})
}
