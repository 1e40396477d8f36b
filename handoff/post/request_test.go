package post_test

import (
	"slices"
	"testing"

	"swarmforge/handoff"
	"swarmforge/handoff/post"
)

func TestThePersonIsHeardAfterWhatTheRolesHaveSaid(t *testing.T) {
	t.Parallel()
	w := newWorld(t, t.TempDir(), false)
	w.check(w.carry())
	var heard []string
	post.Handle(w.office, "say", post.Anyone, func(from string, _ struct{}) (string, error) {
		heard = append(heard, from)
		return "", nil
	})
	w.check(w.desk("c").Me.Mailbox.Tell("say", struct{}{}))
	w.check(w.team.Office().Tell("say", struct{}{}))
	w.check(w.carry())
	if want := []string{"c", handoff.Person}; !slices.Equal(heard, want) {
		t.Errorf("heard %v, want %v", heard, want)
	}
}
