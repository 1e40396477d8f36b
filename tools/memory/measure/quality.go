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

// Quality counts how a set of queries fared.
type Quality struct {
	Entries   int
	Questions int
	TopThree  int // questions whose answer Recall put in the first three
	Noted     int // questions whose answer Relevant showed
	Unrelated int
	Silent    int // unrelated tasks for which Relevant showed nothing
}

func (q Quality) String() string {
	share := func(n, of int) string { return fmt.Sprintf("%d of %d (%.0f%%)", n, of, 100*float64(n)/float64(of)) }
	return fmt.Sprintf("%d entries: top three %s, in the notes %s, unrelated tasks told nothing %s",
		q.Entries, share(q.TopThree, q.Questions), share(q.Noted, q.Questions), share(q.Silent, q.Unrelated))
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
	q := Quality{Entries: store.Len()}
	for line := range strings.Lines(string(lines)) {
		labels, query, ok := strings.Cut(line, "\t")
		if !ok {
			continue
		}
		notes := store.Relevant(query, nil)
		if labels == "-" {
			q.Unrelated++
			if notes.Text == "" {
				q.Silent++
			}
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
		q.Questions++
		if slices.ContainsFunc(store.Recall(query, 3), func(e memory.Entry) bool { return right[e.ID] }) {
			q.TopThree++
		}
		if slices.ContainsFunc(notes.IDs, func(id string) bool { return right[id] }) {
			q.Noted++
		}
	}
	return q, nil
}
