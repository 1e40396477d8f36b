package doctor

import "testing"

func TestOlder(t *testing.T) {
	for _, c := range []struct {
		found, oldest string
		want          bool
	}{
		{"git version 2.39.5 (Apple Git-154)", "2.31", false},
		{"git version 2.9.5", "2.31", true},
		{"git version 3.0.0", "2.31", false},
		{"tmux 3.2a", "3.2", false},
		{"tmux 3.1c", "3.2", true},
		{"tmux next-3.10", "3.2", false},
		{"tmux master", "3.2", false},
	} {
		if got := older(c.found, c.oldest); got != c.want {
			t.Errorf("older(%q, %q) = %v", c.found, c.oldest, got)
		}
	}
}
