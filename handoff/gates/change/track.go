package change

import (
	"maps"
	"slices"
	"strings"
)

// tracker follows the role's lines from commit to commit.
type tracker struct {
	blobs  map[string]*Blob
	trails map[string]*trail
}

// trail is what is known of one path so far.
type trail struct {
	File          // Blob and Own are as of the role's last edit
	last    Entry // what that edit left
	origins []Entry
}

// context is a line with the one before it: enough to know moved code again.
type context [2]string

func contextAt(lines []string, i int) context {
	if i == 0 {
		return context{"", strings.TrimSpace(lines[0])}
	}
	return context{strings.TrimSpace(lines[i-1]), strings.TrimSpace(lines[i])}
}

func (t *tracker) blob(e Entry) *Blob {
	if !e.Regular() {
		return nil
	}
	return t.blobs[e.ID]
}

// Message returns the addition of words that go with a commit or, if that is
// empty, with a handoff.
func Message(commit, words string) Addition {
	b := &Blob{Text: words, lines: strings.Split(words, "\n")}
	return Addition{Commit: commit, Blob: b, New: slices.Repeat([]bool{true}, len(b.lines))}
}

// apply records one commit and returns what it added.
func (t *tracker) apply(c commit, edits []edit) []Addition {
	additions := []Addition{Message(c.id, c.message)}

	fresh, own := make([][]bool, len(edits)), make([][]bool, len(edits))
	removed := map[context]bool{}
	for i, e := range edits {
		fresh[i], own[i] = t.compare(e, removed)
	}
	for i, e := range edits {
		blob := t.blob(e.result)
		for n, isNew := range fresh[i] {
			if isNew {
				moved := removed[contextAt(blob.lines, n)]
				fresh[i][n], own[i][n] = !moved, !moved
			}
		}
		wrote := slices.Contains(fresh[i], true) || blob != nil && blob.Opaque != "" && e.parents[0].ID != blob.ID
		if wrote {
			a := Addition{Commit: c.id, Path: e.path, Blob: blob, New: fresh[i]}
			for _, parent := range e.parents {
				if parent.Regular() {
					a.Parents = append(a.Parents, t.blob(parent))
				}
			}
			additions = append(additions, a)
		}
		t.record(c.id, e, own[i], wrote)
	}
	return additions
}

// compare marks the lines of an edit's result that are in no parent, and those
// that the role wrote earlier. It adds to removed the lines of others that the
// edit took away.
func (t *tracker) compare(e edit, removed map[context]bool) (fresh, own []bool) {
	lines := t.blob(e.result).Lines()
	fresh, own = slices.Repeat([]bool{true}, len(lines)), make([]bool, len(lines))
	source := t.trails[e.path]
	if e.from != "" {
		source = t.trails[e.from]
	}
	for _, parent := range e.parents {
		old := t.blob(parent).Lines()
		mine, kept := source.ownIn(t.blob(parent)), make([]bool, len(old))
		for n, o := range align(old, lines) {
			if o >= 0 {
				fresh[n], own[n], kept[o] = false, own[n] || mine[o], true
			}
		}
		for o := range old {
			if !kept[o] && !mine[o] {
				removed[contextAt(old, o)] = true
			}
		}
	}
	return fresh, own
}

// ownIn carries the role's lines over to another version of the file.
func (tr *trail) ownIn(version *Blob) []bool {
	if tr != nil && tr.Blob == version {
		return tr.Own
	}
	own := make([]bool, len(version.Lines()))
	if tr != nil {
		for n, o := range align(tr.Blob.Lines(), version.Lines()) {
			own[n] = o >= 0 && tr.Own[o]
		}
	}
	return own
}

func (t *tracker) record(commit string, e edit, own []bool, wrote bool) {
	merge := len(e.parents) > 1
	if merge && !wrote && t.trails[e.path] == nil {
		return // git joined both sides by itself
	}
	parents := e.parents
	if e.from != "" {
		t.record(commit, edit{path: e.from, parents: parents}, nil, false)
		parents = []Entry{{}}
	}
	tr := t.trails[e.path]
	known := tr != nil
	if !known {
		tr = &trail{Path: e.path, First: commit}
		t.trails[e.path] = tr
	}
	unbroken := known && parents[0] == tr.last && len(tr.Steps) > 0 && tr.Steps[len(tr.Steps)-1].After == tr.Blob
	for _, parent := range parents {
		// A version with some of the role's lines in it is no excuse for them.
		if blob := t.blob(parent); !known || parent != tr.last && count(tr.ownIn(blob)) == 0 {
			tr.origins = append(tr.origins, parent)
			if blob != nil {
				tr.Inherited = append(tr.Inherited, blob)
			}
		}
	}
	if e.from != "" {
		tr.Inherited = append(tr.Inherited, t.trails[e.from].Inherited...)
	}
	tr.Blob, tr.Own, tr.Latest, tr.last = t.blob(e.result), own, commit, e.result
	switch {
	case merge:
		tr.Resolved = tr.Resolved || wrote
	case unbroken:
		tr.Steps[len(tr.Steps)-1].After = tr.Blob
	default:
		tr.Steps = append(tr.Steps, Step{t.blob(parents[0]), tr.Blob})
	}
}

// standing returns the files whose change was neither undone nor replaced by
// the time of tree.
func (t *tracker) standing(tree map[string]Entry) []*File {
	var files []*File
	for _, path := range slices.Sorted(maps.Keys(t.trails)) {
		tr, now := t.trails[path], tree[path]
		f := tr.File
		f.Blob, f.Deleted = t.blob(now), now == Entry{}
		f.Own = tr.ownIn(f.Blob)
		f.Added = count(f.Own)
		replaced := now != tr.last && f.Added == 0 && count(tr.Own) > 0
		if replaced || slices.Contains(tr.origins, now) {
			continue
		}
		for _, s := range f.Steps {
			f.Removed += len(s.Before.Lines())
			for _, o := range align(s.Before.Lines(), s.After.Lines()) {
				if o >= 0 {
					f.Removed--
				}
			}
		}
		files = append(files, &f)
	}
	return files
}

func count(marks []bool) (n int) {
	for _, marked := range marks {
		if marked {
			n++
		}
	}
	return n
}
