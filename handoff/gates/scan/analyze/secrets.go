package analyze

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"

	"swarmforge/handoff/gates/scan"
)

//go:embed secrets.toml
var ownRules string

// loadSecretRules reads gitleaks' built-in rules and ours, and compiles none yet.
func loadSecretRules() (rules config.ViperConfig, err error) {
	if _, err = toml.Decode(config.DefaultConfig+"\n"+ownRules, &rules); err != nil {
		return rules, err
	}
	// gitleaks passes over its own settings, lock files and vendored code by
	// name. Here only swarm's settings may exempt a path.
	rules.AllowList.Paths = nil //nolint:staticcheck // the built-in rules use this field
	return rules, nil
}

// patterns returns those of the rules that look at a text, and not only at a name.
func patterns(rules config.ViperConfig) (all scan.Patterns) {
	for _, r := range rules.Rules {
		if r.Regex != "" {
			all = append(all, &scan.Pattern{Keywords: r.Keywords, Regex: r.Regex})
		}
	}
	return all
}

// findSecrets gives gitleaks' verdict in a fraction of its time, by compiling
// only the rules whose keywords occur, and running each only near them.
func findSecrets(rules config.ViperConfig, files []scan.File) ([]scan.Secret, error) {
	lower := make([]string, len(files))
	for i, f := range files {
		lower[i] = lowerASCII(f.Text)
	}
	all, active := rules.Rules, rules
	active.Rules = nil
	for _, r := range all {
		if len(r.Keywords) == 0 || slices.ContainsFunc(lower, func(text string) bool { return containsAny(text, r.Keywords) }) {
			active.Rules = append(active.Rules, r)
		}
	}
	cfg, err := active.Translate()
	if err != nil {
		return nil, err
	}
	var detectors []*detect.Detector
	for _, id := range cfg.OrderedRules {
		rule := cfg.Rules[id]
		rule.Keywords = nil // windows has found them already
		d := detect.NewDetector(config.Config{Rules: map[string]config.Rule{id: rule}, Allowlists: cfg.Allowlists})
		d.IgnoreGitleaksAllow = true
		detectors = append(detectors, d)
	}

	found := make([][]scan.Secret, len(files))
	each(len(files), func(i int) {
		f := files[i]
		for k, id := range cfg.OrderedRules {
			for _, w := range windows(lower[i], cfg.Rules[id]) {
				for _, hit := range detectors[k].Detect(detect.Fragment{Raw: f.Text[w.start:w.end], FilePath: f.Path}) { //nolint:staticcheck // Detect takes no other type
					found[i] = append(found[i], locate(i, id, f.Text, w, hit.Match, hit.Secret))
				}
			}
		}
		found[i] = distinct(found[i])
	})
	return slices.Concat(found...), nil
}

func locate(index int, rule, text string, w window, match, value string) scan.Secret {
	s := scan.Secret{Index: index, Rule: rule, Value: value}
	if value != "" {
		at := w.start + max(0, strings.Index(text[w.start:w.end], match)) + max(0, strings.Index(match, value))
		s.Line = 1 + strings.Count(text[:at], "\n")
		s.EndLine = s.Line + strings.Count(value, "\n")
	}
	return s
}

// distinct keeps one finding for each value on a line, and prefers the rule
// that knows what kind of secret it is.
func distinct(secrets []scan.Secret) []scan.Secret {
	generic := func(s scan.Secret) int { return strings.Count(s.Rule, "generic") }
	slices.SortStableFunc(secrets, func(a, b scan.Secret) int {
		return cmp.Or(a.Line-b.Line, strings.Compare(a.Value, b.Value), generic(a)-generic(b))
	})
	return slices.CompactFunc(secrets, func(a, b scan.Secret) bool { return a.Line == b.Line && a.Value == b.Value })
}

type window struct{ start, end int }

// How far a window reaches from a keyword, on very long lines.
const (
	reachBack = 256
	reachOn   = 8 << 10
)

// windows returns the parts of a lower-cased text where a rule can match: the
// lines that hold a keyword, and the line after each. A rule that can span
// more lines gets the whole text.
func windows(text string, rule config.Rule) []window {
	whole := []window{{0, len(text)}}
	switch {
	case len(rule.Keywords) == 0:
		return whole
	case !containsAny(text, rule.Keywords):
		return nil
	case slices.ContainsFunc([]string{`[\s\S`, `(?s`, `[\r\n]`, `(?:.|\s)`}, func(s string) bool { return strings.Contains(rule.Regex.String(), s) }):
		return whole
	}
	var found []window
	for _, keyword := range rule.Keywords {
		for at := 0; ; at += len(keyword) {
			i := strings.Index(text[at:], keyword)
			if i < 0 {
				break
			}
			at += i
			found = append(found, around(text, at))
		}
	}
	slices.SortFunc(found, func(a, b window) int { return a.start - b.start })
	merged := found[:1]
	for _, w := range found[1:] {
		if last := &merged[len(merged)-1]; w.start <= last.end {
			last.end = max(last.end, w.end)
		} else {
			merged = append(merged, w)
		}
	}
	return merged
}

func around(text string, at int) window {
	w := window{max(0, at-reachBack), min(len(text), at+reachOn)}
	w.start += strings.LastIndexByte(text[w.start:at], '\n') + 1
	if line, rest, ok := strings.Cut(text[at:w.end], "\n"); ok {
		if next := strings.IndexByte(rest, '\n'); next >= 0 {
			w.end = at + len(line) + 1 + next
		}
	}
	return w
}

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(text, w) })
}

// lowerASCII keeps every byte in its place, which strings.ToLower does not.
func lowerASCII(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c + 'a' - 'A'
		}
	}
	return string(b)
}
