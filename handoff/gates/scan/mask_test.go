package scan

import "testing"

// No swarm-scan lies beside the test's program, so every search fails.
func TestWithoutTheScannerWhatCouldBeAKeyIsMasked(t *testing.T) {
	t.Setenv("DB_PASSWORD", "correct horse")
	for words, want := range map[string]string{
		"See internationalisation.go:12 and README.md, in 2027": "See internationalisation.go:12 and README.md, in 2027",
		"Use 'a1b2c3d4e5f6', or AKIAXXXXXXXXXXXXXXXX":           "Use '[secret]', or [secret]",
		"It is correct horse":                                   "It is [secret]",
	} {
		if got := MaskerOf(words).Replace(words); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
