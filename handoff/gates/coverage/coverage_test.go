package coverage

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

var samples = []string{
	"mode: count\nexample.com/m/src/a.x:1.2,1.9 1 4\nexample.com/m/src/a.x:2.2,2.9 1 0\nexample.com/m/src/a.x:3.2,3.3 0 0\n",
	"TN:\nSF:/home/u/p/src/a.x\nDA:1,4\nDA:2,0,checksum\nend_of_record\n",
	`<?xml version="1.0" encoding="ISO-8859-1"?><coverage><packages><package><classes><class filename="src\a.x">
		<lines><line number="1" hits="4"/><line number="2" hits="0"/></lines></class></classes></package></packages></coverage>`,
}

func TestFormats(t *testing.T) {
	want := Profile{"src/a.x": {1: true, 2: false}}
	for _, sample := range samples {
		p, err := Parse(sample)
		if got := p.ByPath([]string{"a.x", "src/a.x", "lib/a.x", "old/src/a.x"}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v from %s", got, err, sample)
		}
	}
	for _, bad := range []string{"", "text", "mode: set\nrubbish", "SF:a\nDA:x", "<report/>", "mode: set\na:1.1,999999.1 1 1",
		"mode: set\na:9223372036854775807.1,9223372036854775807.1 1 1"} {
		if _, err := Parse(bad); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}

func TestAmbiguousNameIsDropped(t *testing.T) {
	if got := (Profile{"a.x": {1: true}}).ByPath([]string{"p/a.x", "q/a.x"}); len(got) != 0 {
		t.Errorf("got %v", got)
	}
}

// FuzzParse checks that a profile in any format says the same once written as lcov.
func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
	}
	paths := []string{"src/a.x", "a.x"}
	f.Fuzz(func(t *testing.T, data string) {
		p, _ := Parse(data)
		p = p.ByPath(paths)
		var lcov strings.Builder
		for _, path := range paths {
			fmt.Fprintf(&lcov, "SF:%s\n", path)
			for line, ran := range p[path] {
				fmt.Fprintf(&lcov, "DA:%d,%d\n", line, map[bool]int{true: 1}[ran])
			}
		}
		if again, err := Parse(lcov.String()); err != nil || !reflect.DeepEqual(p, again.ByPath(paths)) {
			t.Errorf("%v became %v, %v", p, again, err)
		}
	})
}
