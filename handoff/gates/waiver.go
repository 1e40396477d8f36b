package gates

import (
	"slices"
	"strings"
)

// Secrets is the gate that the person cannot waive as a whole, since a later
// secret is no less a leak for an earlier false alarm.
const Secrets = "secrets"

// SecretsWaiver returns the waiver for the secrets that a report was refused
// for, or "" if there are none. It is the gate's name and then their IDs; any
// other gate's waiver is its name alone.
func (r *Report) SecretsWaiver() string {
	var ids []string
	for _, g := range r.With(Failed) {
		for _, f := range g.Findings {
			if f.ID != "" && !slices.Contains(ids, f.ID) {
				ids = append(ids, f.ID)
			}
		}
	}
	if ids == nil {
		return ""
	}
	return Secrets + " " + strings.Join(ids, " ")
}

// waived reports whether one of the waivers covers a gate's finding.
func waived(waivers []string, gate string, f Finding) bool {
	return slices.ContainsFunc(waivers, func(w string) bool {
		name, ids, _ := strings.Cut(w, " ")
		return name == gate && (f.ID == "" || slices.Contains(strings.Fields(ids), f.ID))
	})
}
