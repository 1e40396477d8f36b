package real

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"swarmforge/constitution"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/mockmodel"
	"swarmforge/internal/testbed"
	"swarmforge/tools/memory/learn"
	"swarmforge/tools/plan"
)

// Both a and b also write index.txt, which no brief lists.
const lettersPlan = `name = "letters"
goal = "There is a file for each letter"
task = [
  { id = "a", change = "a.txt exists", files = ["a.txt"], done_when = "test -f a.txt" },
  { id = "b", change = "b.txt exists", files = ["b.txt"], done_when = "test -f b.txt" },
  { id = "c", change = "c.txt exists", files = ["c.txt"], done_when = "test -f c.txt" },
  { id = "d", change = "d.txt exists", files = ["d.txt"], done_when = "test -f d.txt", after = ["a", "b", "c"] },
]
`

func TestConductor(t *testing.T) {
	t.Parallel()
	conf, settings, err := constitution.Pack("conductor", "pi", "claude")
	if err != nil {
		t.Fatal(err)
	}
	crew := &mockmodel.Crew{}
	s := newSwarm(t, crew, "swarmforge.conf", strings.Replace(conf, "tester claude", "tester codex", 1), "swarmforge.toml", settings+mockPrice)
	crew.Work = s.playConductorPack()

	s.run("swarm")
	s.run("swarm", "send", "conductor", "Write a file for each letter")
	s.until("the plan before the person", func() bool { return s.ledger().Attention["plan/letters/proposal"].Command == "swarm approve letters" })
	if shown := s.run("swarm", "approve", "letters"); !strings.Contains(shown, "DONE_WHEN: test -f d.txt") || !strings.Contains(shown, "The critic approved it") {
		t.Errorf("the person was shown:\n%s", shown)
	}
	s.awaitEvents(2, journal.Landed)
	s.run("close-swarm")
	if n := len(s.events(journal.Landed)); n >= 5 {
		t.Fatalf("%d tasks landed before the swarm was closed", n)
	}
	s.run("swarm")
	s.until("the plan's end", func() bool {
		return slices.ContainsFunc(s.events(plan.Event), func(e journal.Event) bool { return e.Kind == plan.Completed })
	})

	if got := s.run("git", "ls-files", "*.txt"); got != "" {
		t.Errorf("the person's branch has %q before they asked", got)
	}
	s.run("swarm", "plan", "finish", "--merge")
	if got := s.run("cat", "a.txt", "b.txt", "c.txt", "d.txt", "index.txt", "letters.md"); got != "a\nb\nC\nd\na\nb\nLetters\n" {
		t.Errorf("the files hold %q", got)
	}
	workers := map[string]bool{}
	for _, e := range s.events(journal.Delivered) {
		if e.From == "swarm" && strings.HasPrefix(e.Role, "coder") {
			workers[e.Role] = true
		}
	}
	conflicted := slices.ContainsFunc(crew.Steps("tester"), func(step mockmodel.Step) bool { return strings.Contains(step.Output, "CONFLICT") })
	if landed := len(s.events(journal.Landed)); landed != 5 || len(workers) != 3 || !conflicted {
		t.Errorf("%d landings, by %v; a conflict: %v", landed, workers, conflicted)
	}
	s.checkStats()
}

// mockPrice makes each token of codex's and pi's model cost a millionth of a dollar.
const mockPrice = "\n[prices]\nmock-model = { input = 1, output = 1 }\n"

// checkStats checks what `swarm stats` makes of the logs that the CLIs wrote.
func (s *swarm) checkStats() {
	var table learn.Table
	s.check(json.Unmarshal([]byte(s.run("swarm", "stats", "--json")), &table))
	s.t.Log("\n", table)
	priced := map[string]bool{}
	for _, row := range table {
		asked := slices.ContainsFunc(s.box.Model.Requests(), func(r mockmodel.Request) bool { return r.CLI == row.Agent && r.Model == row.Model })
		if !asked || row.CostSamples != row.Tasks || row.Model == "mock-model" && math.Abs(row.MeanCost*1e6-float64(row.MeanTokens)) > 1 {
			s.t.Errorf("the model or the cost is wrong in %+v", row)
		}
		priced[row.Agent] = true
	}
	if len(priced) != 3 {
		s.t.Errorf("the figures are of %v, not of all three CLIs", priced)
	}
}

// awaitPickup waits until the journal shows a role at work, from when its tokens
// count for the task. A real model is slower than the daemon.
func (s *swarm) awaitPickup(role string) {
	_ = testbed.Await(func() error { // checkStats finds what comes of a failure
		l, err := ledger.Read(s.project)
		if err == nil && !slices.ContainsFunc(slices.Collect(maps.Values(l.Role(role).Mail)), func(m *ledger.Mail) bool { return m.Taken }) {
			return errors.New("nothing is taken")
		}
		return err
	})
}

// playConductorPack returns what each role does. It goes by what it is shown, so
// that it can take up its work after a restart.
func (s *swarm) playConductorPack() func(mockmodel.Item) []mockmodel.Reply {
	holds, rejected := map[string]string{}, false
	return func(it mockmodel.Item) []mockmodel.Reply {
		if len(it.Tasks) > 0 {
			holds[it.Role] = it.Tasks[len(it.Tasks)-1]
			s.awaitPickup(it.Role)
		}
		_, id := plan.SplitName(holds[it.Role])
		commit, pass := fmt.Sprintf(`git add -A && git commit --allow-empty -m "Write %s"`, id), "swarm done --no-changes --task "+holds[it.Role]
		write := func(pairs ...string) (steps []mockmodel.Reply) {
			for pair := range slices.Chunk(pairs, 2) {
				steps = append(steps, s.write(it.Role, pair[0], pair[1]))
			}
			return append(steps, mockmodel.Shell(commit, pass)...)
		}
		switch {
		case it.Role == "conductor" && it.Note != "":
			return append([]mockmodel.Reply{s.write(it.Role, "plans/letters.toml", lettersPlan)}, mockmodel.Shell("swarm plan start plans/letters.toml", "swarm done")...)
		case it.Role == "critic" && it.Note != "":
			return mockmodel.Shell("swarm plan review letters approved", "swarm done")
		case strings.Contains(it.Output, "CONFLICT"):
			return write("index.txt", "a\nb\n")
		case len(it.Tasks) == 0:
			return nil
		case it.Role == "reviewer" && id == "c" && !rejected:
			rejected = true
			return mockmodel.Shell(`swarm done --back "Important: write it as a capital"`)
		case it.Role == "reviewer", it.Role == "tester":
			return mockmodel.Shell("git log -1", pass) // codex logs a response only once its command has run
		case it.Role == "docs":
			return write("letters.md", "Letters\n")
		case strings.Contains(it.Output, "REWORK"):
			return write("c.txt", "C\n")
		case id == "a", id == "b":
			return write(id+".txt", id+"\n", "index.txt", id+"\n")
		}
		return write(id+".txt", id+"\n")
	}
}
