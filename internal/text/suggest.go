package text

import (
	"fmt"
	"strings"
)

// Nearest returns the known word with the fewest edits from word, and their
// number. Case does not count.
func Nearest(word string, known []string) (nearest string, edits int) {
	w := []rune(strings.ToLower(Cut(word, 100)))
	for _, k := range known {
		if d := distance(w, []rune(strings.ToLower(k))); nearest == "" || d < edits {
			nearest, edits = k, d
		}
	}
	return nearest, edits
}

// Suggest returns `; did you mean "x"?` if a known word is close to word, and
// otherwise lists the known ones. It is written to end an error message.
func Suggest(word string, known []string) string {
	nearest, edits := Nearest(word, known)
	switch {
	case nearest == "":
		return ""
	case edits <= max(2, len(nearest)/3):
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return "; known: " + List(known, 12)
}

// distance counts the insertions, deletions, changes and swaps of neighbours
// that make b of a.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			changed := old[j]
			if a[i] != b[j] {
				changed++
			}
			row[j+1] = min(changed, row[j]+1, old[j+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
