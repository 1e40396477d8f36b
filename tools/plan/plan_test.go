package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"swarmforge/constitution"
	"swarmforge/internal/pathrule"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/tools/plan/claim"
)

var team = &constitution.Config{Roles: []constitution.Role{
	{Name: "lead", Base: "lead", Worktree: "master", Next: []string{"coder"}},
	{Name: "coder-1", Base: "coder", Worktree: "coder-1"},
	{Name: "coder-2", Base: "coder", Worktree: "coder-2"},
	{Name: "docs", Base: "docs", Worktree: "docs", OffRoute: true},
}}

// source returns a plan of sound tasks a, b and so on, each with these keys changed.
func source(changes ...string) string {
	src := "name = 'p'\ngoal = 'g'\n"
	for i, change := range changes {
		src += "[[task]]\n" + change + "\n"
		for _, line := range []string{"id = '%c'", "change = 'It works'", "files = ['/%c']", "done_when = 'make %c'"} {
			if key, _, _ := strings.Cut(line, " "); !strings.Contains(change, key+" =") {
				src += strings.ReplaceAll(line, "%c", string(rune('a'+i))) + "\n"
			}
		}
	}
	return src
}

func TestTasksAreCountedBeforeTheyAreRead(t *testing.T) {
	for _, task := range []string{"[[task]]\n", "  [[ Task ]]\r\n[task.budget]\n", "{ budget = {}, id = '[[{' }, # {\n"} {
		for _, n := range []int{MaxTasks, MaxTasks + 1} {
			_, err := Parse("p.toml", "not TOML\n"+strings.Repeat(task, n), nil)
			if strings.Contains(err.Error(), "p.toml: the plan has more than 5000 tasks") != (n > MaxTasks) {
				t.Errorf("%d of %q: %v", n, task, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, src := range map[string]string{
		"has no task":                       source(),
		"p.toml:4: task a waits for itself": source("after = ['b']", "after = ['A']"),
		`unknown task "bb"; did you mean`:   source("after = ['bb']", ""),
		`unknown role "codr"; did you mean`: source("to = 'codr'"),
		"works in your checkout":            source("to = 'lead'"),
		"has no change":                     source("change = ' '"),
		"has no files":                      source("files = ['!x']"),
		"has no done_when":                  source("done_when = ''"),
		"has the id of an earlier":          source("", "id = 'A'"),
		"neither can start":                 source("after = ['b']", "phase = 2"),
		"also on Windows":                   source(`files = ['src\auth\hash.go']`),
		"from the top":                      source("files = ['../x']"),
		"give positive numbers":             source("budget = { cost = -1 }"),
		"cannot name a plan":                strings.Replace(source(""), "'p'", "'a/b'", 1),
		"names phase 3, which has no task":  "pause_after = [3]\n" + source(""),
		`did you mean "out_of_scope"`:       source("out_of_scop = 'x'"),
	} {
		if _, err := Parse("p.toml", src, team); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReview(t *testing.T) {
	for want, src := range map[string]string{
		"":                               source("change = 'Add a hash and write tests for it'", "files = ['/a']\nafter = ['a']", "files = ['/a']\nphase = 2"),
		"a may be two jobs":              source("change = 'Add a hash and rename the user table'"),
		"a both asks for and rules out":  source("change = 'Add password reset'\nout_of_scope = 'Logout, password reset'"),
		"a both lists and rules out a.c": source("files = ['a.c']\ncontext = 'Do not touch a.c.'"),
		"a has a done_when that cannot":  source("done_when = 'true'"),
		"b shares /a/x with a":           source("", "files = ['/a/x']"),
		"Start it with /":                source("files = ['auth/']", "files = ['billing/']"),
	} {
		p, err := Parse("p.toml", src, team)
		if err != nil {
			t.Fatal(err)
		}
		var b strings.Builder
		_ = p.Review(nil).Print(&b)
		if _, got, _ := strings.Cut(b.String(), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnEditSparesWhatHasStarted(t *testing.T) {
	before, _ := Parse("p.toml", source("", "", "", ""), team)
	before.Tasks[3].AddedBy = "coder-1"
	edit, _ := Parse("p.toml", source("done_when = 'other'", "done_when = 'other'"), team)
	r := &Run{Charter{Plan: *before}, Progress{Records: map[string]*Record{"a": {State: Running}}}}
	p, err := r.Revise(*edit, team)
	kept := r.Caveats(edit)
	if err != nil || !slices.Equal(kept, []string{"Left as they were, having started: a."}) || !slices.Equal(p.ids(), []string{"a", "b", "d", "phase-1-docs"}) ||
		p.Tasks[0].DoneWhen != "make a" || p.Tasks[1].DoneWhen != "other" {
		t.Errorf("got %+v, kept %q, %v", p, kept, err)
	}
}

func TestTheScribeFollowsWhatIsDropped(t *testing.T) {
	edit, _ := Parse("p.toml", source("", "change = 'Coupons'", "phase = 2", "phase = 3"), team)
	r := &Run{}
	r.Plan, _ = r.Revise(*edit, team)
	for _, id := range []string{"b", "c", "phase-3-docs"} {
		r.Plan, _ = r.Drop(id, team)
	}
	again, err := r.Revise(r.Written(), team)
	for _, p := range []Plan{r.Plan, again} {
		if err != nil || !slices.Equal(p.ids(), []string{"a", "d", "phase-1-docs"}) || p.Task("phase-1-docs").Context != "It works" {
			t.Errorf("got %+v, %v", p, err)
		}
	}
}

// A plan is refused with a cause, or else it can run to its end, and is the same
// plan after the journey to the daemon.
func FuzzParse(f *testing.F) {
	f.Add(source("after = ['b']\nbudget = { minutes = 3 }", "files = ['**/[a-c]*.go', 'x/']"))
	f.Add("pause_after = [1]\n" + source("context = 'Do not touch a.c'\nto = 'Coder-1'", "phase = 2\nfiles = ['x\\[1].go', '!y']"))
	f.Fuzz(func(t *testing.T, src string) {
		p, err := Parse("p.toml", src, team)
		if err != nil {
			if !refusal.Is(err) || !strings.HasPrefix(err.Error(), "p.toml") {
				t.Fatalf("the error is %q", err)
			}
			return
		}
		r := &Run{Records: map[string]*Record{}}
		data, _ := json.Marshal(p)
		if err := errors.Join(json.Unmarshal(data, &r.Plan), r.Plan.Check(team)); err != nil || r.Plan.Digest() != p.Digest() {
			t.Fatalf("%s comes back as %+v, %v", data, r.Plan, err)
		}
		var shown strings.Builder
		if _ = p.Review(nil).Print(&shown); shown.String() != text.Plain(shown.String()) {
			t.Fatalf("the review is %q", shown.String())
		}
		for s := NewSchedule(r); r.Stage() != Finished; {
			starts := s.Next([]Worker{{"coder-1", "coder"}, {"coder-2", "coder"}, {"docs", "docs"}}, nil)
			if len(starts) == 0 {
				t.Fatalf("it stalls after %d tasks", len(r.Records))
			}
			r.Records[starts[0].Task.ID] = &Record{State: Landed}
		}
	})
}

// Tasks land or fail in any order. What a rule covers is judged by the matcher
// that enforces it, not by the schedule's own idea of overlap.
func TestSchedule(t *testing.T) {
	files := []string{"a/x.go", "a/y.go", "a/b/x.go", "b/x.md", "b/z.go", "x.md", "c"}
	rules := rapid.SampledFrom(append([]string{"a/", "/b/", "b", "*.md", "x.go", "a/*.go", "a/**", "**/z*"}, files...))
	sites := claim.Sites{"a": {"a/"}, "b": {"a/b/", "b/"}, "c": {"c"}, "x.go": {"a/x.go", "a/b/x.go"}, "x.md": {"b/x.md", "x.md"}}
	rapid.Check(t, func(t *rapid.T) {
		r := &Run{Charter{Plan: Plan{Name: "p", Goal: "g"}}, Progress{Records: map[string]*Record{}, Sites: sites}}
		for i := range rapid.IntRange(1, 20).Draw(t, "tasks") {
			task := Task{ID: fmt.Sprint("t", i), Change: "c", DoneWhen: "d", Files: rapid.SliceOfN(rules, 1, 2).Draw(t, "files"), Phase: rapid.IntRange(1, 2).Draw(t, "phase")}
			for _, earlier := range r.Plan.Tasks {
				if earlier.Phase <= task.Phase && rapid.IntRange(0, 6).Draw(t, "after") == 6 {
					task.After = append(task.After, earlier.ID)
				}
			}
			r.Plan.Tasks = append(r.Plan.Tasks, task)
		}
		r.Plan.Tasks = rapid.Permutation(r.Plan.Tasks).Draw(t, "order")
		if err := r.Plan.Check(team); err != nil {
			t.Fatal(err)
		}
		var idle []Worker
		for i := range rapid.IntRange(1, 6).Draw(t, "workers") {
			idle = append(idle, Worker{fmt.Sprint("coder-", i), "coder"})
		}
		s, running := NewSchedule(r), []Start(nil)
		for {
			for _, start := range s.Next(idle, s.Holds()) {
				checkStart(t, r, start, running, files)
				r.Records[start.Task.ID], running = &Record{State: Running}, append(running, start)
				idle = slices.DeleteFunc(idle, func(w Worker) bool { return w.Name == start.Worker })
			}
			if len(running) == 0 {
				break
			}
			i := rapid.IntRange(0, len(running)-1).Draw(t, "ends")
			r.Records[running[i].Task.ID].State = rapid.SampledFrom([]State{Landed, Landed, Landed, Landed, Landed, Failed}).Draw(t, "how")
			idle = append(idle, Worker{running[i].Worker, "coder"})
			running = slices.Delete(running, i, i+1)
		}
		blocked := r.Blocked()
		for _, task := range r.Plan.Tasks {
			if (r.State(task.ID) == Waiting) != (blocked[task.ID] != "") {
				t.Fatalf("%s is left %s, behind %q", task.ID, r.State(task.ID), blocked[task.ID])
			}
		}
	})
}

func checkStart(t *rapid.T, r *Run, s Start, running []Start, files []string) {
	if r.Records[s.Task.ID] != nil {
		t.Fatalf("%s starts twice", s.Task.ID)
	}
	for _, other := range r.Plan.Tasks {
		if (other.Phase < s.Task.Phase || slices.Contains(s.Task.After, other.ID)) && r.State(other.ID) != Landed {
			t.Fatalf("%s starts before %s has landed", s.Task.ID, other.ID)
		}
	}
	for _, other := range running {
		for _, file := range files {
			if other.Worker == s.Worker || pathrule.New(s.Task.Files...).Match(file) && pathrule.New(other.Task.Files...).Match(file) {
				t.Fatalf("%+v and %+v share their worker, or %s", s, other, file)
			}
		}
	}
}

func TestTheManualsPlanIsSound(t *testing.T) {
	manual, err := os.ReadFile("../../docs/plans.md")
	if err != nil {
		t.Fatal(err)
	}
	p, err := Parse("plans.md", strings.TrimPrefix(strings.Split(string(manual), "```")[1], "toml"), team)
	if err != nil || p.Tasks[0].Budget.String() != "minutes=30" {
		t.Errorf("got %+v, %v", p, err)
	}
}
