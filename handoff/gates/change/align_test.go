package change

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAlign(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []int
	}{
		{"a b c", "a x c", []int{0, -1, 2}},
		{"p x x q", "r x x s", []int{-1, 1, 2, -1}},
		{"a b c d", "d a b c", []int{-1, 0, 1, 2}},
	} {
		got := align(strings.Fields(c.before), strings.Fields(c.after))
		if !slices.Equal(got, c.want) {
			t.Errorf("%q to %q: got %v, want %v", c.before, c.after, got, c.want)
		}
	}
}

func TestAlignPairsEqualLinesInOrder(t *testing.T) {
	lines := rapid.SliceOf(rapid.SampledFrom(strings.Fields("a b c d e f g h")))
	rapid.Check(t, func(t *rapid.T) {
		before, after := lines.Draw(t, "before"), lines.Draw(t, "after")
		last := -1
		for n, o := range align(before, after) {
			if o >= 0 && (o <= last || before[o] != after[n]) {
				t.Fatalf("line %d is paired with %d", n, o)
			}
			last = max(last, o)
		}
	})
}

// FuzzParseEdits checks that no output of git is a panic, and that no file name
// passes for anything else.
func FuzzParseEdits(f *testing.F) {
	f.Add("c\x00:100644 100644 a b R90\x00old\x00new\x00::100644 000000 100644 a 0 b MA\x00x\x00")
	f.Add(":100644 100644 a b M")
	f.Fuzz(func(t *testing.T, s string) {
		_, _ = parseEdits(s)
		name := strings.ReplaceAll(s, "\x00", "")
		got, err := parseEdits(strings.ReplaceAll("c\x00:100644 100755 a b R90\x00@\x00@2\x00::100644 000000 100644 a 0 b MA\x00@\x00", "@", name))
		a := Entry{"100644", "a"}
		want := map[string][]edit{"c": {
			{path: name + "2", from: name, parents: []Entry{a}, result: Entry{"100755", "b"}},
			{path: name, parents: []Entry{a, {}}, result: Entry{"100644", "b"}},
		}}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}
