package adapters

import (
	"strings"
	"testing"
)

// cursorAt returns a screen whose cursor is where the text has a caret.
func cursorAt(text string, width int) Screen {
	before, after, _ := strings.Cut(text, "‸")
	rows := strings.Split(before, "\n")
	return Screen{Text: before + after + "\n", CursorX: len([]rune(rows[len(rows)-1])), CursorY: len(rows) - 1, Width: width}
}

func TestCursorLine(t *testing.T) {
	for text, want := range map[string]string{
		"out\n\x1b[1m>\x1b[0m ‸":    ">",
		"out\n> run the\nnext‸":     "> run the next",
		"> run‸ swar\nm next\nmore": "> run swarm next",
		"> 12345678\n‸":             "> 12345678",
		"──────────\n> ‸\n──":       ">",
	} {
		if got := CursorLine(cursorAt(text, 10)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestShowsQuestion(t *testing.T) {
	for text, want := range map[string]bool{
		"Overwrite a.go? ‸":                        true,
		"Apply? (Y)es/(N)o [Yes]: ‸":               true,
		"Continue [y/N]\n> ‸":                      true,
		"[sudo] password for me: ‸":                true,
		"Allow this command?\n1) Yes\n2) No\n> ‸":  true,
		"Pick one\n❯ 1. Red\n  2. Blue\n‸":         true,
		"Press Enter to go on\n‸":                  true,
		"> ‸":                                      false,
		"Done. Is there anything else?\n> ‸":       false,
		"I did:\n1. this\n2. that\n> ‸":            false,
		"Continue [y/N] y\none\ntwo\nthree\n\n> ‸": false,
	} {
		if got := ShowsQuestion(cursorAt(text, 80)); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
