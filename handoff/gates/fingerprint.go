package gates

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// volatile matches what differs between two runs of one failure: temporary
// paths, times, addresses, ids and seeds.
var volatile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\S*/(tmp|temp|var/folders)/\S*|\b\d+(\.\d+)? ?([nµum]?s|sec(ond)?s?|m|min)\b|\b\d+m[\d.]+s|\d+\.\d+|` +
		`\d+:\d\d:\d\d|\d{4}[-/]\d\d[-/]\d\d|\b0x[0-9a-f]+|\b[0-9a-f]{7,}\b|\d{4,}|goroutine \d+|\(cached\)|:\d+`)
})

// Fingerprint is equal for two reports that fail in the same way, though
// lines may have moved. It is empty if nothing failed.
func (r *Report) Fingerprint() string {
	var facts []string
	for _, g := range r.With(Failed) {
		for _, f := range g.Findings {
			if !f.Advisory {
				facts = append(facts, fmt.Sprintf("%q", []string{g.Name, f.File, f.Rule, f.Reason, g.Digest}))
			}
		}
	}
	if len(facts) == 0 {
		return ""
	}
	return digest(facts)
}

// digest hashes lines in any order, as tests that run side by side print them.
func digest(lines []string) string {
	slices.Sort(lines)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))
}
