package measure

import (
	"fmt"
	"testing"

	"swarmforge/tools/memory"
)

func corpus(tb testing.TB) Corpus {
	tb.Helper()
	c, err := ReadCorpus()
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func TestQuality(t *testing.T) {
	c := corpus(t)
	for _, set := range []string{Tuning, HeldOut} {
		q, err := c.Quality(t.TempDir(), set)
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("%s: %+v", set, q)
		if !q.TopThree.AtLeast(TopThreeGoal) || !q.Silent.AtLeast(SilentGoal) {
			t.Errorf("%s: want %d%% in the top three and %d%% told nothing", set, TopThreeGoal, SilentGoal)
		}
	}
}

// BenchmarkStore opens the store each time, as a command does.
func BenchmarkStore(b *testing.B) {
	c := corpus(b)
	for _, n := range []int{10_000, 100_000} {
		root := b.TempDir()
		if _, err := c.Fill(root, n); err != nil {
			b.Fatal(err)
		}
		read := func(name string, use func(*memory.Store)) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					store, err := memory.Open(root)
					if err != nil {
						b.Fatal(err)
					}
					use(store)
					store.Close()
				}
			})
		}
		read("Recall", func(s *memory.Store) { s.Recall("stop a web server gracefully", 5) })
		read("Relevant", func(s *memory.Store) {
			s.Relevant("Close idle connections and return an error when the server shuts down", []string{"net/http/server.go"})
		})
		b.Run(fmt.Sprint("Add/", n), func(b *testing.B) {
			w := memory.Writer{Root: root}
			for i := 0; b.Loop(); i++ {
				if _, err := w.Add(memory.Entry{Text: fmt.Sprint("one more lesson ", i)}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
