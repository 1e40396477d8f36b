package plan

import (
	"fmt"
	"testing"
)

func BenchmarkCheck(b *testing.B) {
	changes := make([]string, 1000)
	for i := range changes {
		changes[i] = fmt.Sprintf("id = 't%d'\nfiles = ['t%[1]d.txt', 'pkg/t%[1]d/*.go']\ndone_when = 'make'", i)
	}
	for src := source(changes...); b.Loop(); {
		p, err := Parse("p.toml", src, team)
		if err != nil {
			b.Fatal(err)
		}
		p.Review(nil)
	}
}
