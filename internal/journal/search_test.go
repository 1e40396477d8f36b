package journal

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write makes events the whole journal at path, with a torn line after them.
func write(t *testing.T, path string, events []Event) (end int64) {
	w, err := OpenWriter(path, 0)
	must(t, err)
	end, err = w.Append(events)
	must(t, errors.Join(err, w.Close(), os.Truncate(path, end+9)))
	return end
}

// history fills several blocks, and has one line that is longer than two.
func history(name string) []Event {
	var all []Event
	for i := range 1500 {
		all = append(all, Event{
			ID: fmt.Sprint(i), Task: fmt.Sprint(name, i/200), Role: fmt.Sprint("R", i/500),
			Text: fmt.Sprint("Éclair", i/300, strings.Repeat("x", i%900)),
		})
	}
	all[800].Text += strings.Repeat("y", 2*blockSize)
	return all
}

func TestSearchFindsWhatReadingAllDoes(t *testing.T) {
	path, all := filepath.Join(t.TempDir(), "journal"), history(`a"<`)
	for _, c := range []struct {
		index   string
		prepare func(end int64) error
	}{
		{"missing", func(int64) error { return nil }},
		{"another's", func(int64) error {
			defer write(t, path, all)
			return Index(path, write(t, path, history("other")))
		}},
		{"behind", func(end int64) error { return Index(path, end/2) }},
		{"torn", func(int64) error { return os.Truncate(path+".index", recordSize+5) }},
		{"whole", func(end int64) error { return Index(path, end) }},
		{"zeros at first", func(int64) error {
			data, err := os.ReadFile(path + ".index")
			clear(data[:2*recordSize])
			return errors.Join(err, os.WriteFile(path+".index", data, 0o600))
		}},
	} {
		size := write(t, path, all)
		must(t, c.prepare(size))
		for _, q := range []Query{
			{}, {Tasks: []string{}}, {Tasks: []string{`a"<0`, `a"<4`}}, {Role: "r1"}, {Words: []string{"éCLAIR0", "xx"}}, {Words: []string{"yyy"}},
		} {
			for _, n := range []int{3, math.MaxInt} {
				want := slices.DeleteFunc(slices.Clone(all), func(e Event) bool { return !q.Matches(e) })
				want = want[max(len(want)-n, 0):]
				got, end, err := Last(path, n, q)
				must(t, err)
				if end != size || !slices.EqualFunc(got, want, func(a, b Event) bool { return a.ID == b.ID }) {
					t.Errorf("index %s, %+v: got %d events up to %d, want %d up to %d", c.index, q, len(got), end, len(want), size)
				}
			}
		}
	}
}

func TestTheIndexRulesBlocksOut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	must(t, Index(path, write(t, path, history("t"))))
	f, err := os.Open(path)
	must(t, err)
	defer f.Close()
	x, err := openIndex(f, os.O_RDONLY)
	must(t, err)
	defer x.close()
	for _, q := range []Query{{Tasks: []string{"t0"}}, {Role: "r0"}, {Words: []string{"éclair0"}}} {
		if x.rulesOut(0, q.terms()) || !x.rulesOut(x.blocks-1, q.terms()) {
			t.Errorf("%+v is not told to be in the first of %d blocks, and not in the last", q, x.blocks)
		}
	}
}

func TestEveryLineIsInOneBlock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	for first := blockSize - 2; first <= blockSize+1; first++ {
		want := []byte(strings.Repeat("a", first-1) + "\nb\n")
		must(t, os.WriteFile(path, want, 0o600))
		f, err := os.Open(path)
		must(t, err)
		var got, buf []byte
		for block := range int64(3) {
			lines, _, err := readBlock(f, block, &buf)
			must(t, err)
			got = append(got, lines...)
		}
		if must(t, f.Close()); !bytes.Equal(got, want) {
			t.Errorf("with a first line of %d bytes, the blocks hold %d of %d", first, len(got), len(want))
		}
	}
}

// tally counts events, and those that it was shown itself.
type tally struct{ All, shown int }

func (c *tally) Apply(Event) { c.All, c.shown = c.All+1, c.shown+1 }

func TestADigestReplaysOnlyWhatIsNew(t *testing.T) {
	path, events := filepath.Join(t.TempDir(), "journal"), history("t")[:9]
	d := Digest[*tally]{Name: "tally", New: func() *tally { return &tally{} }}
	check := func(when string, want tally) {
		t.Helper()
		if got, err := d.Read(path); err != nil || *got != want {
			t.Errorf("%s: got %+v, %v, want %+v", when, got, err, want)
		}
	}
	check("with no journal", tally{})
	write(t, path, events[:6])
	must(t, d.Save(path))
	write(t, path, events)
	check("after more events", tally{9, 3})
	write(t, path, events[1:])
	check("in another journal", tally{8, 8})
	must(t, d.Save(path))
	d.Version++
	check("in another version", tally{8, 8})
	must(t, errors.Join(d.Save(path), os.Truncate(path+".tally", 70)))
	check("when damaged", tally{8, 8})
}
