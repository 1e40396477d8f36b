package text

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"start", "status", "Watch"}
	for _, c := range []struct {
		word, want string
		edits      int
	}{{"stauts", "status", 1}, {"WATCH", "Watch", 0}, {"strt", "start", 1}, {"wtach!", "Watch", 2}, {"", "start", 5}} {
		if got, edits := Nearest(c.word, known); got != c.want || edits != c.edits {
			t.Errorf("%q: got %q after %d edits, want %q after %d", c.word, got, edits, c.want, c.edits)
		}
	}
}
