package scaffold

import (
	"strings"
	"testing"
)

func TestTheConductorsReviewerDiffersFromItsCoders(t *testing.T) {
	for installed, want := range map[string]string{
		"claude codex": "coder claude coder\nwindow reviewer codex reviewer\n",
		"claude":       "coder claude coder --model sonnet\nwindow reviewer claude reviewer --model opus\n",
	} {
		conf, _, err := Options{Pack: conductorPack, OnPath: having(strings.Fields(installed)...)}.team()
		if err != nil || !strings.Contains(conf, want) {
			t.Errorf("with %s: %v\n%s", installed, err, conf)
		}
	}
}
