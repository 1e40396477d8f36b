package gates

import (
	"slices"
	"strings"

	"swarmforge/internal/pathrule"
	"swarmforge/internal/source"
	"swarmforge/internal/text"
)

// securityReasons says why the work should get a security pass.
func (c *check) securityReasons() []string {
	sensitive := pathrule.New(strings.Split(strings.ToLower(strings.Join(c.Settings.Sensitive, "\n")), "\n")...)
	var paths, places, reasons []string
	for _, f := range c.files {
		if !source.IsDoc(f.Path) && sensitive.Match(strings.ToLower(f.Path)) {
			paths = append(paths, f.Path)
		}
	}
	for _, f := range c.results["risky"].Findings {
		places = append(places, f.place())
	}
	if len(paths) > 0 {
		reasons = append(reasons, "sensitive paths: "+text.List(paths, 3))
	}
	if len(places) > 0 {
		reasons = append(reasons, "risky code: "+text.List(slices.Compact(places), 3))
	}
	return reasons
}
