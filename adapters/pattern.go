package adapters

import (
	"bufio"
	"cmp"
	"os"
	"regexp"
	"sync"
)

// Pattern is a regular expression in which ^ and $ match at every line. The
// empty pattern matches nothing.
type Pattern string

// compiled maps each Pattern that was used to its *regexp.Regexp.
var compiled sync.Map

// UnmarshalText refuses a pattern with bad syntax.
func (p *Pattern) UnmarshalText(src []byte) error {
	*p = Pattern(src)
	_, err := p.compile()
	return err
}

func (p Pattern) compile() (*regexp.Regexp, error) {
	if re, ok := compiled.Load(p); ok {
		return re.(*regexp.Regexp), nil
	}
	re, err := regexp.Compile("(?m)" + string(p))
	if err == nil {
		compiled.Store(p, re)
	}
	return re, err
}

// groups returns the first match in s and its groups, or nil.
func (p Pattern) groups(s string) []string {
	re, err := p.compile()
	if p == "" || err != nil {
		return nil
	}
	return re.FindStringSubmatch(s)
}

// find returns the first match in s or, if the pattern has a group named
// "detail", that part of it.
func (p Pattern) find(s string) (string, bool) {
	groups := p.groups(s)
	if groups == nil {
		return "", false
	}
	re, _ := p.compile() // it has just matched
	return cmp.Or(groups[max(re.SubexpIndex("detail"), 0)], groups[0]), true
}

func (p Pattern) matches(s string) bool { return p.groups(s) != nil }

// inFile reports whether a file can be read and has a match. It reads no further.
func (p Pattern) inFile(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	re, err := p.compile()
	return err == nil && re.MatchReader(bufio.NewReader(f))
}
