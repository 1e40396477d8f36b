package claim

import "path"

// Index narrows down which of many claims may overlap one. The zero value is empty.
type Index struct {
	byKey map[key][]int
	len   int
}

// A key is something that is true of a rule.
type key struct {
	relation relation
	text     string
}

type relation int

const (
	anyRule   relation = iota
	unsorted           // nothing more is known of it
	at                 // it starts with this path, and then ends or has a wildcard
	under              // it starts with this path, and spells out more
	fileNamed          // it is a bare name of a file, and this stands for that name
	takesIn            // it may take in a file whose name this stands for
)

// Add gives a claim the next number, from 0. It returns, highest first, the numbers
// of earlier ones, among which are all that it overlaps.
func (x *Index) Add(c Claim) (earlier []int) {
	if x.byKey == nil {
		x.byKey = map[key][]int{}
	}
	found, sought := make([]bool, x.len+1), map[key]bool{}
	for i := range c {
		c[i].keys(func(own, other key) {
			if list := x.byKey[own]; len(list) == 0 || list[len(list)-1] != x.len {
				x.byKey[own] = append(list, x.len)
			}
			if list := x.byKey[other]; len(list) > 0 && list[0] != x.len && !sought[other] {
				sought[other] = true
				for _, n := range list {
					found[n] = true
				}
			}
		})
	}
	for n := x.len - 1; n >= 0; n-- {
		if found[n] {
			earlier = append(earlier, n)
		}
	}
	x.len++
	return earlier
}

// keys visits pairs: a key of r's, and the key of the rules that it may overlap for that.
func (r *rule) keys(visit func(own, other key)) {
	pair := func(own, other relation, text string) { visit(key{own, text}, key{other, text}) }
	place := func(parts []part) {
		var prefix string
		for i, p := range parts {
			if prefix += "/" + p.text; i+1 == len(parts) || parts[i+1].wild {
				break
			}
			pair(under, at, prefix)
		}
		pair(at, at, prefix)
		pair(at, under, prefix)
	}
	pair(anyRule, unsorted, "")
	switch {
	case r.bare && !r.folder:
		pair(fileNamed, fileNamed, r.name())
		for _, name := range []string{r.name(), "*" + path.Ext(r.name()), "*"} {
			pair(fileNamed, takesIn, name)
		}
		for _, site := range r.sites {
			place(site.parts)
		}
	case len(r.parts) > 0 && !r.parts[0].wild:
		place(r.parts)
		for _, p := range r.parts {
			if p.wild {
				pair(takesIn, fileNamed, "*"+path.Ext(p.tail))
			} else {
				pair(takesIn, fileNamed, p.text)
			}
		}
		if r.folder {
			pair(takesIn, fileNamed, "*")
		}
	default:
		pair(unsorted, anyRule, "")
	}
}
