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

func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
