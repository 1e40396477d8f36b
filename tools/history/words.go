package history

import (
	"fmt"
	"strings"
	"time"
)

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func span(d time.Duration) string { return max(d, 0).Round(time.Second).String() }

// sums adds up amounts by name, in the order in which the names first come.
type sums[T ~int | ~int64] struct {
	names []string
	of    map[string]T
}

func (s *sums[T]) add(name string, amount T) {
	if s.of == nil {
		s.of = map[string]T{}
	}
	if _, seen := s.of[name]; !seen {
		s.names = append(s.names, name)
	}
	s.of[name] += amount
}

func (s *sums[T]) list(spell func(T) string) string {
	items := make([]string, len(s.names))
	for i, name := range s.names {
		items[i] = name + " " + spell(s.of[name])
	}
	return strings.Join(items, ", ")
}
