package scan

import (
	"testing"
	"time"
)

// No swarm-scan lies beside the test's program, so every search fails.
func TestWithoutTheScannerWhatCouldBeAKeyIsMasked(t *testing.T) {
	t.Setenv("DB_PASSWORD", "correct horse")
	for words, want := range map[string]string{
		"See internationalisation.go:12 and README.md, in 2027": "See internationalisation.go:12 and README.md, in 2027",
		"Use 'a1b2c3d4e5f6', or AKIAXXXXXXXXXXXXXXXX":           "Use '[secret]', or [secret]",
		"Look at 3fa9c01d7e.":                                   "Look at 3fa9c01d7e.",
		"It is correct horse":                                   "It is [secret]",
	} {
		if got := new(Censor).MaskerOf(words).Replace(words); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAScannerThatHungIsLeftAloneForAWhile(t *testing.T) {
	const key = "a1b2c3d4e5f6"
	for ago, want := range map[time.Duration]bool{0: false, rest: true} {
		tried := false
		c := Censor{Failed: func(error) { tried = true }, hung: time.Now().Add(-ago)}
		if got := c.MaskerOf(key).Replace(key); got != "[secret]" || tried != want {
			t.Errorf("%v later: got %q, and a search was tried: %v", ago, got, tried)
		}
	}
}

func TestOnlyATextThatFitsAPatternIsSearched(t *testing.T) {
	c := Censor{patterns: Patterns{{Keywords: []string{"key"}, Regex: `KEY=\w+`}}}
	for words, want := range map[string]string{
		"The key is in db/0042_users.sql": "The key is in db/0042_users.sql",
		"Set KEY=a1b2c3d4e5f6":            "Set [secret]", // as the search fails
	} {
		if got := c.MaskerOf(words).Replace(words); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
