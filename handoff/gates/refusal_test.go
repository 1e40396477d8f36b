package gates

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"swarmforge/constitution"
	"swarmforge/internal/text"
)

func TestRefusal(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick, nil)
	p.commit(files{"a.go": stub, "b.go": stub + "// TODO: x\n"})
	r := p.check()
	want := "REFUSED (attempt 2 of 5): placeholders failed.\n" +
		"placeholders: a.go:4: stub in place of an implementation\n  Fix: implement it or remove it\n  also b.go:4\n" +
		"Full output: " + r.Log + "\n"
	if got := r.Refusal(2, 5); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	contains(t, must(text.ReadFile(r.Log, 1<<20)), "b.go:6: work left")

	var stored Report
	must(0, json.Unmarshal(must(json.Marshal(r)), &stored))
	if !reflect.DeepEqual(&stored, r) {
		t.Errorf("JSON changes the report:\n%+v\n%+v", stored, *r)
	}
}

func TestRefusalShowsTheSameOutputOnce(t *testing.T) {
	long := strings.Repeat("x", 500) // too long for the first gate's share
	for _, c := range []struct{ first, second, shown string }{
		{"--- FAIL: TestA (0.01s)", "--- FAIL: TestA (0.02s)", "(the same as for test)"},
		{"got 5s", "got 10ms", "got 10ms"},
		{long, long, long},
	} {
		r := Report{Gates: []Result{{Name: "test", Tail: c.first}, {Name: "done_when", Tail: c.second}}}
		for i := range r.Gates {
			r.Gates[i].Status, r.Gates[i].Findings = Failed, []Finding{{Reason: "failed"}}
		}
		if _, second, _ := strings.Cut(r.Refusal(1, 5), "done_when: "); !strings.Contains(second, "| "+c.shown+"\n") {
			t.Errorf("after %q, %q is shown as %q", c.first, c.second, second)
		}
	}
}

func TestRefusalStaysShort(t *testing.T) {
	all := Names(constitution.DefaultGates())
	long := rapid.Map(rapid.IntRange(0, 300), func(n int) string { return strings.Repeat("é word", n) })
	rapid.Check(t, func(t *rapid.T) {
		r := Report{Log: "/home/someone/project/.worktrees/coder/.swarmforge/gates/0123456789ab/report.txt"}
		for _, name := range all[:rapid.IntRange(1, len(all)).Draw(t, "gates")] {
			g := Result{Name: name, Status: Failed, Tail: repeat(20, "%d"+long.Draw(t, "tail")+"\n")}
			f := Finding{File: long.Draw(t, "file"), Reason: long.Draw(t, "reason"), Fix: long.Draw(t, "fix")}
			for f.Line = range rapid.IntRange(1, 30).Draw(t, "findings") {
				g.Findings = append(g.Findings, f)
			}
			r.Gates = append(r.Gates, g)
		}
		if got := r.Refusal(1, 5); len(got) > refusalBytes || text.Tokens(got) >= 400 || !strings.Contains(got, r.Log) {
			t.Fatalf("%d bytes:\n%s", len(got), got)
		}
	})
}

func TestAFailureIsTheSameBesideMorePassingTests(t *testing.T) {
	digest := func(output string) string { return Result{Findings: []Finding{{}}, output: output}.digest() }
	for before, after := range map[string]string{
		"--- FAIL: TestZed\nFAIL\tm/a\n":                          "--- FAIL: TestZed\nFAIL\tm/a\n=== RUN   TestB\n--- PASS: TestB (0.00s)\nPASS\nok  \tm/b\t0.1s\n?   \tm/c\t[no test files]\n",
		"running 1 test\ntest Zed ... FAILED\n0 passed; 1 failed": "running 2 tests\ntest a ... ok\ntest Zed ... FAILED\n1 passed; 1 failed",
		"not ok 1 - Zed\n1..1\n# tests 1\n# pass 0":               "# Subtest: a\nok 1 - a\n  ---\n  duration_ms: 2.2\n  ...\nnot ok 2 - Zed\n1..2\n# tests 2\n# pass 1",
		"E\nERROR: Zed\nRan 1 test in 0.1s":                       ".E\nERROR: Zed\nRan 2 tests in 0.1s",
		"z.py F [100%]\nFAILED z.py::Zed\n==== 1 failed ====":     "a.py .. [ 66%]\nz.py F [100%]\nFAILED z.py::Zed\n=== 1 failed, 2 passed ===",
	} {
		if digest(before) != digest(after) {
			t.Errorf("%q is another failure than %q", after, before)
		}
		if other := strings.ReplaceAll(after, "Zed", "Why"); digest(before) == digest(other) {
			t.Errorf("%q is the same failure as %q", other, before)
		}
	}
}

func TestFingerprint(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick+"test = 'cat output; false'", nil)
	of := func(line int, output string) string {
		p.commit(files{"a.go": strings.Repeat("\n", line) + stub, "output": output})
		return p.check().Fingerprint()
	}
	first := of(1, "--- FAIL: TestA (0.01s)\n a_test.go:7: open /tmp/TestA81/x at 0xc0001: got 1\nFAIL m 12ms")
	for output, same := range map[string]bool{
		"--- FAIL: TestA (2.30s)\n a_test.go:9: open /tmp/TestA77/x at 0xc0f00: got 1\nFAIL m 1.2s": true,
		"--- FAIL: TestA (0.01s)\n a_test.go:7: open /tmp/TestA81/x at 0xc0001: got 2\nFAIL m 12ms": false,
		"--- FAIL: TestB (0.01s)\n a_test.go:7: open /tmp/TestA81/x at 0xc0001: got 1\nFAIL m 12ms": false,
	} {
		if (of(2, output) == first) != same {
			t.Errorf("same is not %v for %q", same, output)
		}
	}
	if got := new(Report).Fingerprint(); got != "" {
		t.Errorf("a pass has the fingerprint %q", got)
	}
}

func TestGistLeavesOutNodesOwnFrames(t *testing.T) {
	const want = "not ok 1 - sums\n    at total (file://cart.js:4:29)\nnot ok 2 - rounds"
	output := strings.Replace(want, ")\n", ")\n    at Test.run (node:internal/test_runner/test:796:25)\n    node:async_hooks:206:9\n", 1)
	if got := gist(output, true); got != want {
		t.Errorf("got:\n%s", got)
	}
}
