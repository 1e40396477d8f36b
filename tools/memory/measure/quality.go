package measure

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"swarmforge/tools/memory"
)

//go:embed queries
var queries embed.FS

// The sets of queries. Ranking is adjusted against Tuning alone.
const (
	Tuning  = "tuning"
	HeldOut = "held-out"
)

// The goals, in percent.
const (
	TopThreeGoal = 80
	SilentGoal   = 90
)

// Quality is how a set of queries fared.
type Quality struct {
	TopThree Share // questions whose answer Recall put in the first three
	Noted    Share // questions whose answer Relevant showed
	Silent   Share // unrelated tasks for which Relevant showed nothing
}

// A Share counts hits among tries.
type Share struct{ Hits, Tries int }

func (s *Share) count(hit bool) {
	if s.Tries++; hit {
		s.Hits++
	}
}

// AtLeast reports whether there were tries, and so many percent of them hit.
func (s Share) AtLeast(percent int) bool { return s.Tries > 0 && s.Hits*100 >= s.Tries*percent }

func (s Share) String() string {
	return fmt.Sprintf("%d of %d, %.0f%%", s.Hits, s.Tries, 100*float64(s.Hits)/float64(s.Tries))
}

// Quality stores the corpus under root and puts a set of queries to it.
func (c Corpus) Quality(root, set string) (Quality, error) {
	lines, err := queries.ReadFile("queries/" + set + ".tsv")
	if err != nil {
		return Quality{}, err
	}
	ids, err := c.Fill(root, len(c.Entries))
	if err != nil {
		return Quality{}, err
	}
	store, err := memory.Open(root)
	if err != nil {
		return Quality{}, err
	}
	defer store.Close()
	var q Quality
	for line := range strings.Lines(string(lines)) {
		labels, query, ok := strings.Cut(line, "\t")
		if !ok {
			continue
		}
		notes := store.Relevant(query, nil)
		if labels == "-" {
			q.Silent.count(notes.Text == "")
			continue
		}
		right := map[string]bool{}
		for label := range strings.FieldsSeq(labels) {
			i := slices.Index(c.Names, label)
			if i < 0 {
				return q, fmt.Errorf("%s queries: this toolchain does not document %s; relabel the query", set, label)
			}
			right[ids[i]] = true
		}
		q.TopThree.count(slices.ContainsFunc(store.Recall(query, 3), func(e memory.Entry) bool { return right[e.ID] }))
		q.Noted.count(slices.ContainsFunc(notes.IDs, func(id string) bool { return right[id] }))
	}
	return q, nil
}
