// Package claim tells whether two lists of gitignore rules lay claim to the
// same files, including files that do not exist yet.
//
// Read strictly, nearly any two rules overlap: auth/ and billing/ both cover
// auth/billing/x. So two rules overlap here if one names what the other names
// or something inside it, or if both cover a file that exists. Letter case and
// negated rules do not count, which errs on the side of overlap.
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
	text   string
	parts  []part
	folder bool
	// found are the existing paths that the rule covers, if it floats.
	found []rule
}

// part is what a rule has between two slashes.
type part struct {
	text string
	wild bool
	// head and tail are how each name that it matches starts and ends.
	head, tail string
}

// New compiles rules. The tree may be nil.
func New(tree *Tree, rules ...string) Claim {
	var c Claim
	for _, text := range rules {
		if text = strings.TrimSpace(text); Covers(text) {
			r := parse(text)
			r.found = tree.find(r)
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

func parse(text string) rule {
	r := rule{text: text}
	path := strings.ToLower(text)
	path, r.folder = strings.CutSuffix(path, "/")
	if !strings.Contains(path, "/") && path != "" && path != "." {
		path = anyDepth + "/" + path
	}
	for name := range strings.SplitSeq(path, "/") {
		if name != "" && name != "." && (name != anyDepth || !r.endsWith(anyDepth)) {
			r.parts = append(r.parts, newPart(name))
		}
	}
	if r.endsWith(anyDepth) {
		r.parts, r.folder = r.parts[:len(r.parts)-1], true
	}
	return r
}

func (r rule) endsWith(name string) bool {
	return len(r.parts) > 0 && r.parts[len(r.parts)-1].text == name
}

func (r rule) floats() bool {
	return slices.ContainsFunc(r.parts, func(p part) bool { return p.text == anyDepth })
}

// Overlap returns a rule of c that overlaps other, if there is one.
func (c Claim) Overlap(other Claim) (string, bool) {
	for i := range c {
		for j := range other {
			if a, b := &c[i], &other[j]; named(a, b) || finds(a, b) || finds(b, a) {
				return a.text, true
			}
		}
	}
	return "", false
}

// finds reports whether an existing path of a's is one of b's, or holds one.
func finds(a, b *rule) bool {
	for i := range a.found {
		if named(&a.found[i], b) {
			return true
		}
	}
	return false
}

func named(a, b *rule) bool {
	return len(a.parts) == 0 || len(b.parts) == 0 || meet(a.parts, b.parts, a.folder, b.folder)
}

// meet reports whether two rules can be laid over each other so that the last
// part of one falls on a name that the other spells out. Neither is empty or
// ends in anyDepth.
func meet(a, b []part, aFolder, bFolder bool) bool {
	switch {
	case a[0].text == anyDepth:
		// A kind of file, as in **/*.go, is found in any folder.
		if len(b) == 1 && bFolder && len(a) == 2 && a[1].text[0] == '*' {
			return true
		}
		return meet(a[1:], b, aFolder, bFolder) || len(b) > 1 && meet(a, b[1:], aFolder, bFolder)
	case b[0].text == anyDepth:
		return meet(b, a, bFolder, aFolder)
	case !a[0].meets(&b[0]):
		return false
	}
	return len(a) == 1 || len(b) == 1 || meet(a[1:], b[1:], aFolder, bFolder)
}
