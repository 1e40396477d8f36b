package scan

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"swarmforge/internal/run"
)

// scripted starts a shell script in the scanner's place.
func scripted(t *testing.T, script string, timeout time.Duration) *Session {
	t.Helper()
	path := filepath.Join(t.TempDir(), Program)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	s := Start(path, timeout)
	t.Cleanup(s.Close)
	return s
}

func TestOneProcessAnswersEveryRequest(t *testing.T) {
	s := scripted(t, `n=0; while read -r _; do echo "{\"version\":1,\"secrets\":[{\"index\":$n}]}"; n=$((n + 1)); done`, time.Minute)
	for want := range 3 {
		if resp, err := s.Ask(Request{}); err != nil || resp.Secrets[0].Index != want {
			t.Fatalf("request %d: got %v, %v", want, resp, err)
		}
	}
}

func TestAScannerThatFailsIsExplained(t *testing.T) {
	for script, want := range map[string]string{
		"echo no rules >&2; exit 1":       "swarm-scan: exit status 1 no rules",
		`echo '{"version":0}'; read -r _`: "another version",
		"echo words; read -r _":           "another version",
	} {
		s := scripted(t, script, time.Minute)
		for range 2 {
			if _, err := s.Ask(Request{}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", script, err, want)
			}
		}
	}
}

func TestAScannerThatReadsNothingIsGivenUp(t *testing.T) {
	large := Request{Secrets: []File{{Text: strings.Repeat("x", 1<<20)}}} // more than a pipe holds
	if _, err := scripted(t, "exec sleep 600", 50*time.Millisecond).Ask(large); !errors.Is(err, run.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}
