package tokens

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"swarmforge/adapters/transcript"
	"swarmforge/internal/durable"
	"swarmforge/internal/lock"
)

func TestCountOutlivesTheLogs(t *testing.T) {
	w := newWorld(t, "claude")
	write(t, w.claudeLog("a"), reply("1", 1, 1)+reply("2", 2, 10))
	w.wantOutput(w.report(), 11)
	write(t, w.claudeLog("a"), reply("3", 3, 100)) // cut short and written anew
	w.wantOutput(w.report(), 111)
	must(t, os.Remove(w.claudeLog("a")))
	write(t, w.claudeLog("fork"), reply("2", 2, 10)+reply("4", 4, 1000))
	w.wantOutput(w.report(), 1111)
	must(t, os.RemoveAll(w.home+"/.claude"))
	w.wantOutput(w.report(), 1111)
}

// Logs grow by any number of bytes, and counters of every kind take turns.
func TestAnyGrowthGivesTheSameCount(t *testing.T) {
	for seed := range uint64(8) {
		r := rand.New(rand.NewPCG(seed, 0))
		w := newWorld(t, "claude")
		logs := map[string]string{}
		var want int64
		for n := range 40 {
			name := fmt.Sprint(r.IntN(3))
			if n == 30 {
				logs["fork"] = logs[name]
			}
			output := 0
			for range 1 + r.IntN(3) {
				output += 1 + r.IntN(100)
				logs[name] += reply(fmt.Sprint(n), n, output)
			}
			want += int64(output)
		}
		daemon, uncached := New(w.opts), New(Options{Logs: w.opts.Logs})
		counters := func() []*Counter { return []*Counter{daemon, uncached, New(w.opts)} }
		written := map[string]int{}
		for range 40 {
			name := []string{"0", "1", "2", "fork"}[r.IntN(4)]
			written[name] = min(written[name]+r.IntN(700), len(logs[name]))
			write(t, w.claudeLog(name), logs[name][:written[name]])
			count(t, counters()[r.IntN(3)], w.q)
		}
		for name, log := range logs {
			write(t, w.claudeLog(name), log)
		}
		for _, c := range counters() {
			w.wantOutput(count(t, c, w.q), want)
		}
	}
}

func TestMoreResponsesThanAStage(t *testing.T) {
	w := newWorld(t, "claude")
	var log strings.Builder
	const n = stageSize + 500
	for i := range n {
		log.WriteString(reply(fmt.Sprint(i), 1, 1))
	}
	write(t, w.claudeLog("a"), log.String()+reply("0", 1, 3)+reply("1", 1, 1))
	w.wantOutput(w.report(), n+2)
}

func TestConcurrentCounters(t *testing.T) {
	w := newWorld(t, "claude")
	shared := New(w.opts)
	for round := range 10 {
		write(t, w.claudeLog(fmt.Sprint(round)), reply(fmt.Sprint(round), round, 1))
		var wg sync.WaitGroup
		for _, c := range []*Counter{shared, shared, New(w.opts), New(w.opts), New(w.opts)} {
			wg.Go(func() {
				if r, err := c.Count(w.q); err != nil || r.Total.Output != int64(round+1) || len(r.Notices) > 0 {
					t.Errorf("round %d: %+v, %v", round, r, err)
				}
			})
		}
		wg.Wait()
	}
}

func TestLedgerIsKeptOnceItCanBe(t *testing.T) {
	w := newWorld(t, "claude")
	write(t, w.claudeLog("a"), reply("1", 1, 1))
	counter := New(w.opts)
	write(t, w.opts.Cache, "a file, so that nothing can be written below it")
	w.wantOutput(count(t, counter, w.q), 1)

	must(t, os.Remove(w.opts.Cache))
	must(t, os.Mkdir(w.opts.Cache, 0o700))
	release := lock.Try(w.opts.Cache + "/lock")
	write(t, w.claudeLog("b"), reply("2", 2, 10))
	w.wantOutput(count(t, counter, w.q), 11)

	release()
	w.wantOutput(count(t, counter, w.q), 11)
	must(t, os.RemoveAll(w.home+"/.claude"))
	w.wantOutput(w.report(), 11)
}

func TestCrashBeforeTheIndexIsReplaced(t *testing.T) {
	w := newWorld(t, "claude")
	write(t, w.claudeLog("a"), reply("1", 1, 1))
	w.report()
	write(t, w.claudeLog("a"), reply("1", 1, 1)+reply("1", 1, 5)+reply("2", 2, 10))
	func() {
		durable.Crash = func() { panic("crash") }
		defer func() {
			if durable.Crash = nil; recover() == nil {
				t.Error("nothing was saved")
			}
		}()
		w.report()
	}()
	w.wantOutput(w.report(), 15)
}

func TestDamagedLedgerIsRebuilt(t *testing.T) {
	for _, c := range []struct{ file, content, notice string }{
		{"index", "rubbish", "damaged"},
		{"index", "", "damaged"},
		{"entries", "", "missing"},
		{"index", magic + "99\n", "another version"},
	} {
		w := newWorld(t, "claude")
		write(t, w.claudeLog("a"), reply("1", 1, 1))
		w.report()
		write(t, w.opts.Cache+"/"+c.file, c.content)
		r := w.report()
		if w.wantOutput(r, 1); len(r.Notices) != 1 || !strings.Contains(r.Notices[0], c.notice) {
			t.Errorf("%s as %q: %q", c.file, c.content, r.Notices)
		}
		r = w.report()
		if w.wantOutput(r, 1); (len(r.Notices) > 0) != (c.notice == "another version") {
			t.Errorf("%s as %q, the next time: %q", c.file, c.content, r.Notices)
		}
	}
}

func TestNewRulesCountRemainingLogsAgain(t *testing.T) {
	w := newWorld(t, "claude")
	w.opts.Logs.Project = w.home
	write(t, w.claudeLog("gone"), reply("1", 1, 1))
	write(t, w.claudeLog("a"), reply("2", 2, 10))
	w.report()
	must(t, os.Remove(w.claudeLog("gone")))
	write(t, transcript.SpecFile(w.home, "claude"), `[[usage]]
key = ["timestamp"]
in = "message.usage"
output = "output_tokens + output_tokens"`)
	w.wantOutput(w.report(), 21)
}
