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

// passes matches what test runners say of the tests that do not fail, which
// differs as soon as anyone adds one: whole lines, and then counts and padding.
var passes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(ok|\?|PASS|=== (RUN|PAUSE|CONT|NAME)|--- (PASS|SKIP):|# Subtest:|[✓✔√]|Compiling|duration_ms:|---$|\.\.\.$)( .*|\t.*)?$|` +
		`^.*(\.\.\. ok|coverage: .* of statements|(PASSED|SKIPPED).*%\])$|^[.sxFE]+$|^\S* ?[.sxFE]+ +\[ *\d+%\]$|^1\.\.\d+$|` +
		`(, )?\d+ (passed|passing|skipped|total|examples?)\b|(collected|running|Ran) \d+ (item|test)s?|^(not ok|[#ℹ] (tests|suites|pass)) \d+| *\[ *\d+%\]|={3,}`)
})

// Fingerprint is equal for two reports that fail in the same way. It is empty if
// nothing failed.
func (r *Report) Fingerprint() string {
	var digests []string
	for _, g := range r.With(Failed) {
		digests = append(digests, g.Digest)
	}
	return strings.Join(digests, " ")
}

// fact spells a finding without its line, which may move.
func (r Result) fact(f Finding) string {
	return fmt.Sprintf("%q", []string{r.Name, f.File, f.Rule, f.Reason})
}

// digest sums up a gate's faults, or is empty if it has none. Lines may have
// moved, and output may come in any order, as from tests that run side by side.
func (r Result) digest() string {
	var facts []string
	for _, f := range r.blocking() {
		facts = append(facts, r.fact(f))
	}
	if facts == nil {
		return ""
	}
	for line := range strings.Lines(volatile().ReplaceAllString(passes().ReplaceAllString(r.output, ""), "")) {
		if line = strings.TrimSpace(line); line != "" {
			facts = append(facts, line)
		}
	}
	slices.Sort(facts)
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(facts, "\n"))))
}
