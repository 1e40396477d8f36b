package plan

import (
	"slices"
	"time"

	"swarmforge/internal/durable"
	"swarmforge/internal/project"
	"swarmforge/tools/plan/claim"
)

// Reservation is files that a role took beyond those of a brief.
type Reservation struct {
	// Holder is the plan's task that the role had in process, or else the role.
	Holder  string    `json:"holder"`
	Rule    string    `json:"rule"`
	Shared  bool      `json:"shared,omitempty"`
	Expires time.Time `json:"expires"`
	// Sites are those of the rule when it was reserved.
	Sites claim.Sites `json:"sites,omitempty"`
}

// Hold returns the files that it keeps.
func (r Reservation) Hold() Hold { return Hold{r.Holder, claim.New(r.Sites, r.Rule)} }

// ReservationsPath returns the file in which the daemon keeps the reservations.
func ReservationsPath(p project.Project) string { return p.State("reservations.json") }

// Reservations returns those that have not expired.
func Reservations(p project.Project, now time.Time) ([]Reservation, error) {
	var all []Reservation
	err := unlessMissing(durable.ReadJSON(ReservationsPath(p), &all))
	return slices.DeleteFunc(all, func(r Reservation) bool { return !r.Expires.After(now) }), err
}
