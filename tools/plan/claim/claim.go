// Package claim tells whether two lists of gitignore rules lay claim to the
// same files, including files that do not exist yet.
//
// Two rules overlap if any one path could match both, given what exists:
//
//   - A name with an extension is a file, unless there is a folder of that name.
//   - A bare name, such as go.mod, means the places that have one. While there
//     are none, it may come to be in any folder.
//
// Letter case and negated rules do not count, which errs on the side of overlap.
package claim

import (
	"slices"
	"strings"
)

// anyDepth is the part of a rule that stands for any number of folders.
const anyDepth = "**"

// Claim is a compiled list of rules.
type Claim []rule

type rule struct {
	text string
	// parts does not end in anyDepth. It is empty for a rule that covers everything.
	parts []part
	// folder is set if the rule may name a folder, and so all that is in it.
	folder bool
	// roams is set if it may name something in a folder that it does not spell out.
	roams bool
	// bare is set if it is one name, with no wildcard.
	bare bool
	// sites are the places that have a bare name.
	sites []rule
}

// New compiles rules, which sites were surveyed for. With none, nothing exists.
func New(sites Sites, rules ...string) Claim {
	var c Claim
	for _, text := range rules {
		if Covers(text) {
			r := parse(text)
			r.settle(sites[r.name()])
			c = append(c, r)
		}
	}
	return c
}

// Covers reports whether a line adds files to a list of rules.
func Covers(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && text[0] != '!' && text[0] != '#'
}

// Anchor returns rules in which each that is one name means that name at the top
// only. A kind of file, such as *.go, stays as it is.
func Anchor(rules []string) []string {
	rules = slices.Clone(rules)
	for i, text := range rules {
		if Covers(text) && isOneName(text) && text[0] != '*' {
			rules[i] = "/" + text
		}
	}
	return rules
}

func isOneName(text string) bool {
	text = strings.TrimSuffix(text, "/")
	return text != "" && text != "." && !strings.Contains(text, "/")
}

func parse(text string) rule {
	r := rule{text: strings.TrimSpace(text)}
	path := strings.ToLower(r.text)
	if isOneName(path) {
		path, r.bare = anyDepth+"/"+path, !strings.ContainsAny(path, wildcards)
	}
	for name := range strings.SplitSeq(path, "/") {
		if name != "" && name != "." {
			r.parts = append(r.parts, newPart(name))
		}
	}
	r.folder = strings.HasSuffix(path, "/") || !hasExtension(r.name())
	for r.name() == anyDepth {
		r.parts = r.parts[:len(r.parts)-1]
	}
	r.roams = slices.ContainsFunc(r.parts, func(p part) bool { return p.anyDepth })
	return r
}

// name returns the rule's last part.
func (r *rule) name() string {
	if len(r.parts) == 0 {
		return ""
	}
	return r.parts[len(r.parts)-1].text
}

// hasExtension is false for .github, and for hash.* too.
func hasExtension(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	return dot > 0 && !strings.HasSuffix(name, "*")
}

// settle tells a rule which paths have its name.
func (r *rule) settle(paths []string) {
	folder := len(paths) > maxSites || slices.ContainsFunc(paths, isFolder)
	if !r.bare || len(paths) == 0 || len(paths) > maxSites {
		r.folder = r.folder || folder
		return
	}
	r.roams, r.folder = false, folder || isFolder(r.text)
	for _, path := range paths {
		var site rule
		for name := range strings.SplitSeq(strings.TrimSuffix(path, "/"), "/") {
			site.parts = append(site.parts, newLiteral(name))
		}
		r.sites = append(r.sites, site)
	}
}

// Overlap returns a rule of c that overlaps other, if there is one.
func (c Claim) Overlap(other Claim) (string, bool) {
	for i := range c {
		for j := range other {
			if a, b := &c[i], &other[j]; a.meets(b) || a.existsIn(b) || b.existsIn(a) {
				return a.text, true
			}
		}
	}
	return "", false
}

// existsIn reports whether one of r's sites is among the other's files, or holds one.
func (r *rule) existsIn(other *rule) bool {
	for i := range r.sites {
		if r.sites[i].meets(other) {
			return true
		}
	}
	return false
}

// meets lays two rules over each other from the top. Past an anyDepth it heeds
// only where each ends, so it may find an overlap that is none, but misses none.
func (r *rule) meets(other *rule) bool {
	for i := range min(len(r.parts), len(other.parts)) {
		switch a, b := &r.parts[i], &other.parts[i]; {
		case a.anyDepth || b.anyDepth:
			return r.endsIn(other, i) || other.endsIn(r, i)
		case !a.meets(b):
			return false
		}
	}
	return true
}

// endsIn reports whether what r names may be inside the other, or be one of the
// other's parts from the given one on.
func (r *rule) endsIn(other *rule, from int) bool {
	if r.roams && other.folder {
		return true
	}
	last := &r.parts[len(r.parts)-1]
	for i := from; i < len(other.parts); i++ {
		if p := &other.parts[i]; !p.anyDepth && last.meets(p) {
			return true
		}
	}
	return false
}
